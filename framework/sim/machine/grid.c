/* Runs a launch in rounds, in which each warp of each running block has a turn.
 *
 * Blocks start in order, as on a GPU, and only a few run at once so that they stay in the cache.
 * More start if those that are running seem to wait for them. */
#include "sim/machine/access_cache.h"
#include "support/hash.h"

#include <assert.h>
#include <fenv.h>
#include <inttypes.h>
#include <stdio.h>

enum {
    /* The seeded schedule starts more, as a block may look back over a warp's worth of others. */
    FIRST_RESIDENT = 8,
    SEEDED_RESIDENT = 96,
    /* In stale rounds. */
    SPIN_PATIENCE = 16,
    LOOP_PATIENCE = 256,
    SUSPICION = 64,
    NOTE_INTERVAL = 256,
    /* In quiet rounds: how often the state is compared. */
    SAMPLE_INTERVAL = 16,
    /* A spin that branches on its count of tries may yet end. It is given up after as many as a GPU
     * makes in a minute. */
    MOST_QUIET_TURNS = 1 << 27,
    WORKSPACE_BYTES = 64
};

typedef struct {
    ct_sim_machine machine;
    /* The running ones come first. */
    CT_SIM_LIST(ct_sim_block_slot *) slots;
    size_t running_count, resident_limit;
    /* A GPU would hold no more. */
    bool is_full;
    uint64_t next_block, draw_count;
    /* Since memory last changed: rounds, warps' turns, and a state that may come again. */
    uint64_t quiet_rounds, quiet_turns, remembered;
    /* NULL until the kernel seems stuck. */
    bool *steering_rows;
    /* How often it has waited for the host since then, and whether that was the last chance. */
    unsigned host_waits;
    bool is_host_done;
} scheduler;

/* Blocks start a cluster at a time. Gives the number of the one whose turn this is. */
static uint64_t block_in_turn(const ct_sim_grid *grid, uint64_t turn)
{
    uint64_t cluster = turn / grid->cluster_size, rank = turn % grid->cluster_size, number = 0,
             stride = 1;
    for (int axis = 0; axis < 3; stride *= grid->launch->grid[axis++]) {
        const uint32_t size = grid->cluster[axis], count = grid->launch->grid[axis] / size;
        number += (cluster % count * size + rank % size) * stride;
        cluster /= count;
        rank /= size;
    }
    return number;
}

static void admit_cluster(scheduler *self)
{
    const ct_sim_grid *grid = &self->machine.grid;
    while (self->slots.count < self->running_count + grid->cluster_size) {
        ct_sim_block_slot *slot = ct_sim_make_slot(&self->machine, (uint32_t)self->slots.count);
        *CT_SIM_ADD(self->slots) = slot;
    }
    ct_sim_block_slot **cluster = &self->slots.items[self->running_count];
    for (uint32_t rank = 0; rank < grid->cluster_size; ++rank, ++self->next_block) {
        for (uint32_t other = 0; other < grid->cluster_size; ++other)
            cluster[rank]->cluster[other] = cluster[other];
        cluster[rank]->block.rank = rank;
        cluster[rank]->block.leader = &cluster[0]->block;
        ct_sim_start_block(&self->machine, cluster[rank],
                           grid->cluster_size > 1 ? block_in_turn(grid, self->next_block)
                                                  : self->next_block);
    }
    self->running_count += grid->cluster_size;
}

static void admit_blocks(scheduler *self)
{
    while (self->running_count < self->resident_limit &&
           self->next_block < self->machine.grid.block_count)
        admit_cluster(self);
}

/* The schedule's order for some things, as a first one and a step. */
typedef struct {
    size_t next, step;
} order;

static order order_for(scheduler *self, size_t count)
{
    const ct_sim_launch *launch = self->machine.grid.launch;
    if (launch->schedule == CT_SCHEDULE_FORWARD)
        return (order){0, 1};
    if (launch->schedule == CT_SCHEDULE_REVERSE)
        return (order){count - 1, count - 1};
    /* No prime this large divides the count, so such steps meet each thing once. */
    static const size_t primes[] = {1000003, 1000033, 1000037, 1000039,
                                    1000081, 1000099, 1000117, 1};
    const uint64_t draw = ct_hash(launch->seed, self->draw_count++);
    self->machine.is_descending = draw >> 63;
    return (order){(uint32_t)draw % count, primes[draw >> 32 & 7] % count};
}

static size_t take_next(order *turns, size_t count)
{
    const size_t taken = turns->next;
    turns->next += turns->step;
    turns->next -= turns->next >= count ? count : 0;
    return taken;
}

static bool can_run(const ct_sim_warp *warp)
{
    for (uint32_t index = 0; index < warp->group_count; ++index)
        if (warp->groups[index].state <= CT_SIM_RESTING)
            return true;
    return false;
}

