/* Lowers the instructions that only compute, which the rules behind form.h describe. */
#include "sim/decoder/lowerings.h"

/* The last whose instructions the rules cover in full. Later ones give `min` a third source. */
enum { KNOWN_ARCHITECTURE = 90 };

/* False if no rule can fit the statement. */
static bool spell(const ct_sim_statement *statement, ct_sim_spelling *spelling)
{
    *spelling = (ct_sim_spelling){.opcode = statement->opcode->text,
                                  .operand_count = (int)statement->operand_count};
    for (size_t index = 0; index < statement->operand_count; ++index) {
        const ct_sim_operand *operand = &statement->operands[index];
        if (index == CT_SIM_MOST_OPERANDS || operand->length > UINT8_MAX || operand->is_address)
            return false;
        spelling->lengths[index] = (uint8_t)operand->length;
    }
    return true;
}

void ct_sim_lower_computation(ct_sim_decoder *decoder)
{
    const ct_sim_statement *statement = decoder->statement;
    ct_sim_spelling spelling;
    ct_sim_computation built = {0};
    if (!spell(statement, &spelling) || !ct_sim_find_form(&spelling, &built.form)) {
        if (decoder->module->architecture <= KNOWN_ARCHITECTURE &&
            ct_sim_has_too_many_operands(&spelling))
            ct_sim_refuse(decoder, "%s has too many operands", statement->opcode->text);
        ct_sim_lack_opcode(decoder);
        return;
    }
    for (size_t index = 0; index < statement->operand_count; ++index) {
        for (size_t term = 0; term < spelling.lengths[index]; ++term)
            ct_sim_add_value(
                &built, index,
                (index ? ct_sim_source : ct_sim_destination)(
                    decoder, ct_sim_term_at(decoder, index, term), built.form.types[index]));
        if (index == 0 && built.form.writes_carry)
            ct_sim_add_row(&built, true, decoder->carry_row);
    }
    if (built.form.reads_carry)
        ct_sim_add_row(&built, false, decoder->carry_row);
    ct_sim_emit_computation(decoder, &built)->is_copy =
        ct_sim_is(statement->opcode->stem, "mov") && spelling.lengths[0] + spelling.lengths[1] == 2;
}
