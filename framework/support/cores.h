/* The processor's cores, and what the runner and an executor tell each other about using them. */
#ifndef CT_SUPPORT_CORES_H
#define CT_SUPPORT_CORES_H

#include <stdint.h>

/* How many this process may run on. */
unsigned ct_count_cores(void);

typedef struct {
    /* From the runner: how many other executors have a case. */
    _Atomic unsigned busy_others;
    /* From the executor: how far a long launch on the simulator has come; else zeros. */
    _Atomic uint64_t ended_blocks, block_count;
} ct_workload;

/* In an executor, it lies in memory that the runner shares. */
extern ct_workload *ct_run_workload;

#endif
