#include "sim/mutation/rewrite.h"

#include "sim/mutation/edit.h"
#include "sim/mutation/excuses.h"
#include "support/hash.h"

#include <stdio.h>

/* A result that a mutant would give, until the original's is there to compare it with. */
typedef struct {
    ct_sim_term result;
    uint32_t mutant;
} shadow;

typedef struct {
    ct_sim_rewriting *rewriting;
    /* Its statements are the new ones. */
    ct_sim_kernel *kernel;
    ct_sim_routine_flow flow;
    uint32_t next_row;
    CT_SIM_LIST(shadow) shadows;
} rewriter;

static ct_sim_edit begin_edit(const rewriter *self, size_t at)
{
    const ct_sim_statement_use *use = &self->flow.uses[at];
    return (ct_sim_edit){.flow = &self->flow,
                         .statement = &self->flow.statements[at],
                         .use = use,
                         .passage = use->passage,
                         .is_inlined = use->place != self->flow.statements[at].place,
                         .arena = &self->kernel->arena,
                         .next_row = self->next_row};
}

static void finish_edit(rewriter *self, const ct_sim_edit *edit)
{
    for (size_t index = 0; index < edit->count; ++index)
        *CT_SIM_ADD(self->kernel->statements) = edit->statements[index];
    self->next_row = edit->next_row;
}

static uint64_t id_of(const ct_sim_edit *edit, ct_mutator mutator)
{
    const ct_sim_passage *passage = edit->passage;
    const uint64_t line = ct_hash(ct_hash_string(0, passage->file), (uint64_t)passage->line);
    return ct_hash_string(ct_hash(line, mutator), edit->variety);
}

static uint32_t position_of(ct_sim_mutants *mutants, const ct_sim_edit *edit, ct_mutator mutator)
{
    const uint64_t id = id_of(edit, mutator);
    uint64_t *position = ct_sim_table_at(&mutants->positions, (ct_sim_key){.first = id});
    if (*position)
        return (uint32_t)*position - 1;
    const ct_sim_passage *passage = edit->passage;
    ct_mutant *mutant = CT_SIM_ADD(mutants->list);
    *mutant = (ct_mutant){.id = id,
                          .line = passage->line,
                          .column = passage->column,
                          .end_line = passage->end_line,
                          .end_column = passage->end_column,
                          .mutator = mutator};
    snprintf(mutant->file, sizeof mutant->file, "%s", passage->file);
    memcpy(mutant->variety, edit->variety, sizeof mutant->variety);
    memcpy(mutant->change, edit->change, sizeof mutant->change);
    const char *quote = passage->written + strspn(passage->written, " \t");
    snprintf(mutant->quote, sizeof mutant->quote, "%.*s", (int)strcspn(quote, "\r\n"), quote);
    ct_sim_read_excuses(passage, mutant);
    *position = mutants->list.count;
    return (uint32_t)*position - 1;
}

static void add_probe(rewriter *self, size_t at, const ct_sim_term *guard, uint32_t mutant)
{
    ct_sim_edit edit = begin_edit(self, at);
    const ct_sim_term zero = ct_sim_number_term(0);
    /* The decoder would remove a `mov`. */
    CT_SIM_ADD_COMPUTATION(&edit, ct_sim_format_opcode("not.b32"),
                           ct_sim_new_register(&edit, (ct_sim_type){'b', 32}), zero);
    edit.statements[0].guard = guard;
    *CT_SIM_ADD(self->rewriting->probes) =
        (ct_sim_probe){(uint32_t)self->kernel->statements.count, mutant};
    finish_edit(self, &edit);
}

static void compare_shadow(rewriter *self, size_t at, const shadow *other)
{
    ct_sim_edit edit = begin_edit(self, at);
    const ct_sim_term result = ct_sim_edit_term(&edit, 0);
    const ct_sim_term differs = CT_SIM_ADD_COMPUTATION(
        &edit,
        result.type.kind == 'p' ? ct_sim_format_opcode("xor.pred")
                                : ct_sim_format_opcode("setp.ne.b%d", result.type.bits),
        ct_sim_new_register(&edit, (ct_sim_type){'p', 32}), result, other->result);
    finish_edit(self, &edit);
    add_probe(self, at, ct_sim_arena_keep(edit.arena, &differs, sizeof differs), other->mutant);
}

