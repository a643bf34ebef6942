/* Starting, killing and reaping one executor's process. */
#ifndef CT_RUNNER_EXECUTORS_PROCESS_H
#define CT_RUNNER_EXECUTORS_PROCESS_H

#include "runner/executors/executor.h"

#include <sys/types.h>

typedef struct {
    /* 0 if there is no process. */
    pid_t pid;
    int socket, output_file;
    ct_shared *shared;
    /* How it ended, once ct_process_has_ended. */
    int signal, status;
} ct_process;

/* Takes the catalog and the two flags from `setup`. On failure, errno says why. */
bool ct_process_start(ct_process *process, ct_executor_setup setup, int device_index);

/* Kills the process and any that its cases started. */
void ct_process_kill(const ct_process *process);

/* Does not wait. */
bool ct_process_has_ended(ct_process *process);

/* After ct_process_has_ended. */
void ct_process_release(ct_process *process);

#endif
