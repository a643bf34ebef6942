/* The table of flags, from which both the parser and --help work. */
#ifndef CT_RUNNER_COMMAND_LINE_FLAGS_H
#define CT_RUNNER_COMMAND_LINE_FLAGS_H

#include "runner/command_line/options.h"

/* Gives NULL, or what it expected in place of the value. */
typedef const char *ct_value_parser(ct_options *options, const char *value);

typedef struct {
    const char *name;
    /* What --help calls the value, or NULL if the flag takes none. */
    const char *value;
    const char *help;
    /* Starts a group in --help. */
    const char *heading;
    const char *letter;
    /* A flag with no parser sets the member of ct_options at this offset: a bool, or a report's
     * path if the flag takes a value. */
    ct_value_parser *parse;
    size_t member;
    /* It changes how a case runs, so replay commands and --rerun-failed repeat it. */
    bool is_replayed;
} ct_flag;

/* The last has no name. */
extern const ct_flag ct_flags[];

#endif
