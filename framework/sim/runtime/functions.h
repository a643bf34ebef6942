/* What the device allows a kernel. */
#ifndef CT_SIM_RUNTIME_FUNCTIONS_H
#define CT_SIM_RUNTIME_FUNCTIONS_H

#include "sim/runtime/modules.h"

unsigned ct_runtime_most_threads(const ct_runtime_function *function);

/* The most dynamic shared memory that it may have now, and that it could ask for. */
size_t ct_runtime_dynamic_shared_limit(const ct_runtime_function *function);
size_t ct_runtime_dynamic_shared_room(const ct_runtime_function *function);

/* How many of its blocks one multiprocessor holds at once. */
int ct_runtime_occupancy(const ct_runtime_function *function, unsigned threads,
                         size_t dynamic_shared_bytes);

#endif
