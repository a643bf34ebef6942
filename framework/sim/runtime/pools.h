/* Memory pools. A pool keeps no memory, so a use after a free is seen, and it has only settings. */
#ifndef CT_SIM_RUNTIME_POOLS_H
#define CT_SIM_RUNTIME_POOLS_H

#include "sim/problem.h"

typedef struct {
    /* Whether freed memory may be used again: after an event, once seen free, or with a new wait.
     */
    int reuses[3];
    uint64_t release_threshold;
} ct_runtime_pool;

ct_runtime_pool *ct_runtime_new_pool(void);
ct_runtime_pool *ct_runtime_pool_of(const void *handle);
ct_sim_status ct_runtime_destroy_pool(ct_runtime_pool *pool);

ct_runtime_pool *ct_runtime_default_pool(void);
ct_runtime_pool *ct_runtime_current_pool(void);
ct_sim_status ct_runtime_choose_pool(ct_runtime_pool *pool);

#endif