static void run_block(scheduler *self, ct_sim_block_slot *slot)
{
    ct_sim_machine *machine = &self->machine;
    const size_t count = machine->grid.warp_count;
    order turns = order_for(self, count);
    bool has_run = false;
    for (size_t turn = 0; turn < count && !machine->problem->status; ++turn) {
        ct_sim_warp *warp = &slot->warps[take_next(&turns, count)];
        if (can_run(warp)) {
            ct_sim_run_warp(warp);
            has_run = true;
            self->quiet_turns += 1;
        }
    }
    if (!has_run && slot->live_warp_count)
        ct_sim_report_stuck(machine, &slot, 1, "the threads of a block wait for each other");
}

static bool is_cluster_live(const ct_sim_block_slot *slot)
{
    for (uint32_t rank = 0; rank < slot->block.grid->cluster_size; ++rank)
        if (slot->cluster[rank]->live_warp_count)
            return true;
    return false;
}

static void retire_blocks(scheduler *self)
{
    size_t kept = 0;
    for (size_t index = 0; index < self->running_count; ++index) {
        ct_sim_block_slot *slot = self->slots.items[index];
        if (is_cluster_live(slot)) {
            self->slots.items[index] = self->slots.items[kept];
            self->slots.items[kept++] = slot;
        } else {
            if (slot->async)
                ct_sim_end_async(&self->machine, slot);
            CT_SIM_ANNOUNCE(&self->machine, end_block, &slot->block);
        }
    }
    self->running_count = kept;
}

static void note_line(const scheduler *self)
{
    const ct_sim_grid *grid = &self->machine.grid;
    for (uint32_t index = 0; grid->launch->note_line && index < grid->warp_count; ++index) {
        const ct_sim_warp *warp = &self->slots.items[0]->warps[index];
        if (!warp->group_count)
            continue;
        const ct_sim_place *place =
            ct_sim_users_place(grid->kernel->code.items[warp->groups[0].at].site.place);
        if (place->file)
            grid->launch->note_line(place->file, place->line);
        return;
    }
}

/* What a GPU would hold at once, or enough to show that it holds `wanted`. */
static size_t capacity_for(const scheduler *self, size_t wanted)
{
    const ct_sim_surroundings *gpu = self->machine.grid.launch->surroundings;
    if (wanted > self->machine.grid.block_count)
        wanted = self->machine.grid.block_count;
    if (!gpu || wanted <= gpu->multiprocessors)
        return wanted;
    const size_t most = gpu->ask_limits(gpu).resident_blocks;
    return most < gpu->multiprocessors ? gpu->multiprocessors : most < wanted ? most : wanted;
}

static void give_up(scheduler *self, const char *why)
{
    ct_sim_machine *machine = &self->machine;
    ct_text text = {0};
    if (self->next_block < machine->grid.block_count)
        ct_text_printf(
            &text,
            "it loops, and a GPU has no room for more of its blocks: it holds %zu of %" PRIu64
            ". If they "
            "wait for each other, size the grid by the kernel's occupancy, and launch it as "
            "cooperative",
            self->running_count, machine->grid.block_count);
    ct_sim_report_stuck(machine, self->slots.items, self->running_count,
                        text.data ? text.data : why);
    ct_text_free(&text);
}

/* The host may write just before its last thread ends, so the kernel looks once more after that. */
static void await_host(scheduler *self)
{
    const ct_sim_surroundings *host = self->machine.grid.launch->surroundings;
    if (!host || !ct_sim_polls_host(&self->machine))
        give_up(self, "it loops, and nothing changes");
    else if (self->is_host_done)
        give_up(self, "it loops, and nothing changes. If the host is to end that, it must write "
                      "before it waits for the kernel, or from another thread");
    else
        self->is_host_done = !host->await_host(self->host_waits++);
    self->quiet_rounds = self->quiet_turns = 0;
}

/* With no change to memory, a state that comes again will come for ever. Each sample is compared
 * with the one at the last power of two. */
static void look_for_cycle(scheduler *self)
{
    ct_sim_machine *machine = &self->machine;
    if (++self->quiet_rounds % SAMPLE_INTERVAL)
        return;
    if (!self->steering_rows)
        self->steering_rows = ct_sim_find_steering_rows(machine->kernel);
    uint64_t state = 0;
    for (size_t index = 0; index < self->running_count; ++index)
        state += ct_sim_hash_slot(machine, self->slots.items[index], self->steering_rows);
    if ((self->quiet_rounds > SAMPLE_INTERVAL && state == self->remembered) ||
        (!machine->has_used_whole_turn && self->quiet_turns > MOST_QUIET_TURNS))
        await_host(self);
    else if (!(self->quiet_rounds & (self->quiet_rounds - 1)))
        self->remembered = state;
}

static void forget_quiet(scheduler *self)
{
    self->quiet_rounds = self->quiet_turns = self->host_waits = 0;
    self->is_host_done = false;
}

/* False once no more blocks can start. */
static bool widen(scheduler *self)
{
    const ct_sim_machine *machine = &self->machine;
    if (self->next_block == machine->grid.block_count || self->is_full)
        return false;
    if (machine->stale_rounds % (machine->has_spun ? SPIN_PATIENCE : LOOP_PATIENCE) == 0) {
        const size_t wider = capacity_for(self, 2 * self->resident_limit);
        self->is_full = wider == self->resident_limit;
        self->resident_limit = wider;
    }
    return true;
}

