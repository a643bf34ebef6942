#include "sim/runtime/functions.h"

#include "sim/runtime/gpu.h"
#include "sim/runtime/status.h"

#include <string.h>

/* A multiprocessor's registers lie in four partitions, and a warp's all in one. */
enum { SHARED_GRANULE = 128, REGISTER_GRANULE = 256, PARTITIONS = 4 };

static size_t least(size_t first, size_t second)
{
    return first < second ? first : second;
}

static size_t warps_by_registers(const ct_runtime_function *function)
{
    const size_t registers = ct_runtime_resources_of(function)->registers;
    const size_t each = ct_sim_round_up(registers * CT_RUNTIME_WARP_THREADS, REGISTER_GRANULE);
    return each ? CT_RUNTIME_REGISTERS / PARTITIONS / each * PARTITIONS : 0;
}

unsigned ct_runtime_most_threads(const ct_runtime_function *function)
{
    const unsigned bound = ct_sim_facts_of(function->kernel)->most_threads;
    return (unsigned)least(least(bound ? bound : SIZE_MAX, CT_RUNTIME_BLOCK_THREADS),
                           warps_by_registers(function) * CT_RUNTIME_WARP_THREADS);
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
    const size_t barriers = ct_runtime_resources_of(function)->barriers;
    size_t blocks =
        least((size_t)gpu->resident_blocks, gpu->shared_bytes / SHARED_GRANULE / granules);
    if (gpu->barriers && barriers)
        blocks = least(blocks, (size_t)gpu->barriers / barriers);
    return (int)least(
        blocks, least((size_t)gpu->resident_threads / warp, warps_by_registers(function)) / warps);
}

ct_sim_status ct_runtime_ask_occupancy(const ct_runtime_function *function, unsigned threads,
                                       size_t dynamic_shared_bytes, int *blocks)
{
    /* ptxas takes up to minutes over a longer kernel, and CUB asks before each scan. */
    enum { MOST_STATEMENTS = 30000 };
    const ct_sim_kernel *kernel = function->kernel;
    if (kernel->code.items[kernel->code.count - 1].ordinal > MOST_STATEMENTS &&
        threads <= ct_sim_facts_of(kernel)->most_threads) {
        *blocks = dynamic_shared_bytes <= ct_runtime_dynamic_shared_limit(function);
        return CT_SIM_FINE;
    }
    TRY(ct_runtime_resources_of(function)->status);
    *blocks = ct_runtime_occupancy(function, threads, dynamic_shared_bytes);
    return CT_SIM_FINE;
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
