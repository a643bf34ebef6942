/* A quick way through the plain and volatile accesses to a block's shared memory.
 *
 * Between two whole barriers, most bytes are only read, or are used by one warp; and between two
 * __syncwarps, those are only read, or are used by one thread. The filter checks just that, and
 * holds the accesses back. Only if it fails does the detector get them, and then it has the rest up
 * to the next barrier too. */
#include "sim/checks/races/detector.h"
#include "sim/machine/rows.h"

/* A cell has, from the low bits up: the lane and the warp that have used it, or many of them;
 * whether it has been written in the warp's epoch, and since the barrier; and that epoch. */
enum {
    MANY_LANES = CT_SIM_WARP,
    LANE_BITS = 2 * MANY_LANES - 1,
    WARP_SHIFT = 6,
    MANY_WARPS = CT_SIM_MOST_WARPS << WARP_SHIFT,
    WARP_BITS = LANE_BITS << WARP_SHIFT,
    JUST_WRITTEN = 1 << 12,
    WRITTEN = 1 << 13,
    EPOCH = 1 << 14
};

/* A phase that goes on past either of these is left to the detector. */
enum { MOST_HELD = 1 << 13, MOST_EPOCHS = 1 << 12 };

typedef struct {
    const ct_sim_instruction *instruction;
    uint64_t first;
    uint32_t threads, followers, time, sync_time;
    uint8_t warp, bytes, stride;
    bool is_write, is_scattered;
    uint32_t offsets[CT_SIM_WARP];
} held_access;

struct ct_sim_filter {
    /* One for as many bytes as the kernel's narrowest access has. */
    uint32_t *cells;
    size_t cell_count;
    /* Cells before the first epoch are void. Each __syncwarp starts a new one for its warp. */
    uint32_t first_epoch, last_epoch, barrier_time;
    struct {
        uint32_t epoch, sync_time;
    } warps[CT_SIM_MOST_WARPS];
    bool has_failed;
    CT_SIM_LIST(held_access) held;
};

/* What an access does to cells, and what it has found. */
typedef struct {
    /* `own` is a cell that only this access has used, but for the lane. */
    uint32_t first_epoch, own, conflicts, changes;
} marking;

CT_SIM_INLINE void mark(marking *self, uint32_t *cell, uint32_t lane)
{
    const uint32_t own = self->own | lane, old = *cell < self->first_epoch ? own : *cell;
    const uint32_t differences = old ^ own, both = old | own;
    const bool is_other_warp = differences & WARP_BITS, is_synced = differences >= EPOCH,
               is_other_lane = differences & LANE_BITS;
    const uint32_t new = is_other_warp   ? self->first_epoch | MANY_WARPS
                         : is_synced     ? own | (old & WRITTEN)
                         : is_other_lane ? (both & ~(uint32_t)LANE_BITS) | MANY_LANES
                                         : both;
    self->conflicts |= both & (is_other_warp                ? WRITTEN
                               : is_other_lane & !is_synced ? JUST_WRITTEN
                                                            : 0);
    /* A read does not repeat a write: a store of the same value races only with the read. */
    self->changes |= (*cell ^ new) | (old & ~own & JUST_WRITTEN);
    *cell = new;
}

/* Each thread has 2^`spread` cells, and a cell 2^`width` bytes. */
CT_SIM_INLINE void mark_threads(marking *self, uint32_t *restrict cells,
                                const ct_sim_access *access, unsigned width, unsigned spread)
{
    const uint32_t threads = access->step.threads;
    if (!access->offsets && access->stride && threads == CT_SIM_ALL_THREADS) {
        cells += access->first >> width;
        for (uint32_t index = 0; index < (uint32_t)CT_SIM_WARP << spread; ++index)
            mark(self, cells + index, index >> spread);
        return;
    }
    /* Of threads at one address, two are as good as all. */
    const uint32_t others = threads & (threads - 1);
    const bool is_one_place = !access->offsets && !access->stride;
    for (uint32_t rest = is_one_place ? threads ^ (others & (others - 1)) : threads; rest;) {
        const unsigned lane = ct_sim_next_thread(&rest);
        uint32_t *own = cells + (ct_sim_offset_of(access, lane) >> width);
        for (uint32_t index = 0; index < 1U << spread; ++index)
            mark(self, own + index, lane);
    }
}

CT_SIM_VECTORISED static marking mark_access(const struct ct_sim_filter *filter,
                                             const ct_sim_access *access, unsigned width)
{
    const uint32_t warp = access->step.warp;
    marking self = {.first_epoch = filter->first_epoch,
                    .own = filter->warps[warp].epoch | warp << WARP_SHIFT |
                           (access->kind == CT_SIM_WRITE ? WRITTEN | JUST_WRITTEN : 0)};
    const unsigned spread = (unsigned)__builtin_ctz(access->bytes) - width;
    if (spread)
        mark_threads(&self, filter->cells, access, width, spread);
    else
        mark_threads(&self, filter->cells, access, width, 0);
    return self;
}

