/* --coverage: gathering the executors' counts, and writing FILE.
 *
 * A whole run replaces FILE. A shard, or one target of a harness, is only a part of a run. It keeps
 * its own counts in FILE.parts/, in place of those of its last run, and writes their sum to FILE.
 */
#ifndef CT_RUNNER_PROGRAM_COVERAGE_RUN_H
#define CT_RUNNER_PROGRAM_COVERAGE_RUN_H

#include "report/coverage.h"
#include "runner/command_line/options.h"

#include <sys/types.h>

/* Starts as {0}. Without --coverage each function does nothing. */
typedef struct {
    FILE *file;
    /* Executors append to this file in memory; `summed` bytes of it are in `counts`. */
    int spool;
    off_t summed;
    ct_coverage counts;
    ct_text malformed;
} ct_coverage_run;

/* Before any executor starts, so that a bad path costs no time. */
bool ct_coverage_run_open(ct_coverage_run *run, const ct_options *options, ct_text *error);

/* Sums what executors have appended, and frees its memory. */
void ct_coverage_run_gather(ct_coverage_run *run);

/* Writes FILE, once the executors have ended. */
void ct_coverage_run_close(ct_coverage_run *run, const ct_options *options, ct_text *error);

#endif
