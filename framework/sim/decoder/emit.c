/* Adds instructions to the kernel, and lowers those that only compute. */
#include "sim/decoder/decoder.h"

ct_sim_instruction *ct_sim_emit(ct_sim_decoder *decoder, ct_sim_kind kind, const uint32_t *rows,
                                unsigned destination_count, unsigned source_count)
{
    for (unsigned index = 0; index < destination_count + source_count; ++index)
        *CT_SIM_ADD(decoder->kernel->rows) = rows[index];
    ct_sim_instruction *instruction = CT_SIM_ADD(decoder->kernel->code);
    instruction->kind = (uint8_t)kind;
    instruction->destination_count = (uint8_t)destination_count;
    instruction->source_count = (uint8_t)source_count;
    instruction->guard = decoder->statement.guard;
    instruction->guard_is_negated = decoder->statement.guard_is_negated;
    instruction->ordinal = decoder->ordinal;
    instruction->site = (ct_sim_site){.place = ct_sim_current_place(decoder), .kind = kind};
    return instruction;
}

typedef struct {
    ct_sim_form form;
    uint32_t rows[CT_SIM_MOST_STEP_ROWS];
    unsigned count, destination_count;
    uint32_t controls, sixteen_bit_sources, eight_bit_sources;
} computation;

static void add_value(computation *built, size_t operand, ct_sim_value value)
{
    const ct_sim_type type = built->form.types[operand];
    for (unsigned row = 0; row < ct_sim_rows_in(type) && built->count < CT_SIM_MOST_STEP_ROWS - 2;
         ++row) {
        const unsigned source = built->count - built->destination_count;
        const uint32_t bit = operand && source < 32 ? 1U << source : 0;
        built->controls |= built->form.controls >> operand & 1 ? bit : 0;
        built->sixteen_bit_sources |= type.bits == 16 ? bit : 0;
        built->eight_bit_sources |= type.bits == 8 ? bit : 0;
        built->rows[built->count++] = value.of[row];
        built->destination_count += !operand;
    }
}

static ct_sim_instruction *emit_computation(ct_sim_decoder *decoder, const computation *built)
{
    if (built->form.flow == CT_SIM_FLOW_WARP)
        ct_sim_emit_meeting(decoder, CT_SIM_CONVERGE);
    ct_sim_instruction *instruction =
        ct_sim_emit(decoder, CT_SIM_COMPUTE, built->rows, built->destination_count,
                    built->count - built->destination_count);
    instruction->run = built->form.run;
    instruction->detail = built->form.detail;
    instruction->flow = (uint8_t)built->form.flow;
    instruction->controls = built->controls;
    instruction->sixteen_bit_sources = built->sixteen_bit_sources;
    instruction->eight_bit_sources = built->eight_bit_sources;
    return instruction;
}

static ct_sim_instruction *emit_into(ct_sim_decoder *decoder, const char *opcode, ct_sim_value to,
                                     const ct_sim_value *sources, size_t count)
{
    ct_sim_spelling spelling = {.opcode = opcode, .operand_count = (int)count + 1};
    memset(spelling.lengths, 1, count + 1);
    computation built = {0};
    if (!ct_sim_find_form(&spelling, &built.form)) {
        ct_sim_lack(decoder, "the instruction %s", opcode);
        return NULL;
    }
    add_value(&built, 0, to);
    for (size_t index = 0; index < count; ++index)
        add_value(&built, index + 1, sources[index]);
    return emit_computation(decoder, &built);
}

ct_sim_value ct_sim_emit_form(ct_sim_decoder *decoder, const char *opcode,
                              const ct_sim_value *sources, size_t count)
{
    const ct_sim_value result = ct_sim_new_value(decoder);
    emit_into(decoder, opcode, result, sources, count);
    return result;
}

void ct_sim_emit_copy(ct_sim_decoder *decoder, ct_sim_value to, ct_sim_value from, unsigned rows)
{
    ct_sim_instruction *copy = emit_into(decoder, rows == 1 ? "mov.b32" : "mov.b64", to, &from, 1);
    if (copy)
        copy->is_copy = true;
    if (rows == 4)
        ct_sim_emit_copy(decoder, (ct_sim_value){{to.of[2], to.of[3]}},
                         (ct_sim_value){{from.of[2], from.of[3]}}, 2);
}

/* nvcc takes the address of a local array as `add.u64 %rd1, %SP, 32`, and does no other arithmetic
 * that way. The result stays tied to that array. */
static bool lower_local_array(ct_sim_decoder *decoder)
{
    const ct_sim_statement *statement = &decoder->statement;
    ct_sim_kernel *kernel = decoder->kernel;
    if (strcmp(statement->opcode, "add.u64") != 0 || statement->operand_count != 3 ||
        decoder->first_object == kernel->objects.count)
        return false;
    const ct_sim_term *base = ct_sim_term_at(decoder, 1, 0), *step = ct_sim_term_at(decoder, 2, 0);
    const ct_sim_span all = kernel->objects.items[decoder->first_object];
    if ((!ct_sim_is(base->name, "%SP") && !ct_sim_is(base->name, "%SPL")) ||
        step->kind != CT_SIM_TERM_NUMBER || step->number.bits >= all.bytes)
        return false;
    const ct_sim_span span = {all.name, all.offset + (uint32_t)step->number.bits,
                              all.bytes - (uint32_t)step->number.bits};
    uint32_t object = (uint32_t)decoder->first_object + 1;
    while (object < kernel->objects.count && kernel->objects.items[object].offset != span.offset)
        ++object;
    if (object == kernel->objects.count)
        object = ct_sim_add_object(decoder, span);
    const ct_sim_value to =
        ct_sim_destination(decoder, ct_sim_term_at(decoder, 0, 0), CT_SIM_TYPE('u', 64));
    ct_sim_emit_copy(decoder, to, ct_sim_local_address(decoder, object, span.offset), 2);
    return true;
}

void ct_sim_lower_computation(ct_sim_decoder *decoder)
{
    const ct_sim_statement *statement = &decoder->statement;
    ct_sim_spelling spelling = {.opcode = statement->opcode,
                                .operand_count = (int)statement->operand_count};
    size_t term_count = 0;
    for (size_t index = 0; index < statement->operand_count; ++index) {
        const size_t length = statement->operands[index].length;
        spelling.lengths[index] = (uint8_t)(length < UINT8_MAX ? length : UINT8_MAX);
        term_count += length;
    }
    computation built = {0};
    if (!ct_sim_find_form(&spelling, &built.form)) {
        ct_sim_lack(decoder, "the instruction %s", statement->opcode);
        return;
    }
    if (lower_local_array(decoder))
        return;
    for (size_t index = 0; index < statement->operand_count; ++index) {
        for (size_t term = 0; term < statement->operands[index].length; ++term)
            add_value(&built, index,
                      (index ? ct_sim_source
                             : ct_sim_destination)(decoder, &statement->operands[index].terms[term],
                                                   built.form.types[index]));
        if (index == 0 && built.form.writes_carry)
            built.rows[built.destination_count++, built.count++] = decoder->carry_row;
    }
    if (built.form.reads_carry)
        built.rows[built.count++] = decoder->carry_row;
    emit_computation(decoder, &built)->is_copy =
        ct_sim_is(statement->stem, "mov") && term_count == 2;
}
