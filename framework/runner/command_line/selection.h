/* Which cases a command line chooses. */
#ifndef CT_RUNNER_COMMAND_LINE_SELECTION_H
#define CT_RUNNER_COMMAND_LINE_SELECTION_H

#include "runner/command_line/options.h"
#include "runner/records/catalog.h"

typedef struct {
    /* This shard's cases, as positions in the catalog. */
    size_t *entries;
    size_t count;
    size_t count_before_sharding;
    ct_text why_empty;
} ct_selection;

/* Fails on a bad expression or file. A direct run also fails if a tag, a filter or the whole line
 * chooses nothing; under a harness they may be meant for another executable.
 * Free the selection either way. */
bool ct_select(ct_selection *selection, const ct_catalog *catalog, const ct_options *options,
               ct_text *error);
void ct_selection_free(ct_selection *selection);

#endif
