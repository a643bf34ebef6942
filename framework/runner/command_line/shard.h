/* --shard: which part of the selection this process runs. */
#ifndef CT_RUNNER_COMMAND_LINE_SHARD_H
#define CT_RUNNER_COMMAND_LINE_SHARD_H

#include "runner/command_line/options.h"

/* Takes "I/N" or "auto". Gives NULL, or what it expected. */
const char *ct_parse_shard(ct_options *options, const char *value);

#endif