CT_SIM_VECTORISED static void hold(struct ct_sim_filter *filter, const ct_sim_block_order *order,
                                   const ct_sim_access *access)
{
    held_access *held = filter->held.count < filter->held.capacity
                            ? &filter->held.items[filter->held.count++]
                            : CT_SIM_ADD(filter->held);
    held->instruction = access->step.instruction;
    held->first = access->first;
    held->threads = access->step.threads;
    held->followers = access->followers;
    held->time = order->now;
    held->sync_time = order->warps[access->step.warp].sync_time;
    held->warp = (uint8_t)access->step.warp;
    held->bytes = (uint8_t)access->bytes;
    held->stride = (uint8_t)access->stride;
    held->is_write = access->kind == CT_SIM_WRITE;
    held->is_scattered = access->offsets;
    for (int lane = 0; held->is_scattered && lane < CT_SIM_WARP; ++lane)
        held->offsets[lane] = (uint32_t)access->offsets[lane];
}

/* None of them conflicts with another, so they are only recorded, each at its own time. */
static void release_held(struct ct_sim_races *races, ct_sim_block_order *order,
                         const ct_sim_block *block)
{
    struct ct_sim_filter *filter = order->filter;
    const uint32_t now = order->now;
    for (size_t index = 0; index < filter->held.count; ++index) {
        const held_access *held = &filter->held.items[index];
        uint64_t offsets[CT_SIM_WARP];
        for (int lane = 0; held->is_scattered && lane < CT_SIM_WARP; ++lane)
            offsets[lane] = held->offsets[lane];
        const ct_sim_access access = {
            .step = {block, NULL, held->warp, held->threads, held->instruction},
            .kind = held->is_write ? CT_SIM_WRITE : CT_SIM_READ,
            .space = CT_SIM_SHARED,
            .bytes = held->bytes,
            .first = held->first,
            .stride = held->stride,
            .offsets = held->is_scattered ? offsets : NULL,
            .followers = held->followers};
        ct_sim_visit visit = ct_sim_visit_for(races, &access);
        visit.sync_time = held->sync_time;
        ct_sim_use_blocks_memory(&visit);
        order->now = held->time;
        ct_sim_visit_access(&visit);
    }
    order->now = now;
    filter->has_failed = true;
}

static void begin_phase(const struct ct_sim_races *races, ct_sim_block_order *order,
                        const ct_sim_grid *grid)
{
    if (!order->filter) {
        order->filter = ct_sim_zeros(sizeof *order->filter);
        order->filter->cell_count =
            (grid->shared_bytes + CT_SIM_WIDEST_ACCESS) / races->traits.filtered_bytes;
        order->filter->cells = ct_sim_zeros(order->filter->cell_count * sizeof(uint32_t));
    }
    struct ct_sim_filter *filter = order->filter;
    if (filter->last_epoch > UINT32_MAX - (MOST_EPOCHS + 2) * EPOCH) {
        memset(filter->cells, 0, filter->cell_count * sizeof *filter->cells);
        filter->last_epoch = 0;
    }
    filter->first_epoch = filter->last_epoch += EPOCH;
    for (uint32_t warp = 0; warp < grid->warp_count; ++warp) {
        filter->warps[warp].epoch = filter->first_epoch;
        filter->warps[warp].sync_time = order->warps[warp].sync_time;
    }
    filter->barrier_time = order->barrier_time;
    filter->held.count = 0;
    /* A weak write may end a release sequence, which a later barrier does not make void. */
    filter->has_failed = order->shared && order->shared->releases;
}

/* Whether it can take the access. A volatile store could be part of a release pattern. */
static bool prepare_for(const ct_sim_traits *traits, const ct_sim_block_order *order,
                        const ct_sim_access *access)
{
    struct ct_sim_filter *filter = order->filter;
    const uint32_t warp = access->step.warp;
    if (filter->warps[warp].sync_time != order->warps[warp].sync_time) {
        filter->warps[warp].sync_time = order->warps[warp].sync_time;
        filter->warps[warp].epoch += EPOCH;
        if (filter->last_epoch < filter->warps[warp].epoch)
            filter->last_epoch = filter->warps[warp].epoch;
    }
    const unsigned classes =
        CT_SIM_WEAK_CLASSES |
        (traits->partial_reach > CT_SIM_SAME_WARP ? 0 : CT_SIM_VOLATILE_CLASSES);
    return ct_sim_is_in(ct_sim_class_of(access), classes) && filter->held.count < MOST_HELD &&
           filter->last_epoch - filter->first_epoch < MOST_EPOCHS * EPOCH;
}

bool ct_sim_filter_out(struct ct_sim_races *races, const ct_sim_access *access)
{
    const ct_sim_block *block = access->step.block;
    ct_sim_block_order *order = races->slots.items[block->slot];
    if (!order->filter || order->filter->barrier_time != order->barrier_time)
        begin_phase(races, order, block->grid);
    struct ct_sim_filter *filter = order->filter;
    if (filter->has_failed)
        return false;
    const marking found =
        prepare_for(&races->traits, order, access)
            ? mark_access(filter, access, (unsigned)__builtin_ctz(races->traits.filtered_bytes))
            : (marking){.conflicts = true};
    /* Where only barriers give order, whatever races with a weak repeat races with the first too.
     */
    if (found.conflicts)
        release_held(races, order, block);
    else if (found.changes || races->traits.partial_reach || races->traits.has_shared_volatile)
        hold(filter, order, access);
    return !found.conflicts;
}

void ct_sim_free_filter(struct ct_sim_filter *filter)
{
    if (!filter)
        return;
    free(filter->cells);
    free(filter->held.items);
    free(filter);
}
