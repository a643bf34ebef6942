#include "sim/mutation/edit.h"

#include <assert.h>
#include <stdio.h>

bool ct_sim_describe_edit(ct_sim_edit *edit, const char *variety, const char *format, ...)
{
    snprintf(edit->variety, sizeof edit->variety, "%s", variety);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(edit->change, sizeof edit->change, format, arguments);
    va_end(arguments);
    return true;
}

bool ct_sim_edit_has_sources(const ct_sim_edit *edit, size_t count)
{
    const ct_sim_statement *statement = edit->statement;
    if (statement->operand_count != count + 1 || !ct_sim_result_of(statement))
        return false;
    for (size_t operand = 1; operand <= count; ++operand)
        if (!ct_sim_lone_term(statement, operand) || statement->operands[operand].is_address)
            return false;
    return true;
}

ct_sim_word ct_sim_edit_type(const ct_sim_edit *edit)
{
    const ct_sim_opcode *opcode = edit->statement->opcode;
    return opcode->modifier_count ? opcode->modifiers[opcode->modifier_count - 1] : opcode->stem;
}

ct_sim_term ct_sim_new_register(ct_sim_edit *edit, ct_sim_type type)
{
    const ct_sim_term term = {.name = ct_sim_word_of("%mutant"),
                              .row = edit->next_row,
                              .kind = CT_SIM_TERM_REGISTER,
                              .type = type};
    edit->next_row += ct_sim_rows_in(type);
    return term;
}

ct_sim_statement *ct_sim_copy_statement(ct_sim_edit *edit)
{
    assert(edit->count < CT_SIM_LONGEST_EDIT);
    edit->statements[edit->count] = *edit->statement;
    return &edit->statements[edit->count++];
}

ct_sim_statement *ct_sim_copy_with(ct_sim_edit *edit, size_t operand, ct_sim_term term)
{
    ct_sim_statement *copy = ct_sim_copy_statement(edit);
    ct_sim_rewrite_operand(edit->arena, copy, operand, term);
    return copy;
}

const ct_sim_opcode *ct_sim_format_opcode(const char *format, ...)
{
    char text[CT_SIM_OPCODE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return ct_sim_opcode_of(ct_sim_word_of(text));
}

const ct_sim_opcode *ct_sim_typed_opcode(const ct_sim_edit *edit, const char *stem)
{
    return ct_sim_format_opcode("%s.%.*s", stem, CT_SIM_SHOW(ct_sim_edit_type(edit)));
}

ct_sim_term ct_sim_add_computation(ct_sim_edit *edit, const ct_sim_opcode *opcode,
                                   const ct_sim_term *terms, size_t count)
{
    assert(count <= CT_SIM_MOST_OPERANDS);
    const ct_sim_term *kept = ct_sim_arena_keep(edit->arena, terms, count * sizeof *terms);
    ct_sim_operand operands[CT_SIM_MOST_OPERANDS];
    ct_sim_spelling spelling = {.opcode = opcode->text, .operand_count = (int)count};
    for (size_t index = 0; index < count; ++index) {
        operands[index] = (ct_sim_operand){.terms = &kept[index], .length = 1};
        spelling.lengths[index] = 1;
    }
    edit->is_lacking |= !ct_sim_find_form(&spelling, &(ct_sim_form){0});
    ct_sim_statement *added = ct_sim_copy_statement(edit);
    added->opcode = opcode;
    added->operands = ct_sim_arena_keep(edit->arena, operands, count * sizeof *operands);
    added->operand_count = (uint32_t)count;
    return terms[0];
}
