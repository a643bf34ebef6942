/* Which thread of a block runs next.
 *
 * The forward and reverse schedules are strict priorities: the first or last thread that can run
 * does, for as long as it can. Two accesses with no synchronisation between them therefore happen
 * in one order under one schedule and in the other order under the other. */
#include "backends/host/grid.h"

#include <fenv.h>
#include <stdio.h>

ct_grid_state ct_host;
ct_place_ ct_host_place_;

/* A thread lets others run after 4 polls that change nothing, or 1,024 that do. Doing so at once
 * would put its later accesses behind those of other threads under both priorities. */
enum { POLL_BUDGET = 1024, IDLE_POLL_COST = 256 };

/* A loop of barriers or votes alone may be waiting on a volatile load, so it lets other blocks run
 * now and then. */
enum { SYNCS_BEFORE_GIVING_WAY = 1024 };

static bool is_seeded(void)
{
    return ct_host.request.schedule == CT_SCHEDULE_SEEDED;
}

/* Removes from a set the member that the schedule runs first. */
static inline unsigned take_first(uint32_t *set)
{
    unsigned member;
    if (ct_host.request.schedule == CT_SCHEDULE_FORWARD) {
        member = (unsigned)__builtin_ctz(*set);
    } else {
        member = 31 - (unsigned)__builtin_clz(*set);
        if (is_seeded()) {
            unsigned start = (unsigned)((uint64_t)ct_host_draw() * (member + 1) >> 32);
            member = start + (unsigned)__builtin_ctz(*set >> start);
        }
    }
    *set &= ~(UINT32_C(1) << member);
    return member;
}

void ct_host_start_threads(ct_host_block *block)
{
    ct_dim3 size = ct_host_place_.block_size_, index = {0, 0, 0};
    for (unsigned number = 0; number < ct_host.block_threads; ++number) {
        ct_thread *thread = &block->threads[number];
        thread->fiber = NULL;
        thread->index = index;
        thread->number = number;
        thread->sync_count = thread->poll_cost = 0;
        if (++index.x == size.x) {
            index.x = 0;
            if (++index.y == size.y) {
                index.y = 0;
                ++index.z;
            }
        }
    }
    for (unsigned first = 0; first < ct_host.block_threads; first += CT_WARP_SIZE) {
        unsigned count = ct_host.block_threads - first;
        uint32_t members = count < CT_WARP_SIZE ? (UINT32_C(1) << count) - 1 : UINT32_MAX;
        block->warps[first / CT_WARP_SIZE] =
            (ct_warp){.live = members, .yielded = members, .members = &block->threads[first]};
    }
    block->live_count = ct_host.block_threads;
    block->warp = NULL;
    block->ready_warps = 0;
    block->barrier.arrived = block->barrier.votes = 0;
    block->syncs_since_poll = block->turn_count = 0;
    block->poller = NULL;
    block->has_ticket = false;
}

/* Seeded turns start short, to interleave blocks, and grow, to keep long kernels quick. */
static void begin_turn(ct_host_block *block)
{
    for (unsigned i = 0; i < ct_host.block_warps; ++i) {
        ct_warp *warp = &block->warps[i];
        warp->ready |= warp->yielded;
        warp->yielded = 0;
        if (warp->ready || warp->gathering)
            block->ready_warps |= UINT32_C(1) << i;
    }
    block->warp = NULL;
    if (!block->ready_warps)
        ct_host_fail_stuck();
    if (block->turn_count < 12)
        ++block->turn_count;
    block->turn_left = is_seeded() ? 1 + ct_host_draw() % (4U << block->turn_count) : 0;
}

/* A warp of the running block that has a ready member, or NULL. */
static ct_warp *find_ready_warp(ct_host_block *block)
{
    if (is_seeded() && block->turn_left == 0)
        return NULL;
    if (!block->warp || !(block->warp->ready | block->warp->gathering)) {
        if (!block->ready_warps)
            return NULL;
        block->warp = &block->warps[take_first(&block->ready_warps)];
    }
    if (!block->warp->ready)
        ct_host_gather(block->warp);
    return block->warp;
}

static inline void choose_member(ct_warp *warp)
{
    ct_host.thread = &warp->members[take_first(&warp->ready)];
    ct_host_place_.thread_ = ct_host.thread->index;
}

/* Sets ct_host.thread to the next that is to run. False when the grid is done. */
static bool choose_thread(bool end_turn)
{
    ct_warp *warp = end_turn ? NULL : find_ready_warp(ct_host.block);
    if (!warp) {
        if (!ct_host_next_block())
            return false;
        begin_turn(ct_host.block);
        warp = find_ready_warp(ct_host.block);
    }
    choose_member(warp);
    return true;
}

/* What every fiber does. A thread that has not started takes over the stack of one that exits, so
 * a kernel without synchronisation never switches. */
static void run_threads(void)
{
    for (;;) {
        ct_host.enter(ct_host.request.arguments);
        ct_fiber *fiber = ct_host.thread->fiber;
        ct_host_warp()->live &= ~ct_member_bit(ct_host.thread);
        --ct_host.block->live_count;
        ct_host_note_progress();
        ct_host_stop_waiting_for_thread();
        if (!choose_thread(false))
            ct_fiber_retire(NULL);
        else if (ct_host.thread->fiber)
            ct_fiber_retire(ct_host.thread->fiber);
        else
            ct_host.thread->fiber = fiber;
    }
}

