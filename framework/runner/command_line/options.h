/* The command line. What changes how a case runs goes to ct_run_settings, and the rest here. */
#ifndef CT_RUNNER_COMMAND_LINE_OPTIONS_H
#define CT_RUNNER_COMMAND_LINE_OPTIONS_H

#include "cases/case.h"
#include "support/text.h"

#include <stdio.h>

enum { CT_MAX_JOBS = 256 };

typedef enum { CT_FORMAT_TAP, CT_FORMAT_XML, CT_FORMAT_JSON, CT_FORMAT_COUNT } ct_format;

typedef struct {
    const char *executable;
    bool help, version, list, harness, verbose, quiet, fail_fast, isolate, no_fork;
    bool strict, coverage_libraries;
    /* Each value ends in a NUL. */
    ct_text filters, tags;
    const char *rerun_failed;
    size_t shard_index, shard_count;
    bool has_seed;
    ct_iteration pins;
    /* 0 and -1 leave these to the backend. */
    int jobs, device;
    /* In seconds; 0 for none. */
    double timeout, shrink;
    bool has_timeout;
    const char *sanitizer;
    /* A path, "-" for standard output, or NULL. */
    const char *reports[CT_FORMAT_COUNT];
    /* The flags that a replay must repeat, quoted, each after a space. */
    ct_text replayed;
} ct_options;

/* Free the options whether or not it succeeds. */
bool ct_options_parse(ct_options *options, int argc, char **argv, ct_text *error);
void ct_options_free(ct_options *options);

void ct_write_help(FILE *file, const char *executable);

#endif
