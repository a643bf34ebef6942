/* One thread's steps in one launch, in bounded room. Of the steps of one kind on one line it keeps
 * the first few and the last, and so folds any loop, whether or not the compiler unrolled it. */
#ifndef CT_SIM_CHECKS_TRACE_JOURNAL_H
#define CT_SIM_CHECKS_TRACE_JOURNAL_H

#include "sim/source.h"

/* The kind of step that only comes to a line. The caller numbers the others. */
enum { CT_SIM_VISIT };

/* Starts as {0}. */
typedef struct {
    /* Steps count from 1, and those before `first_step` are not kept. */
    uint64_t step_count, first_step;
    CT_SIM_LIST(struct ct_sim_entry) entries;
    /* By line and kind: how many steps there were, and the position of the latest entry. */
    ct_sim_table counts, latest;
} ct_sim_journal;

/* Adds a step, and gives its text to fill in, which holds until the next call. */
ct_text *ct_sim_add_step(ct_sim_journal *journal, const ct_sim_place *place, unsigned kind);

/* Appends the steps, each line after a newline, and empties the journal. */
void ct_sim_take_steps(ct_sim_journal *journal, ct_text *text);

#endif
