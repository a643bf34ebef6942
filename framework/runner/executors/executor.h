/* The process that runs cases.
 *
 * The runner fills in the next record of a ring and sends a byte; the executor runs the case and
 * sends a byte back. Its first byte says that it is ready. */
#ifndef CT_RUNNER_EXECUTORS_EXECUTOR_H
#define CT_RUNNER_EXECUTORS_EXECUTOR_H

#include "runner/executors/shared.h"

typedef struct {
    const ct_catalog *catalog;
    ct_shared *shared;
    int shared_file, output_file, socket;
    /* Runs one case, through Criterion's sandbox, and opens no device itself. */
    bool is_sandbox;
    /* A sanitizer reports when the process exits, so the exit handlers must run. */
    bool is_watched;
} ct_executor_setup;

/* In a fork of the runner. */
CT_NORETURN_ void ct_executor_main(const ct_executor_setup *setup);

#endif
