/* Sets up a launch, runs it, and clears up. */
#include "sim/machine/scheduler.h"

#include <assert.h>
#include <fenv.h>
#include <stdio.h>

enum { WORKSPACE_BYTES = 64 };

static bool place_arguments(ct_sim_machine *machine)
{
    const ct_sim_kernel *kernel = machine->grid.kernel;
    machine->arguments = ct_sim_allocate(CT_SIM_CONSTANT, kernel->argument_bytes);
    if (machine->grid.launch->is_cooperative)
        machine->workspace = ct_sim_allocate(CT_SIM_VARIABLE, WORKSPACE_BYTES);
    if (!machine->arguments || (machine->grid.launch->is_cooperative && !machine->workspace))
        return ct_sim_fail(machine->problem, CT_SIM_OUT_OF_MEMORY, "there is no room for a launch");
    strcpy(machine->arguments->extent.name, "the kernel's arguments");
    for (size_t index = 0; index < kernel->facts.parameter_count; ++index)
        memcpy(machine->arguments->storage + kernel->spans.items[index].offset,
               machine->grid.launch->arguments[index], kernel->spans.items[index].bytes);
    if (machine->workspace)
        memset(machine->workspace->storage, 0, WORKSPACE_BYTES);
    return true;
}

static void plan(ct_sim_grid *grid, const ct_sim_kernel *kernel, const ct_sim_launch *launch)
{
    grid->kernel = kernel;
    grid->launch = launch;
    grid->block_count = (uint64_t)launch->grid[0] * launch->grid[1] * launch->grid[2];
    grid->thread_count = launch->block[0] * launch->block[1] * launch->block[2];
    grid->warp_count = (grid->thread_count + CT_SIM_WARP - 1) / CT_SIM_WARP;
    grid->shared_bytes = kernel->shared.items[0].offset + kernel->shared.items[0].bytes +
                         launch->dynamic_shared_bytes;
    grid->cluster_size = 1;
    for (int axis = 0; axis < 3; ++axis)
        grid->cluster_size *= grid->cluster[axis] = launch->cluster[0] ? launch->cluster[axis] : 1;
    assert(grid->cluster_size <= CT_SIM_MOST_CLUSTER);
    assert(grid->warp_count && grid->warp_count <= CT_SIM_MOST_WARPS);
    ct_sim_find_targets(grid);
}

static void explain_full_heap(const ct_sim_machine *machine)
{
    ct_text text = {0};
    ct_text_printf(&text, "%s\n  Before that, malloc found the device's heap full",
                   machine->problem->text);
    ct_sim_quote_place(&text, machine->refused_malloc);
    ct_text_printf(&text, "\n  Test for NULL, or raise cudaLimitMallocHeapSize.");
    snprintf(machine->problem->text, sizeof machine->problem->text, "%s", text.data);
    ct_text_free(&text);
}

/* Threads take a while to start, so a launch gets them only once it has shown itself to be long. */
static void run(ct_sim_scheduler *self)
{
    enum { LEAST_INSTRUCTIONS = 1 << 21 };
    const ct_sim_machine *machine = &self->machine;
    const ct_sim_surroundings *host = machine->grid.launch->surroundings;
    uint64_t since = machine->counters.instructions, patience = LEAST_INSTRUCTIONS;
    while (self->turn < machine->grid.block_count && !machine->problem->status) {
        const uint64_t done = machine->counters.instructions - since;
        if (done < patience || !host || machine->setup.last_instruction) {
            ct_sim_run_blocks(self);
            continue;
        }
        ct_sim_speculate(self, host->count_threads());
        since = machine->counters.instructions;
        patience *= 4;
    }
}

bool ct_sim_execute(const ct_sim_kernel *kernel, const ct_sim_launch *launch,
                    const ct_sim_setup *setup, ct_sim_problem *problem)
{
    ct_sim_scheduler self = {.machine = {.grid.is_strict = setup->is_strict,
                                         .setup = *setup,
                                         .counters = *setup->counters,
                                         .problem = problem}};
    ct_sim_machine *machine = &self.machine;
    plan(&machine->grid, kernel, launch);
    if (place_arguments(machine)) {
        /* The host's rounding mode and its flush-to-zero are not the device's. */
        fenv_t hosts;
        fegetenv(&hosts);
        fesetenv(FE_DFL_ENV);
        ct_sim_open_scheduler(&self);
        run(&self);
        ct_sim_close_scheduler(&self);
        fesetenv(&hosts);
    }
    if (problem->status && machine->refused_malloc)
        explain_full_heap(machine);
    if (machine->arguments)
        ct_sim_free(machine->arguments);
    if (machine->workspace)
        ct_sim_free(machine->workspace);
    free(machine->grid.targets.items);
    *setup->counters = machine->counters;
    return !problem->status;
}
