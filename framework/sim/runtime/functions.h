/* What the device allows a kernel. */
#ifndef CT_SIM_RUNTIME_FUNCTIONS_H
#define CT_SIM_RUNTIME_FUNCTIONS_H

#include "sim/runtime/modules.h"

/* By its __launch_bounds__ and its registers. */
unsigned ct_runtime_most_threads(const ct_runtime_function *function);

/* The most dynamic shared memory that it may have now, and that it could ask for. */
size_t ct_runtime_dynamic_shared_limit(const ct_runtime_function *function);
size_t ct_runtime_dynamic_shared_room(const ct_runtime_function *function);

/* How many of its blocks one multiprocessor holds at once. */
int ct_runtime_occupancy(const ct_runtime_function *function, unsigned threads,
                         size_t dynamic_shared_bytes);

/* The same for a program's question. A very long kernel gets the one block that its
 * __launch_bounds__ make certain. */
ct_sim_status ct_runtime_ask_occupancy(const ct_runtime_function *function, unsigned threads,
                                       size_t dynamic_shared_bytes, int *blocks);

/* The most dynamic shared memory with which it would hold that many. */
ct_sim_status ct_runtime_shared_to_spare(const ct_runtime_function *function, int blocks,
                                         int threads, size_t *bytes);

ct_sim_status ct_runtime_set_shared_limit(ct_runtime_function *function, int bytes);

/* A percentage, or -1 for no preference. */
ct_sim_status ct_runtime_set_carveout(ct_runtime_function *function, int carveout);

/* A table of pointers and the arguments that they point at, as one piece to free. */
void **ct_runtime_copy_arguments(const ct_runtime_function *function, void *const *arguments);

#endif
