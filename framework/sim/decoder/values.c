/* From an operand to the rows that hold it: registers, literals, addresses and special registers.
 */
#include "sim/decoder/decoder.h"

uint32_t ct_sim_new_rows(ct_sim_decoder *decoder, uint64_t count)
{
    if (decoder->row_count + count > CT_SIM_MOST_ROWS) {
        ct_sim_malformed(&decoder->lexer, "a kernel has over %d registers", CT_SIM_MOST_ROWS);
        return 0;
    }
    decoder->row_count += (uint32_t)count;
    return decoder->row_count - (uint32_t)count;
}

ct_sim_value ct_sim_new_value(ct_sim_decoder *decoder)
{
    const uint32_t row = ct_sim_new_rows(decoder, 4);
    return (ct_sim_value){{row, row + 1, row + 2, row + 3}};
}

uint32_t ct_sim_preset_row(ct_sim_decoder *decoder, ct_sim_preset preset)
{
    const ct_sim_key key = {.first = preset.value,
                            .second = preset.kind << 16 | preset.bytes << 1 | preset.is_signed};
    uint64_t *place = ct_sim_table_at(&decoder->presets, key);
    if (!*place) {
        *CT_SIM_ADD(decoder->kernel->presets) = preset;
        *place = decoder->kernel->presets.count;
    }
    return (uint32_t)(*place - 1) | CT_SIM_PRESET_BIT;
}

static ct_sim_value preset_value(ct_sim_decoder *decoder, ct_sim_preset_kind kind, uint32_t value)
{
    const uint32_t row = ct_sim_preset_row(decoder, (ct_sim_preset){.kind = kind, .value = value});
    const uint32_t zero = ct_sim_preset_row(decoder, (ct_sim_preset){.kind = CT_SIM_LITERAL});
    return (ct_sim_value){{row, zero, zero, zero}};
}

ct_sim_value ct_sim_literal(ct_sim_decoder *decoder, uint64_t bits)
{
    ct_sim_value value = preset_value(decoder, CT_SIM_LITERAL, (uint32_t)bits);
    if (bits >> 32)
        value.of[1] = preset_value(decoder, CT_SIM_LITERAL, (uint32_t)(bits >> 32)).of[0];
    return value;
}

ct_sim_value ct_sim_pattern_value(ct_sim_decoder *decoder, const struct ct_sim_pattern *pattern)
{
    ct_sim_kernel *kernel = decoder->kernel;
    size_t index = 0;
    while (index < kernel->patterns.count &&
           memcmp(&kernel->patterns.items[index], pattern, sizeof *pattern) != 0)
        ++index;
    if (index == kernel->patterns.count)
        *CT_SIM_ADD(kernel->patterns) = *pattern;
    return preset_value(decoder, CT_SIM_PATTERN, (uint32_t)index);
}

ct_sim_value ct_sim_local_address(ct_sim_decoder *decoder, uint32_t object, uint64_t offset)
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

static ct_sim_value shared_address(ct_sim_decoder *decoder, uint32_t number, uint64_t offset)
{
    return ct_sim_literal(decoder, (uint32_t)(ct_sim_shared_address(number) + offset));
}

static uint32_t shared_number(ct_sim_decoder *decoder, const ct_sim_variable *variable)
{
    const ct_sim_key key = {.word = variable->name};
    if (!ct_sim_table_get(&decoder->shared_variables, key))
        *ct_sim_table_at(&decoder->shared_variables, key) = ct_sim_add_shared(decoder, variable);
    return (uint32_t)ct_sim_table_get(&decoder->shared_variables, key);
}

static ct_sim_value lane_value(ct_sim_decoder *decoder, size_t which)
{
    struct ct_sim_pattern pattern;
    for (uint32_t lane = 0; lane < CT_SIM_WARP; ++lane) {
        const uint32_t own = 1U << lane, below = own - 1;
        pattern.of[lane] =
            (uint32_t[]){lane, own, below, below | own, ~(below | own), ~below}[which];
    }
    return ct_sim_pattern_value(decoder, &pattern);
}

/* Cooperative groups keep their scratch space where the driver reserves some for them. */
static ct_sim_value reserved_shared_address(ct_sim_decoder *decoder)
{
    const ct_sim_variable reserved = {
        .name = ct_sim_word_of("reserved_memory"), .bytes = 1024, .alignment = 1};
    const size_t static_bytes = decoder->kernel->facts.static_shared_bytes;
    const uint32_t number = shared_number(decoder, &reserved);
    decoder->kernel->facts.static_shared_bytes = static_bytes;
    return shared_address(decoder, number, 0);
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
    const uint32_t axis = term->suffix.length == 2 ? (uint32_t)(term->suffix.text[1] - 'x') : 3;
    for (size_t index = 0; index < sizeof presets / sizeof *presets; ++index)
        if (ct_sim_is(term->name, presets[index].name) && presets[index].has_axis == (axis < 3))
            return preset_value(decoder, presets[index].kind,
                                axis < 3 ? axis : presets[index].value);
    for (size_t index = 0; index < sizeof lanes / sizeof *lanes; ++index)
        if (ct_sim_is(term->name, lanes[index]))
            return lane_value(decoder, index);
    for (size_t index = 0; index < sizeof clocks / sizeof *clocks; ++index)
        if (clocks[index] && ct_sim_is(term->name, clocks[index]))
            return clock_value(decoder, index % 2);
    if (ct_sim_is(term->name, "%reserved_smem_offset_1"))
        return reserved_shared_address(decoder);
    if (*term->name.text == '%')
        ct_sim_lack(decoder, "the special register %.*s", CT_SIM_SHOW(term->name));
    else
        ct_sim_malformed(&decoder->lexer, "%.*s is not declared", CT_SIM_SHOW(term->name));
    return ct_sim_literal(decoder, 0);
}