static const char no_stack[] = "no memory for the stack of another thread";

static inline void switch_to_chosen(void)
{
    ct_thread *thread = ct_host.thread;
    if (!thread->fiber)
        thread->fiber = ct_fiber_take(run_threads);
    if (!thread->fiber)
        ct_host_fail(thread, no_stack);
    ct_fiber_switch(thread->fiber);
}

void ct_host_suspend(void)
{
    /* Most switches stay in the warp. */
    ct_warp *warp = ct_host.block->warp;
    if (warp && warp->ready)
        choose_member(warp);
    else
        choose_thread(false);
    switch_to_chosen();
}

ct_error_ ct_host_run_grid(const ct_launch_request *request, void (*enter)(void **),
                           size_t shared_limit, ct_fault *fault)
{
    ct_fiber *first = ct_fiber_take(run_threads);
    if (!first) {
        snprintf(fault->text, sizeof fault->text, no_stack);
        return CT_LAUNCH_FAILURE_;
    }
    ct_dim3 size = request->config.block;
    unsigned threads = size.x * size.y * size.z;
    ct_host = (ct_grid_state){.request = *request,
                              .enter = enter,
                              .fault = fault,
                              .shared_limit = shared_limit,
                              .block_threads = threads,
                              .block_warps = (threads + CT_WARP_SIZE - 1) / CT_WARP_SIZE,
                              .lowest_polled = UINTPTR_MAX};
    ct_host_place_ = (ct_place_){.block_size_ = size, .grid_size_ = request->config.grid};
    ct_host_begin_limits();
    ct_host_begin_shared();
    ct_host_begin_blocks();
    choose_thread(true);
    ct_host.thread->fiber = first;
    ct_host_catch_signals();
    /* A GPU does not inherit the test's rounding mode, or -ffast-math's flushing to zero. */
    fenv_t environment;
    fegetenv(&environment);
    fesetenv(FE_DFL_ENV);
    ct_fiber_switch(first);
    fesetenv(&environment);
    ct_host_restore_signals();
    ct_host_end_shared();
    if (ct_host.error)
        ct_fiber_free_all();
    return ct_host.error;
}

/* Under a seeded schedule, half of the time, lets any warp of the block run next. */
static bool reshuffle_warps(ct_host_block *block, const ct_warp *warp)
{
    if (!is_seeded() || ct_host_draw() % 2)
        return false;
    block->ready_warps |= UINT32_C(1) << (warp - block->warps);
    block->warp = NULL;
    return true;
}

static void shorten_turn(ct_host_block *block)
{
    if (block->turn_left)
        --block->turn_left;
}

static bool has_synced_for_long(ct_host_block *block)
{
    if (++block->syncs_since_poll % SYNCS_BEFORE_GIVING_WAY)
        return false;
    ct_host_note_progress();
    return true;
}

void ct_host_release_members(ct_warp *warp, uint32_t members)
{
    if (has_synced_for_long(ct_host.block)) {
        warp->yielded |= members;
        return;
    }
    warp->ready |= members;
    reshuffle_warps(ct_host.block, warp);
}

void ct_host_release_block(void)
{
    ct_host_block *block = ct_host.block;
    bool gives_way = has_synced_for_long(block);
    for (unsigned i = 0; i < ct_host.block_warps; ++i) {
        ct_warp *warp = &block->warps[i];
        *(gives_way ? &warp->yielded : &warp->ready) = warp->live;
        if (warp->ready)
            block->ready_warps |= UINT32_C(1) << i;
    }
    block->warp = NULL;
    shorten_turn(block);
}

/* A loop that keeps reaching further through memory is a search, not a wait. */
static void note_polled(uintptr_t address)
{
    if (address < ct_host.lowest_polled) {
        ct_host.lowest_polled = address;
        ct_host_note_progress();
    }
    if (address > ct_host.highest_polled) {
        ct_host.highest_polled = address;
        ct_host_note_progress();
    }
}

void ct_host_poll_(ct_kernel_site_ site, const volatile void *address)
{
    ct_host_block *block = ct_host.block;
    ct_warp *warp = ct_host_warp();
    ct_thread *thread = ct_host.thread;
    block->poller = thread;
    block->polled_at = site;
    block->syncs_since_poll = 0;
    ++ct_host.idle_polls;
    if (address)
        note_polled((uintptr_t)address);
    shorten_turn(block);
    if (thread->poll_cost >= POLL_BUDGET) {
        thread->poll_cost = 0;
        warp->yielded |= ct_member_bit(thread);
        ct_host_suspend();
    } else if (reshuffle_warps(block, warp)) {
        warp->ready |= ct_member_bit(thread);
        ct_host_suspend();
    }
    thread->poll_cost += IDLE_POLL_COST;
}

void ct_host_changed_(const volatile void *address, bool counts)
{
    ct_host.thread->poll_cost -= IDLE_POLL_COST - 1;
    ct_host_note_progress();
    if (!counts || ct_host.block->has_ticket || ct_host.request.schedule == CT_SCHEDULE_FORWARD ||
        ct_host_is_shared_(address))
        return;
    /* Blocks that number themselves by ticket would run in that order whichever started first.
     * So all take their tickets before any goes on, and the last to take one is the youngest. */
    ct_host.block->has_ticket = true;
    ct_host_warp()->ready |= ct_member_bit(ct_host.thread);
    ct_host_requeue_block();
    choose_thread(true);
    switch_to_chosen();
}
