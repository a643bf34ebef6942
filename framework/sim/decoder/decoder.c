#include "sim/decoder/decoder.h"

#include <assert.h>
#include <stdio.h>

void ct_sim_refuse(ct_sim_decoder *decoder, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ct_sim_malformed_at(decoder->problem, decoder->statement->ptx_line, format, arguments);
    va_end(arguments);
}

void ct_sim_lack(ct_sim_decoder *decoder, const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    decoder->lack = ct_sim_arena_keep(&decoder->kernel->arena, text, strlen(text) + 1);
}

void ct_sim_lack_opcode(ct_sim_decoder *decoder)
{
    ct_sim_lack(decoder, "the instruction %s", decoder->statement->opcode->text);
}

int ct_sim_which(const ct_sim_decoder *decoder, const char *const *words)
{
    int index = 0;
    while (words[index] && !ct_sim_has(decoder, words[index]))
        ++index;
    assert(words[index]);
    return index;
}

const ct_sim_operand *ct_sim_operand_at(ct_sim_decoder *decoder, size_t operand)
{
    static const ct_sim_operand missing;
    if (operand < decoder->statement->operand_count)
        return &decoder->statement->operands[operand];
    ct_sim_refuse(decoder, "%s has too few operands", decoder->statement->opcode->text);
    return &missing;
}

const ct_sim_term *ct_sim_term_at(ct_sim_decoder *decoder, size_t operand, size_t term)
{
    static const ct_sim_term missing = {.kind = CT_SIM_TERM_SINK, .name = {"_", 1}};
    const ct_sim_operand *found = ct_sim_operand_at(decoder, operand);
    if (term >= found->length) {
        ct_sim_refuse(decoder, "an operand of %s is too short", decoder->statement->opcode->text);
        return &missing;
    }
    if (decoder->terms_read[operand] <= term)
        decoder->terms_read[operand] = (uint32_t)term + 1;
    return &found->terms[term];
}

void ct_sim_ignore_operand(ct_sim_decoder *decoder, size_t operand)
{
    if (operand < decoder->statement->operand_count)
        ct_sim_term_at(decoder, operand, 0);
}