static ct_sim_value argument_address(ct_sim_decoder *decoder, uint64_t offset)
{
    ct_sim_value start = preset_value(decoder, CT_SIM_ARGUMENTS_ADDRESS, 0);
    start.of[1] = preset_value(decoder, CT_SIM_ARGUMENTS_ADDRESS, 1).of[0];
    decoder->kernel->needs_arguments_address = true;
    return CT_SIM_COMPUTED(decoder, "add.s64", start, ct_sim_literal(decoder, offset));
}

static ct_sim_value named_value(ct_sim_decoder *decoder, const ct_sim_term *term, bool *is_shared)
{
    const uint64_t offset = term->number.bits;
    const ct_sim_symbol *symbol = ct_sim_find_symbol(decoder, term->name, &(uint32_t){0});
    ct_sim_variable *variable = symbol ? NULL : ct_sim_variable_named(decoder->module, term->name);
    const ct_sim_space space = symbol ? symbol->space : variable ? variable->space : CT_SIM_GENERIC;
    *is_shared = space == CT_SIM_SHARED;
    if (*is_shared)
        return shared_address(decoder, symbol ? symbol->number : shared_number(decoder, variable),
                              offset);
    if (symbol && symbol->is_argument)
        return argument_address(decoder, symbol->span.offset + offset);
    if (symbol && (space == CT_SIM_LOCAL || space == CT_SIM_PARAM))
        return ct_sim_local_address(decoder, symbol->number, symbol->span.offset + offset);
    if (symbol || variable) {
        const ct_sim_allocation *allocation =
            variable ? ct_sim_place_variable(decoder->module, variable, decoder->lexer.problem)
                     : NULL;
        if (!allocation)
            ct_sim_lack(decoder, "the variable %.*s, which its module does not define",
                        CT_SIM_SHOW(term->name));
        return ct_sim_literal(decoder, allocation ? allocation->address + offset : 0);
    }
    const ct_sim_function *function = ct_sim_function_named(decoder->module, term->name);
    return function ? ct_sim_literal(decoder, ct_sim_function_address(decoder->module, function))
                    : special_value(decoder, term);
}

static ct_sim_value register_value(ct_sim_decoder *decoder, const ct_sim_term *term,
                                   ct_sim_type type)
{
    if (term->kind == CT_SIM_TERM_REGISTER && ct_sim_rows_in(term->type) >= ct_sim_rows_in(type))
        return (ct_sim_value){{term->row, term->row + 1, term->row + 2, term->row + 3}};
    ct_sim_malformed(&decoder->lexer, "%s needs a register of %d bits where it has `%.*s`",
                     decoder->statement.opcode, type.bits, CT_SIM_SHOW(term->name));
    return ct_sim_new_value(decoder);
}

ct_sim_value ct_sim_source(ct_sim_decoder *decoder, const ct_sim_term *term, ct_sim_type type)
{
    const ct_sim_value value =
        term->kind == CT_SIM_TERM_NUMBER
            ? ct_sim_literal(decoder, ct_sim_number_as(term->number, type.kind, type.bits))
        : term->kind == CT_SIM_TERM_NAME ? named_value(decoder, term, &(bool){false})
                                         : register_value(decoder, term, type);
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
        *CT_SIM_ADD(decoder->widenings) = (struct ct_sim_widening){term->row, type.kind == 's'};
    return register_value(decoder, term, type);
}

ct_sim_value ct_sim_address(ct_sim_decoder *decoder, size_t operand)
{
    const ct_sim_term *term = ct_sim_term_at(decoder, operand, 0);
    if (!ct_sim_operand_at(decoder, operand)->is_address)
        ct_sim_malformed(&decoder->lexer, "%s needs an address in square brackets",
                         decoder->statement.opcode);
    bool is_shared = false;
    const bool is_short = term->kind == CT_SIM_TERM_REGISTER && term->type.bits < 64;
    ct_sim_value address = term->kind == CT_SIM_TERM_NAME
                               ? named_value(decoder, term, &is_shared)
                               : ct_sim_source(decoder, term, CT_SIM_TYPE('u', is_short ? 32 : 64));
    if (is_shared || is_short)
        address.of[1] = ct_sim_literal(decoder, is_shared ? CT_SIM_SHARED_HIGH : 0).of[0];
    return address;
}
