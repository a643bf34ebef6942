/* The pass over a kernel's statements that plants one mutant, or probes for them all. */
#ifndef CT_SIM_MUTATION_REWRITE_H
#define CT_SIM_MUTATION_REWRITE_H

#include "sim/kernel.h"
#include "support/mutant.h"

/* Every mutant that this process has met. Starts as {0}. */
typedef struct {
    CT_SIM_LIST(ct_mutant) list;
    /* Positions in it from 1, by id. */
    ct_sim_table positions;
} ct_sim_mutants;

/* A statement that does nothing. Threads come to it where they would reach the mutant, and its
 * guard holds where the mutant would differ. */
typedef struct {
    uint32_t statement, mutant;
} ct_sim_probe;

typedef struct {
    /* For a survey, the list that it adds to; else NULL, and `wanted` is planted. */
    ct_sim_mutants *mutants;
    uint64_t wanted;
    CT_SIM_LIST(ct_sim_probe) probes;
} ct_sim_rewriting;

/* A ct_sim_statement_editor, whose context is a ct_sim_rewriting. */
void ct_sim_rewrite_statements(void *rewriting, ct_sim_kernel *kernel);

#endif
