/* Commands to paste into a shell. */
#ifndef CT_RUNNER_COMMAND_LINE_REPLAY_H
#define CT_RUNNER_COMMAND_LINE_REPLAY_H

#include "runner/command_line/options.h"

/* Appends " flag value", quoted. The value may be NULL. */
void ct_replay_add_flag(ct_text *command, const char *flag, const char *value);

/* The reverse of that quoting: appends each word with a NUL after it. */
void ct_replay_split(ct_text *words, const char *command);

/* Appends the words that start this program. A tool that builds and runs it, as `cuterion run`
 * does, gives its own in CUTERION_COMMAND. That is unset, as it is not meant for any child. */
void ct_replay_choose_command(ct_text *command, const char *executable);

/* Appends the command that runs one iteration of one case as this run did, but under
 * `schedule` unless that is CT_SCHEDULE_MIXED. */
void ct_replay_command(ct_text *command, const ct_options *options, const char *name,
                       const ct_iteration *iteration, ct_schedule schedule);

#endif
