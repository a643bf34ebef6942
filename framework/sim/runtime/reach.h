/* The host's memory that work which has yet to run may use. */
#ifndef CT_SIM_RUNTIME_REACH_H
#define CT_SIM_RUNTIME_REACH_H

#include "sim/runtime/operation.h"

typedef struct {
    const ct_sim_allocation *allocation;
    uint64_t start, end;
} ct_runtime_range;

/* At most one range of each allocation, and no more than can be guarded. Starts as {0}. */
typedef CT_SIM_LIST(ct_runtime_range) ct_runtime_reach;

void ct_runtime_widen_reach(ct_runtime_reach *reach, ct_runtime_range range);

/* A kernel reaches its module's managed variables, what its arguments point into, and what the
 * first bytes of those point into. */
void ct_runtime_find_reach(ct_runtime_reach *reach, const ct_runtime_operation *operation);

#endif
