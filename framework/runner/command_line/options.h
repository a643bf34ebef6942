/* The command line. What changes how a case runs goes to ct_run_settings, and the rest here. */
#ifndef CT_RUNNER_COMMAND_LINE_OPTIONS_H
#define CT_RUNNER_COMMAND_LINE_OPTIONS_H

#include "cases/case.h"
#include "report/results.h"
#include "support/text.h"

#include <stdio.h>

enum { CT_MAX_JOBS = 256 };

typedef enum { CT_FORMAT_TAP, CT_FORMAT_XML, CT_FORMAT_JSON, CT_FORMAT_COUNT } ct_format;

typedef struct {
    const char *executable;
    /* The shell words that start this program, from CUTERION_COMMAND or else `executable`. */
    ct_text command;
    bool help, version, list, harness, verbose, quiet, fail_fast, isolate, no_fork;
    bool strict, allow_skips, bench, coverage_libraries, traffic;
    /* Under --harness, what the build knows of the whole project: all its tags, or NULL, and
     * whether this is its only test. */
    const char *project_tags;
    bool is_only_test;
    /* Each value ends in a NUL. */
    ct_text filters, tags;
    const char *rerun_failed;
    /* What that file holds, and the words of its flags, each with a NUL after it. */
    ct_earlier_run earlier;
    ct_text earlier_words;
    /* The seed and flags are the earlier run's own, so a pass shows that a failure is mended. */
    bool repeats_earlier;
    size_t shard_index, shard_count;
    /* --mutate's value, "-" if it has none, or NULL. With it, shards divide mutants and not cases.
     */
    const char *mutate, *mutation_report;
    size_t mutant_shard_index, mutant_shard_count;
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
    /* The same with --at, as the JSON result keeps them. */
    ct_text recorded;
} ct_options;

/* --rerun-failed adds the seed and flags of its file. Free the options whether or not it succeeds.
 */
bool ct_options_parse(ct_options *options, int argc, char **argv, ct_text *error);
void ct_options_free(ct_options *options);

void ct_write_help(FILE *file, const char *executable);

#endif
