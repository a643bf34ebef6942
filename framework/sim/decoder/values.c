#include "sim/decoder/values.h"

#include "sim/decoder/cluster_registers.h"
#include "sim/decoder/emit.h"
#include "sim/decoder/origins.h"

static ct_sim_value local_address(ct_sim_decoder *decoder, uint32_t object, uint64_t offset)
{
    ct_sim_value address = ct_sim_literal(decoder, (uint32_t)(CT_SIM_LOCAL_BIAS + offset));
    const ct_sim_value high =
        ct_sim_literal(decoder, CT_SIM_LOCAL_HIGH | object << CT_SIM_OBJECT_SHIFT);
    /* The kernel's own frame starts at 0. */
    address.of[1] = decoder->routine
                        ? CT_SIM_COMPUTED(decoder, "or.b32", high, {{decoder->frame_row}}).of[0]
                        : high.of[0];
    return address;
}

static ct_sim_value lane_value(ct_sim_decoder *decoder, size_t which)
{
    ct_sim_lane_values values;
    for (uint32_t lane = 0; lane < CT_SIM_WARP; ++lane) {
        const uint32_t own = 1U << lane, below = own - 1;
        values.of[lane] =
            (uint32_t[]){lane, own, below, below | own, ~(below | own), ~below}[which];
    }
    return ct_sim_by_lane(decoder, &values);
}

static ct_sim_value clock_value(ct_sim_decoder *decoder, size_t word)
{
    const ct_sim_value value = ct_sim_new_value(decoder);
    ct_sim_emit(decoder, CT_SIM_CLOCK, value.of, 2, 0);
    return (ct_sim_value){{value.of[word], value.of[1], value.of[1], value.of[1]}};
}

static ct_sim_value special_value(ct_sim_decoder *decoder, const ct_sim_term *term)
{
    static const struct {
        const char *name;
        ct_sim_preset_kind kind;
        uint32_t value;
        bool has_axis;
    } presets[] = {{"%tid", CT_SIM_THREAD_INDEX, 0, true},
                   {"%ntid", CT_SIM_BLOCK_SIZE, 0, true},
                   {"%ctaid", CT_SIM_BLOCK_INDEX, 0, true},
                   {"%nctaid", CT_SIM_GRID_SIZE, 0, true},
                   {"%warpid", CT_SIM_WARP_INDEX, 0, false},
                   {"%nwarpid", CT_SIM_LITERAL, 64, false},
                   {"%pm0", CT_SIM_LITERAL, 0, false},
                   {"%pm1", CT_SIM_LITERAL, 0, false},
                   {"%pm2", CT_SIM_LITERAL, 0, false},
                   {"%pm3", CT_SIM_LITERAL, 0, false},
                   {"%smid", CT_SIM_LITERAL, 0, false},
                   {"%envreg1", CT_SIM_WORKSPACE_ADDRESS, 1, false},
                   {"%envreg2", CT_SIM_WORKSPACE_ADDRESS, 0, false},
                   {"%dynamic_smem_size", CT_SIM_SHARED_SIZE, 0, false},
                   {"%total_smem_size", CT_SIM_SHARED_SIZE, 1, false}};
    static const char *const lanes[] = {"%laneid",      "%lanemask_eq", "%lanemask_lt",
                                        "%lanemask_le", "%lanemask_gt", "%lanemask_ge"};
    static const char *const clocks[] = {"%clock",          "%clock_hi", "%globaltimer_lo",
                                         "%globaltimer_hi", "%clock64",  NULL,
                                         "%globaltimer"};
    const uint32_t axis = (uint32_t)(term->axis - 'x');
    for (size_t index = 0; index < sizeof presets / sizeof *presets; ++index)
        if (ct_sim_is(term->name, presets[index].name) && presets[index].has_axis == (axis < 3))
            return ct_sim_preset_value(decoder, presets[index].kind,
                                       axis < 3 ? axis : presets[index].value);
    for (size_t index = 0; index < sizeof lanes / sizeof *lanes; ++index)
        if (ct_sim_is(term->name, lanes[index]))
            return lane_value(decoder, index);
    for (size_t index = 0; index < sizeof clocks / sizeof *clocks; ++index)
        if (clocks[index] && ct_sim_is(term->name, clocks[index]))
            return clock_value(decoder, index % 2);
    ct_sim_value value;
    if (ct_sim_find_cluster_register(decoder, term, &value))
        return value;
    if (*term->name.text == '%')
        ct_sim_lack(decoder, "the special register %.*s", CT_SIM_SHOW(term->name));
    else
        ct_sim_refuse(decoder, "%.*s is not declared", CT_SIM_SHOW(term->name));
    return ct_sim_literal(decoder, 0);
}

static ct_sim_value argument_address(ct_sim_decoder *decoder, uint64_t offset)
{
    ct_sim_value start = ct_sim_preset_value(decoder, CT_SIM_ARGUMENTS_ADDRESS, 0);
    start.of[1] = ct_sim_preset_value(decoder, CT_SIM_ARGUMENTS_ADDRESS, 1).of[0];
    decoder->kernel->needs_arguments_address = true;
    return CT_SIM_COMPUTED(decoder, "add.s64", start, ct_sim_literal(decoder, offset));
}

