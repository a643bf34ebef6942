/* Turns each statement into instructions, with the lowering that its opcode has. */
#include "sim/decoder/origins.h"
#include "sim/decoder/passes.h"
#include "sim/decoder/vocabulary.h"

#include <assert.h>

static void widen(ct_sim_decoder *decoder, struct ct_sim_widening widening)
{
    const ct_sim_value low = {{widening.row}}, high = {{widening.row + 1}};
    ct_sim_emit_copy(decoder, high,
                     widening.is_signed
                         ? CT_SIM_COMPUTED(decoder, "shr.s32", low, ct_sim_literal(decoder, 31))
                         : ct_sim_literal(decoder, 0),
                     1);
}

static void refuse_unread_terms(ct_sim_decoder *decoder)
{
    const ct_sim_statement *statement = decoder->statement;
    for (size_t index = 0; index < statement->operand_count; ++index)
        if (decoder->terms_read[index] < statement->operands[index].length)
            ct_sim_refuse(decoder, "%s has too many operands", statement->opcode->text);
}

static void lower_statement(ct_sim_decoder *decoder, const ct_sim_statement *statement)
{
    ct_sim_kernel *kernel = decoder->kernel;
    const size_t code_count = kernel->code.count, row_count = kernel->rows.count;
    decoder->statement = statement;
    decoder->lack = NULL;
    decoder->widenings.count = 0;
    memset(decoder->terms_read, 0, sizeof decoder->terms_read);
    if (ct_sim_origins_vary(decoder))
        ct_sim_emit_origin(decoder);
    if (statement->lack)
        ct_sim_lack(decoder, "%s, in %s", statement->lack, statement->opcode->text);
    else
        ct_sim_lowering_of(statement->opcode)(decoder);
    if (decoder->lack) {
        kernel->code.count = code_count;
        kernel->rows.count = row_count;
        ct_sim_emit(decoder, CT_SIM_STOP_AT_UNKNOWN, NULL, 0, 0)->text = decoder->lack;
        return;
    }
    refuse_unread_terms(decoder);
    for (size_t index = 0; index < decoder->widenings.count; ++index)
        widen(decoder, decoder->widenings.items[index]);
}

/* `starts` gets the first instruction of each statement. */
static void lower_routine(ct_sim_decoder *decoder, ct_sim_routine *routine, uint32_t *starts)
{
    ct_sim_kernel *kernel = decoder->kernel;
    const ct_sim_body *body = routine->function->body;
    const size_t first = routine->first_statement, end = first + body->statement_count;
    decoder->statement = &kernel->statements.items[first];
    routine->entry = (uint32_t)kernel->code.count;
    routine->first_row = decoder->frame_row = ct_sim_new_rows(decoder, 1);
    decoder->carry_row = ct_sim_new_rows(decoder, 1);
    decoder->register_row = ct_sim_new_rows(decoder, body->row_count);
    if (ct_sim_origins_vary(decoder))
        decoder->origin_row = ct_sim_new_rows(decoder, body->row_count);
    for (size_t at = first; at < end && !decoder->problem->status; ++at) {
        starts[at] = (uint32_t)kernel->code.count;
        lower_statement(decoder, &kernel->statements.items[at]);
    }
}

/* The lists have stopped growing, so instructions can point into them. */
static void link_instructions(ct_sim_decoder *decoder, const uint32_t *starts)
{
    ct_sim_kernel *kernel = decoder->kernel;
    /* Even instructions that have no rows point at some. */
    (void)CT_SIM_ADD(kernel->rows);
    const uint32_t *rows = kernel->rows.items;
    for (size_t at = 0; at < kernel->code.count; ++at) {
        ct_sim_instruction *instruction = &kernel->code.items[at];
        instruction->rows = rows;
        rows += instruction->destination_count + instruction->source_count;
        if (instruction->kind == CT_SIM_BRANCH) {
            assert(instruction->target < kernel->statements.count);
            instruction->target = starts[instruction->target];
        }
    }
    assert(rows + 1 == kernel->rows.items + kernel->rows.count);
}

void ct_sim_lower_statements(ct_sim_decoder *decoder)
{
    ct_sim_kernel *kernel = decoder->kernel;
    uint32_t *starts = ct_sim_zeros(kernel->statements.count * sizeof *starts);
    for (decoder->routine = 0; decoder->routine < kernel->routines.count; ++decoder->routine)
        if (kernel->routines.items[decoder->routine].function->has_body)
            lower_routine(decoder, &kernel->routines.items[decoder->routine], starts);
    link_instructions(decoder, starts);
    free(starts);
}
