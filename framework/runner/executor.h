/* The process that runs cases, and what it shares with the runner.
 *
 * The runner fills in the next record of a ring and sends a byte; the executor runs the case and
 * sends a byte back. Its first byte says that it is ready. */
#ifndef CT_RUNNER_EXECUTOR_H
#define CT_RUNNER_EXECUTOR_H

#include "backends/backend.h"
#include "runner/record.h"

enum { CT_RING_SIZE = 16 };

typedef struct {
    /* A sandbox starts the executable afresh, so it gets these from here. */
    ct_settings settings;
    int device_index;
    /* What ct_backend_open gave. */
    ct_device device;
    bool cannot_open;
    ct_fault fault;
    ct_record ring[CT_RING_SIZE];
} ct_shared;

typedef struct {
    const ct_catalog *catalog;
    ct_shared *shared;
    int shared_file, output_file, socket;
    /* Runs one case, through Criterion's sandbox, and opens no device itself. */
    bool is_sandbox;
    /* A tool is watching, and reports when the process exits. */
    bool is_watched;
} ct_executor_setup;

/* In a fork of the runner. */
CT_NORETURN_ void ct_executor_main(const ct_executor_setup *setup);

/* Opens the backend, and leaves the outcome in `shared`. */
bool ct_executor_open(ct_shared *shared);

#endif
