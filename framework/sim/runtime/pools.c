#include "sim/runtime/pools.h"

#include "sim/runtime/call.h"
#include "sim/runtime/handles.h"
#include "sim/runtime/status.h"

#include <stdlib.h>

static ct_runtime_handles pools;
static ct_runtime_pool *default_pool, *chosen_pool;

ct_runtime_pool *ct_runtime_new_pool(void)
{
    ct_runtime_pool *pool = ct_runtime_new(sizeof *pool);
    *pool = (ct_runtime_pool){.reuses = {1, 1, 1}};
    ct_runtime_add_handle(&pools, pool, pool);
    return pool;
}

ct_runtime_pool *ct_runtime_pool_of(const void *handle)
{
    return ct_runtime_object_of(&pools, handle);
}

ct_sim_status ct_runtime_destroy_pool(ct_runtime_pool *pool)
{
    REQUIRE(pool && pool != default_pool, CT_SIM_BAD_VALUE);
    if (chosen_pool == pool)
        chosen_pool = NULL;
    ct_runtime_remove_handle(&pools, pool);
    free(pool);
    return CT_SIM_FINE;
}

ct_runtime_pool *ct_runtime_default_pool(void)
{
    if (!default_pool)
        default_pool = ct_runtime_new_pool();
    return default_pool;
}

ct_runtime_pool *ct_runtime_current_pool(void)
{
    return chosen_pool ? chosen_pool : ct_runtime_default_pool();
}

ct_sim_status ct_runtime_choose_pool(ct_runtime_pool *pool)
{
    REQUIRE(pool, CT_SIM_BAD_VALUE);
    chosen_pool = pool;
    return CT_SIM_FINE;
}