static void judge_round(scheduler *self)
{
    ct_sim_machine *machine = &self->machine;
    const uint64_t last = machine->setup.last_instruction;
    if (last && machine->counters.instructions > last)
        ct_sim_report_stuck(machine, self->slots.items, self->running_count,
                            "it has run many times as long as it should");
    if (machine->has_exited) {
        machine->stale_rounds = 0;
    } else if (machine->has_spun || machine->has_used_whole_turn) {
        machine->stale_rounds += 1;
        const bool can_widen = widen(self);
        const ct_sim_surroundings *host = machine->grid.launch->surroundings;
        if (machine->stale_rounds % NOTE_INTERVAL == 0)
            note_line(self);
        if (machine->stale_rounds % NOTE_INTERVAL == 0 && host)
            host->linger();
        if (machine->is_suspicious && !machine->has_changed && !can_widen)
            look_for_cycle(self);
        else
            forget_quiet(self);
        machine->has_changed = false;
    }
    machine->is_suspicious = machine->stale_rounds >= SUSPICION;
    machine->has_spun = machine->has_used_whole_turn = machine->has_exited = false;
}

static void run_rounds(scheduler *self)
{
    const ct_sim_problem *problem = self->machine.problem;
    for (admit_blocks(self); self->running_count && !problem->status; admit_blocks(self)) {
        order turns = order_for(self, self->running_count);
        for (size_t turn = 0; turn < self->running_count && !problem->status; ++turn)
            run_block(self, self->slots.items[take_next(&turns, self->running_count)]);
        if (problem->status)
            return;
        retire_blocks(self);
        judge_round(self);
    }
}

static bool place_arguments(ct_sim_machine *machine)
{
    const ct_sim_kernel *kernel = machine->kernel;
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

static void plan(scheduler *self, const ct_sim_kernel *kernel, const ct_sim_launch *launch)
{
    /* As a float: very large and negative, very large, and NaN. */
    static const uint8_t poisons[] = {0xf5, 0x75, 0xff};
    ct_sim_machine *machine = &self->machine;
    ct_sim_grid *grid = &machine->grid;
    grid->kernel = machine->kernel = kernel;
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
    grid->is_strict = machine->setup.is_strict;
    ct_sim_find_targets(grid);
    machine->poison = poisons[launch->seed % sizeof poisons];
    machine->is_descending = launch->schedule == CT_SCHEDULE_REVERSE;
    machine->access_caches =
        ct_sim_zeros(kernel->access_cache_count * sizeof *machine->access_caches);
    assert(grid->warp_count && grid->warp_count <= CT_SIM_MOST_WARPS);
    /* The runtime takes a cooperative launch only if all of its blocks fit. */
    const size_t sure = launch->surroundings ? launch->surroundings->multiprocessors : SIZE_MAX;
    self->resident_limit = launch->is_cooperative                    ? grid->block_count
                           : launch->schedule == CT_SCHEDULE_FORWARD ? 1
                           : launch->schedule == CT_SCHEDULE_REVERSE ? FIRST_RESIDENT
                           : sure < SEEDED_RESIDENT                  ? sure
                                                                     : SEEDED_RESIDENT;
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

bool ct_sim_execute(const ct_sim_kernel *kernel, const ct_sim_launch *launch,
                    const ct_sim_setup *setup, ct_sim_problem *problem)
{
    scheduler self = {
        .machine = {.setup = *setup, .counters = *setup->counters, .problem = problem}};
    ct_sim_machine *machine = &self.machine;
    plan(&self, kernel, launch);
    if (place_arguments(machine)) {
        /* The host's rounding mode and its flush-to-zero are not the device's. */
        fenv_t hosts;
        fegetenv(&hosts);
        fesetenv(FE_DFL_ENV);
        ct_sim_prepare_presets(machine);
        CT_SIM_ANNOUNCE(machine, begin_launch, &machine->grid);
        run_rounds(&self);
        CT_SIM_ANNOUNCE(machine, end_launch, &machine->grid);
        fesetenv(&hosts);
    }
    if (problem->status && machine->refused_malloc)
        explain_full_heap(machine);
    for (size_t index = 0; index < self.slots.count; ++index) {
        if (self.slots.items[index]->async)
            ct_sim_end_async(machine, self.slots.items[index]);
        ct_sim_free_slot(machine, self.slots.items[index]);
    }
    if (machine->arguments)
        ct_sim_free(machine->arguments);
    if (machine->workspace)
        ct_sim_free(machine->workspace);
    free(machine->grid.targets.items);
    free(self.slots.items);
    free(self.steering_rows);
    free(machine->presets);
    free(machine->access_caches);
    free(machine->block_index_rows.items);
    *setup->counters = machine->counters;
    return !problem->status;
}
