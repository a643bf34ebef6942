/* Runs a kernel within a GPU's limits, and beside the host's threads. */
#ifndef CT_SIM_RUNTIME_SURROUNDINGS_H
#define CT_SIM_RUNTIME_SURROUNDINGS_H

#include "sim/runtime/modules.h"

/* While the kernel waits for the host to write, the lock is released and `is_paused` is set. */
void ct_runtime_run_kernel(const ct_runtime_function *function, ct_sim_launch launch,
                           ct_sim_problem *problem);

#endif
