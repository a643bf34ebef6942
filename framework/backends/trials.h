/* Running a case under --mutate. Only the sim backend can; the others share untried.c. */
#ifndef CT_BACKENDS_TRIALS_H
#define CT_BACKENDS_TRIALS_H

#include "support/mutant.h"

#include <stddef.h>

/* Around all the runs of one case. `entry` goes into a survey's header. */
void ct_backend_begin_trial(const ct_trial *trial);
ct_trial_outcome ct_backend_end_trial(size_t entry);

/* After ct_backend_finish, for each buffer that holds results of the launch. */
void ct_backend_note_output(const void *device, size_t bytes);

#endif
