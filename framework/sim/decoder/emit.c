#include "sim/decoder/emit.h"

#include <assert.h>

ct_sim_instruction *ct_sim_emit(ct_sim_decoder *decoder, ct_sim_kind kind, const uint32_t *rows,
                                unsigned destination_count, unsigned source_count)
{
    const ct_sim_statement *statement = decoder->statement;
    const ct_sim_term *guard = statement->guard;
    for (unsigned index = 0; index < destination_count + source_count; ++index)
        *CT_SIM_ADD(decoder->kernel->rows) = rows[index];
    ct_sim_instruction *instruction = CT_SIM_ADD(decoder->kernel->code);
    instruction->kind = (uint8_t)kind;
    instruction->destination_count = (uint8_t)destination_count;
    instruction->source_count = (uint8_t)source_count;
    instruction->guard = guard ? decoder->register_row + guard->row : CT_SIM_NO_ROW;
    instruction->guard_is_negated = guard && guard->is_negated;
    instruction->ordinal = (uint32_t)(statement - decoder->kernel->statements.items);
    instruction->site =
        (ct_sim_site){.place = statement->place, .ptx_line = statement->ptx_line, .kind = kind};
    return instruction;
}

ct_sim_instruction *ct_sim_emit_exchange(ct_sim_decoder *decoder, ct_sim_exchange_kind kind,
                                         const uint32_t results[2], uint32_t mask,
                                         const uint32_t operands[3])
{
    const uint32_t rows[] = {results[0], results[1], mask, operands[0], operands[1], operands[2]};
    ct_sim_instruction *exchange = ct_sim_emit(decoder, CT_SIM_EXCHANGE, rows, 2, 4);
    exchange->detail = kind;
    return exchange;
}

void ct_sim_emit_meeting(ct_sim_decoder *decoder, ct_sim_exchange_kind kind)
{
    const uint32_t everyone = ct_sim_literal(decoder, UINT32_MAX).of[0];
    ct_sim_emit_exchange(decoder, kind, ct_sim_new_value(decoder).of, everyone,
                         ct_sim_literal(decoder, 0).of);
}

/* The operands are as many as a rule asks for, and no rule asks for more rows than fit. */
void ct_sim_add_row(ct_sim_computation *built, bool is_destination, uint32_t row)
{
    assert(built->count < CT_SIM_MOST_COMPUTED_ROWS);
    built->rows[built->count++] = row;
    built->destination_count += is_destination;
}

void ct_sim_add_value(ct_sim_computation *built, size_t operand, ct_sim_value value)
{
    const ct_sim_type type = built->form.types[operand];
    for (unsigned row = 0; row < ct_sim_rows_in(type); ++row) {
        const unsigned source = built->count - built->destination_count;
        const uint32_t bit = operand && source < 32 ? 1U << source : 0;
        built->controls |= built->form.controls >> operand & 1 ? bit : 0;
        built->sixteen_bit_sources |= type.bits == 16 ? bit : 0;
        built->eight_bit_sources |= type.bits == 8 ? bit : 0;
        ct_sim_add_row(built, operand == 0, value.of[row]);
    }
}

ct_sim_instruction *ct_sim_emit_computation(ct_sim_decoder *decoder,
                                            const ct_sim_computation *built)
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

ct_sim_instruction *ct_sim_emit_into(ct_sim_decoder *decoder, const char *opcode, ct_sim_value to,
                                     const ct_sim_value *sources, size_t count)
{
    ct_sim_spelling spelling = {.opcode = opcode, .operand_count = (int)count + 1};
    memset(spelling.lengths, 1, count + 1);
    ct_sim_computation built = {0};
    if (!ct_sim_find_form(&spelling, &built.form))
        assert(!"a lowering uses a form that no rule has");
    ct_sim_add_value(&built, 0, to);
    for (size_t index = 0; index < count; ++index)
        ct_sim_add_value(&built, index + 1, sources[index]);
    return ct_sim_emit_computation(decoder, &built);
}

ct_sim_value ct_sim_emit_form(ct_sim_decoder *decoder, const char *opcode,
                              const ct_sim_value *sources, size_t count)
{
    const ct_sim_value result = ct_sim_new_value(decoder);
    ct_sim_emit_into(decoder, opcode, result, sources, count);
    return result;
}

void ct_sim_emit_copy(ct_sim_decoder *decoder, ct_sim_value to, ct_sim_value from, unsigned rows)
{
    assert(rows == 1 || rows == 2);
    ct_sim_emit_into(decoder, rows == 1 ? "mov.b32" : "mov.b64", to, &from, 1)->is_copy = true;
}
