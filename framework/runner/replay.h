/* Commands to paste into a shell. */
#ifndef CT_RUNNER_REPLAY_H
#define CT_RUNNER_REPLAY_H

#include "runner/options.h"

/* Appends " flag value", quoted. The value may be NULL. */
void ct_replay_add_flag(ct_text *command, const char *flag, const char *value);

/* Appends "seed=3,n=100". */
void ct_describe_iteration(ct_text *text, const ct_iteration *iteration, const char *separator);

/* Appends the command that runs one iteration of one case as this run did. */
void ct_replay_command(ct_text *command, const ct_options *options, const char *name,
                       const ct_iteration *iteration);

#endif
