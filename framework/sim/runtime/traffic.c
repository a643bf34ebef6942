#include "sim/runtime/traffic.h"

#include "sim/device/device.h"
#include "sim/runtime/functions.h"
#include "sim/runtime/gpu.h"

static ct_kernel_resources resources_of(const ct_runtime_function *function,
                                        const ct_sim_launch *launch)
{
    const ct_runtime_resources *resources = ct_runtime_resources_of(function);
    if (resources->status)
        return (ct_kernel_resources){0};
    const unsigned threads = launch->block[0] * launch->block[1] * launch->block[2];
    /* The launch was taken, though the limit on its shared memory may have been another. */
    ct_runtime_function opted_in = *function;
    opted_in.dynamic_shared_limit = (int)launch->dynamic_shared_bytes;
    const double resident = ct_runtime_occupancy(&opted_in, threads, launch->dynamic_shared_bytes) *
                            (double)ct_sim_round_up(threads, CT_SIM_WARP);
    return (ct_kernel_resources){resources->registers, resources->spill_store_bytes,
                                 resources->spill_load_bytes,
                                 resident / ct_runtime_gpu()->resident_threads};
}

void ct_runtime_tally_resources(const ct_runtime_function *function, const ct_sim_launch *launch)
{
    ct_sim_tally *tallies = ct_sim_device_checks()->traffic.tallies;
    for (ct_sim_tally *tally = tallies; tally < tallies + CT_SIM_TALLY_COUNT; ++tally)
        if (tally->is_on && tally->wants_resources)
            ct_sim_tally_resources(tally, function->kernel, resources_of(function, launch));
}
