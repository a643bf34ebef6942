#include "sim/runtime/functions.h"

#include "sim/runtime/gpu.h"
#include "sim/runtime/status.h"

#include <string.h>

enum { SHARED_GRANULE = 128 };

static size_t least(size_t first, size_t second)
{
    return first < second ? first : second;
}

unsigned ct_runtime_most_threads(const ct_runtime_function *function)
{
    const unsigned bound = ct_sim_facts_of(function->kernel)->most_threads;
    const unsigned limit = CT_RUNTIME_BLOCK_THREADS;
    return bound && bound < limit ? bound : limit;
}

static size_t beside_static(const ct_runtime_function *function, size_t bytes)
{
    return bytes - least(bytes, ct_sim_facts_of(function->kernel)->static_shared_bytes);
}

size_t ct_runtime_dynamic_shared_limit(const ct_runtime_function *function)
{
    if (function->dynamic_shared_limit >= 0)
        return (size_t)function->dynamic_shared_limit;
    return beside_static(function, CT_RUNTIME_BLOCK_SHARED_BYTES);
}

size_t ct_runtime_dynamic_shared_room(const ct_runtime_function *function)
{
    return beside_static(function,
                         ct_runtime_gpu()->shared_bytes - CT_RUNTIME_RESERVED_SHARED_BYTES);
}

int ct_runtime_occupancy(const ct_runtime_function *function, unsigned threads,
                         size_t dynamic_shared_bytes)
{
    assert(threads > 0);
    const ct_runtime_gpu_facts *gpu = ct_runtime_gpu();
    /* As on a GPU, this does not heed __launch_bounds__. */
    if (threads > CT_RUNTIME_BLOCK_THREADS ||
        dynamic_shared_bytes > ct_runtime_dynamic_shared_limit(function))
        return 0;
    const size_t warp = CT_RUNTIME_WARP_THREADS, warps = (threads + warp - 1) / warp;
    const size_t shared = ct_sim_facts_of(function->kernel)->static_shared_bytes +
                          dynamic_shared_bytes + CT_RUNTIME_RESERVED_SHARED_BYTES;
    const size_t granules = (shared + SHARED_GRANULE - 1) / SHARED_GRANULE;
    return (int)least(least((size_t)gpu->resident_threads / warp / warps,
                            gpu->shared_bytes / SHARED_GRANULE / granules),
                      (size_t)gpu->resident_blocks);
}

ct_sim_status ct_runtime_shared_to_spare(const ct_runtime_function *function, int blocks,
                                         int threads, size_t *bytes)
{
    REQUIRE(blocks > 0 && threads > 0 &&
                blocks <= ct_runtime_occupancy(function, (unsigned)threads, 0),
            CT_SIM_BAD_VALUE);
    const size_t share =
        ct_runtime_gpu()->shared_bytes / (size_t)blocks / SHARED_GRANULE * SHARED_GRANULE;
    /* As on a GPU, this forgets what the system reserves. */
    *bytes = least(beside_static(function, share), ct_runtime_dynamic_shared_limit(function));
    return CT_SIM_FINE;
}

ct_sim_status ct_runtime_set_shared_limit(ct_runtime_function *function, int bytes)
{
    REQUIRE(bytes >= 0 && (size_t)bytes <= ct_runtime_dynamic_shared_room(function),
            CT_SIM_BAD_VALUE);
    ct_runtime_state.is_reconfigured |= (size_t)bytes != ct_runtime_dynamic_shared_limit(function);
    function->dynamic_shared_limit = bytes;
    return CT_SIM_FINE;
}

ct_sim_status ct_runtime_set_carveout(ct_runtime_function *function, int carveout)
{
    REQUIRE(carveout >= -1 && carveout <= 100, CT_SIM_BAD_VALUE);
    function->carveout = carveout;
    return CT_SIM_FINE;
}

static size_t padded(size_t bytes)
{
    return (bytes + sizeof(max_align_t) - 1) / sizeof(max_align_t) * sizeof(max_align_t);
}

void **ct_runtime_copy_arguments(const ct_runtime_function *function, void *const *arguments)
{
    const ct_sim_kernel_facts *facts = ct_sim_facts_of(function->kernel);
    const size_t table = padded(facts->parameter_count * sizeof(void *));
    size_t bytes = table;
    for (size_t index = 0; index < facts->parameter_count; ++index)
        bytes += padded(facts->parameter_sizes[index]);
    void **copy = ct_runtime_new(bytes);
    char *place = (char *)copy + table;
    for (size_t index = 0; index < facts->parameter_count; ++index) {
        /* NOLINTNEXTLINE(*NullDereference): only a kernel with no parameters gets NULL. */
        copy[index] = memcpy(place, arguments[index], facts->parameter_sizes[index]);
        place += padded(facts->parameter_sizes[index]);
    }
    return copy;
}
