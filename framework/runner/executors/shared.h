/* The memory that the runner shares with one executor. */
#ifndef CT_RUNNER_EXECUTORS_SHARED_H
#define CT_RUNNER_EXECUTORS_SHARED_H

#include "backends/backend.h"
#include "runner/records/record.h"
#include "support/cores.h"

enum { CT_RING_SIZE = 16 };

typedef struct {
    /* A sandbox starts the executable afresh, so it gets these from here. */
    ct_settings settings;
    int device_index;
    /* What ct_backend_open gave. */
    ct_device device;
    bool cannot_open;
    ct_fault fault;
    ct_workload workload;
    ct_record ring[CT_RING_SIZE];
} ct_shared;

/* Opens the backend, and leaves the outcome in `shared`. */
bool ct_shared_open_backend(ct_shared *shared);

#endif