static uint64_t shared_address(ct_sim_decoder *decoder, const ct_sim_variable *variable,
                               uint32_t position)
{
    const uint64_t offset = position ? decoder->kernel->shared.items[position].offset
                                     : *ct_sim_extern_offset_of(decoder, variable);
    return offset + (uint64_t)decoder->kernel->shared_start;
}

static ct_sim_value variable_address(ct_sim_decoder *decoder, const ct_sim_term *term)
{
    ct_sim_variable *variable = term->variable;
    const uint64_t offset = term->number.bits;
    const uint32_t position = (uint32_t)*ct_sim_position_of(decoder, variable);
    if (variable->space == CT_SIM_SHARED)
        return ct_sim_literal(decoder, shared_address(decoder, variable, position) + offset);
    if (variable->is_argument)
        return argument_address(decoder, variable->offset + offset);
    if (variable->number && (variable->space == CT_SIM_LOCAL || variable->space == CT_SIM_PARAM))
        return local_address(decoder, position, variable->offset + offset);
    const ct_sim_allocation *allocation =
        variable->number ? NULL
                         : ct_sim_place_variable(decoder->module, variable, decoder->problem);
    if (!allocation)
        ct_sim_lack(decoder, "the variable %.*s, which its module does not define",
                    CT_SIM_SHOW(term->name));
    return ct_sim_literal(decoder, allocation ? allocation->address + offset : 0);
}

static ct_sim_value register_value(ct_sim_decoder *decoder, const ct_sim_term *term,
                                   ct_sim_type type)
{
    if (term->kind == CT_SIM_TERM_REGISTER && ct_sim_rows_in(term->type) >= ct_sim_rows_in(type)) {
        const uint32_t row = decoder->register_row + term->row;
        return (ct_sim_value){{row, row + 1, row + 2, row + 3}};
    }
    ct_sim_refuse(decoder, "%s needs a register of %d bits where it has `%.*s`",
                  decoder->statement->opcode->text, type.bits, CT_SIM_SHOW(term->name));
    return ct_sim_new_value(decoder);
}

static ct_sim_value value_of(ct_sim_decoder *decoder, const ct_sim_term *term, ct_sim_type type)
{
    switch (term->kind) {
    case CT_SIM_TERM_NUMBER:
        return ct_sim_literal(decoder, ct_sim_number_as(term->number, type.kind, type.bits));
    case CT_SIM_TERM_VARIABLE:
        return variable_address(decoder, term);
    case CT_SIM_TERM_FUNCTION:
        return ct_sim_literal(decoder, ct_sim_function_address(decoder->module, term->function));
    case CT_SIM_TERM_OTHER_NAME:
        return special_value(decoder, term);
    default:
        return register_value(decoder, term, type);
    }
}

ct_sim_value ct_sim_source(ct_sim_decoder *decoder, const ct_sim_term *term, ct_sim_type type)
{
    const ct_sim_value value = value_of(decoder, term, type);
    return term->is_negated ? CT_SIM_COMPUTED(decoder, "not.pred", value) : value;
}

ct_sim_value ct_sim_source_at(ct_sim_decoder *decoder, size_t operand, ct_sim_type type)
{
    return ct_sim_source(decoder, ct_sim_term_at(decoder, operand, 0), type);
}

ct_sim_value ct_sim_destination(ct_sim_decoder *decoder, const ct_sim_term *term, ct_sim_type type)
{
    if (term->kind == CT_SIM_TERM_SINK)
        return ct_sim_new_value(decoder);
    if (term->type.bits == 64 && type.bits < 64)
        *CT_SIM_ADD(decoder->widenings) =
            (struct ct_sim_widening){decoder->register_row + term->row, type.kind == 's'};
    return register_value(decoder, term, type);
}

ct_sim_value ct_sim_address_in(ct_sim_decoder *decoder, size_t operand, ct_sim_space space)
{
    const ct_sim_term *term = ct_sim_term_at(decoder, operand, 0);
    if (!ct_sim_operand_at(decoder, operand)->is_address)
        ct_sim_refuse(decoder, "%s needs an address in square brackets",
                      decoder->statement->opcode->text);
    const bool is_short = term->kind == CT_SIM_TERM_REGISTER && term->type.bits < 64;
    ct_sim_value address = ct_sim_source(decoder, term, CT_SIM_TYPE('u', is_short ? 32 : 64));
    if (space == CT_SIM_SHARED ||
        (term->kind == CT_SIM_TERM_VARIABLE && term->variable->space == CT_SIM_SHARED))
        address.of[1] = ct_sim_shared_high(decoder, term);
    else if (is_short)
        address.of[1] = ct_sim_literal(decoder, 0).of[0];
    return address;
}

ct_sim_value ct_sim_address(ct_sim_decoder *decoder, size_t operand)
{
    return ct_sim_address_in(decoder, operand, decoder->statement->opcode->space);
}