static void survey_edit(rewriter *self, size_t at, ct_sim_edit *edit, const ct_sim_fault *fault)
{
    const uint32_t mutant = position_of(self->rewriting->mutants, edit, fault->mutator);
    if (!fault->only_computes || edit->statement->guard) {
        add_probe(self, at, edit->statement->guard, mutant);
        return;
    }
    const ct_sim_term result = ct_sim_new_register(edit, ct_sim_edit_term(edit, 0).type);
    ct_sim_rewrite_operand(edit->arena, &edit->statements[edit->count - 1], 0, result);
    finish_edit(self, edit);
    *CT_SIM_ADD(self->shadows) = (shadow){result, mutant};
}

/* True if the wanted mutant has taken the statement's place. */
static bool try_faults(rewriter *self, size_t at, const ct_sim_fault *faults)
{
    ct_sim_edit edit = begin_edit(self, at);
    for (const ct_sim_fault *fault = faults; fault->make; ++fault) {
        if (!fault->make(&edit))
            continue;
        if (!edit.is_lacking && self->rewriting->mutants) {
            survey_edit(self, at, &edit, fault);
        } else if (!edit.is_lacking && id_of(&edit, fault->mutator) == self->rewriting->wanted) {
            finish_edit(self, &edit);
            return true;
        }
        edit = begin_edit(self, at);
    }
    return false;
}

static void rewrite_statement(rewriter *self, size_t at)
{
    const ct_sim_statement *statement = &self->flow.statements[at];
    self->shadows.count = 0;
    if (self->flow.uses[at].passage && !statement->lack &&
        (try_faults(self, at, ct_sim_comparison_faults) ||
         try_faults(self, at, ct_sim_loop_faults) ||
         try_faults(self, at, ct_sim_arithmetic_faults) ||
         try_faults(self, at, ct_sim_effect_faults)))
        return;
    *CT_SIM_ADD(self->kernel->statements) = *statement;
    for (size_t index = 0; index < self->shadows.count; ++index)
        compare_shadow(self, at, &self->shadows.items[index]);
}

static void move_labels(ct_sim_arena *arena, ct_sim_statement *jump, const uint32_t *moved)
{
    ct_sim_operand *operands =
        ct_sim_arena_keep(arena, jump->operands, jump->operand_count * sizeof *operands);
    ct_sim_operand *labels = &operands[jump->operand_count - 1];
    ct_sim_term *terms = ct_sim_arena_keep(arena, labels->terms, labels->length * sizeof *terms);
    for (size_t index = 0; index < labels->length; ++index)
        if (terms[index].kind == CT_SIM_TERM_LABEL)
            terms[index].target = moved[terms[index].target];
    labels->terms = terms;
    jump->operands = operands;
}

/* The module's function stays as it is, so the routine gets its own, with the new counts. */
static void rewrite_routine(rewriter *self, ct_sim_routine *routine, const ct_sim_statement *old)
{
    ct_sim_kernel *kernel = self->kernel;
    ct_sim_body body = *routine->function->body;
    self->flow = ct_sim_trace_flow(old, &body);
    self->next_row = body.row_count;
    uint32_t *moved = ct_sim_zeros(body.statement_count * sizeof *moved);
    for (size_t at = 0; at < body.statement_count; ++at) {
        moved[at] = (uint32_t)kernel->statements.count - routine->first_statement;
        rewrite_statement(self, at);
    }
    for (size_t at = routine->first_statement; at < kernel->statements.count; ++at) {
        ct_sim_statement *statement = &kernel->statements.items[at];
        if (ct_sim_has_stem(statement, "bra brx") && statement->operand_count)
            move_labels(&kernel->arena, statement, moved);
    }
    free(moved);
    ct_sim_free_flow(&self->flow);

    body.statements = NULL;
    body.statement_count = kernel->statements.count - routine->first_statement;
    body.row_count = self->next_row;
    routine->function =
        ct_sim_arena_keep(&kernel->arena, routine->function, sizeof(ct_sim_function));
    routine->function->body = ct_sim_arena_keep(&kernel->arena, &body, sizeof body);
}

void ct_sim_rewrite_statements(void *rewriting, ct_sim_kernel *kernel)
{
    rewriter self = {.rewriting = rewriting, .kernel = kernel};
    ct_sim_statement *old = kernel->statements.items;
    memset(&kernel->statements, 0, sizeof kernel->statements);
    for (size_t index = 0; index < kernel->routines.count; ++index) {
        ct_sim_routine *routine = &kernel->routines.items[index];
        const ct_sim_statement *own = old + routine->first_statement;
        routine->first_statement = (uint32_t)kernel->statements.count;
        if (routine->function->has_body)
            rewrite_routine(&self, routine, own);
    }
    free(self.shadows.items);
    free(old);
}
