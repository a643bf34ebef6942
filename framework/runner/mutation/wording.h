/* What people read of the mutants. */
#ifndef CT_RUNNER_MUTATION_WORDING_H
#define CT_RUNNER_MUTATION_WORDING_H

#include "runner/mutation/campaign.h"

/* Fills in how many have each fate. */
void ct_count_fates(const ct_campaign *campaign, size_t counts[CT_FATE_COUNT]);

/* Those that the score counts. */
size_t ct_count_scored(const size_t counts[CT_FATE_COUNT]);

/* Appends what became of a mutant and what to do about it, in a few lines. */
void ct_explain_fate(ct_text *text, const ct_campaign *campaign, const ct_candidate *candidate);

/* The survivors by kind, and then `K of N mutants killed`. */
void ct_write_mutants(FILE *file, const ct_campaign *campaign, double seconds);

#endif
