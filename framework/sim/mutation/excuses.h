/* Comments such as `NOMUTATE(edge, sense): ties give one value`, which excuse mutants. One counts
 * for the statements that start on its line, or on the next if it has a line to itself. */
#ifndef CT_SIM_MUTATION_EXCUSES_H
#define CT_SIM_MUTATION_EXCUSES_H

#include "sim/mutation/passage.h"
#include "support/mutant.h"

/* Sets the mutant's `excuse`, or its `complaint` if such a comment is malformed. */
void ct_sim_read_excuses(const ct_sim_passage *passage, ct_mutant *mutant);

#endif
