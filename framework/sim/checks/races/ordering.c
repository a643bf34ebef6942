#include "sim/checks/races/ordering.h"

#include <stddef.h>

/* In knowledge, a block has a key for each thread, for each warp and for itself. */
enum { FIRST_WARP_KEY = 1024, BLOCK_KEY = FIRST_WARP_KEY + CT_SIM_MOST_WARPS, KEY_BITS = 11 };

ct_sim_block_order **ct_sim_block_orders;
static CT_SIM_LIST(ct_sim_block_order *) slots;

static uint64_t key_of(uint32_t block, uint32_t part)
{
    return (uint64_t)block << KEY_BITS | part;
}

void ct_sim_order_begin_block(const ct_sim_block *block)
{
    while (slots.count <= block->slot)
        *CT_SIM_ADD(slots) = ct_sim_zeros(sizeof(ct_sim_block_order));
    ct_sim_block_orders = slots.items;
    ct_sim_block_order *order = ct_sim_order_of(block);
    order->number = (uint32_t)block->number;
    order->warp_count = block->grid->warp_count;
    order->now = order->barrier_time = ct_sim_take_times(order->number);
    for (uint32_t warp = 0; warp < order->warp_count; ++warp) {
        const uint32_t left = block->grid->thread_count - warp * CT_SIM_WARP;
        order->warps[warp] =
            (ct_sim_warp_order){.threads = left < CT_SIM_WARP ? (1U << left) - 1 : UINT32_MAX};
    }
}

static void clear_view(ct_sim_view *view)
{
    ct_sim_forget(&view->known);
    ct_sim_forget(&view->glimpsed);
    for (int reach = 0; reach < CT_SIM_REACH_COUNT; ++reach) {
        ct_sim_forget(&view->seen[reach]);
        ct_sim_forget(&view->offered[reach]);
    }
    *view = (ct_sim_view){0};
}

static void clear_threads_views(ct_sim_block_order *order)
{
    for (uint32_t warp = 0; warp < order->warp_count; ++warp)
        while (order->warps[warp].viewers)
            clear_view(
                &order->details[warp].views[ct_sim_next_thread(&order->warps[warp].viewers)]);
}

void ct_sim_order_end_block(const ct_sim_block *block)
{
    ct_sim_block_order *order = ct_sim_order_of(block);
    /* The next block in the slot can inherit the records, which are all earlier than its own,
     * unless a copy that was never waited for may be among them. */
    if (order->has_copied) {
        ct_sim_free_shadow(order->shared);
        order->shared = NULL;
    }
    if (order->has_views) {
        clear_threads_views(order);
        clear_view(&order->view);
        for (int barrier = 0; barrier < CT_SIM_BARRIER_COUNT_IN_BLOCK; ++barrier)
            clear_view(&order->arrivals[barrier]);
    }
    order->has_views = order->has_copied = false;
}

void ct_sim_order_end_launch(void)
{
    while (slots.count) {
        ct_sim_block_order *order = slots.items[--slots.count];
        ct_sim_free_shadow(order->shared);
        free(order->details);
        free(order);
    }
    ct_sim_forget_everything();
}

void ct_sim_tick(ct_sim_block_order *order)
{
    if (++order->now % CT_SIM_TIMES_AT_ONCE == 0)
        order->now = ct_sim_take_times(order->number);
}

static ct_sim_warp_details *details_of(ct_sim_block_order *order, uint32_t warp)
{
    if (!order->details)
        order->details = ct_reallocate(NULL, order->warp_count * sizeof *order->details);
    return &order->details[warp];
}

/* NULL if the thread has no view of its own. */
static ct_sim_view *find_view(const ct_sim_block_order *order, uint32_t thread)
{
    const uint32_t warp = thread / CT_SIM_WARP, lane = thread % CT_SIM_WARP;
    return order->warps[warp].viewers >> lane & 1 ? &order->details[warp].views[lane] : NULL;
}

ct_sim_view *ct_sim_view_of(ct_sim_block_order *order, uint32_t thread)
{
    const uint32_t warp = thread / CT_SIM_WARP, lane = thread % CT_SIM_WARP;
    ct_sim_view *view = &details_of(order, warp)->views[lane];
    if (!(order->warps[warp].viewers >> lane & 1))
        *view = (ct_sim_view){0};
    order->warps[warp].viewers |= 1U << lane;
    order->has_views = true;
    return view;
}

static ct_sim_moment present(const ct_sim_block_order *order, uint32_t warp)
{
    return (ct_sim_moment){order->now, order->warps[warp].sync_time, order->barrier_time};
}

/* For some threads of a warp that share the moment. */
static void add_moment(ct_sim_knowledge **knowledge, const ct_sim_block_order *order, uint32_t warp,
                       uint32_t threads, ct_sim_moment moment)
{
    const ct_sim_warp_order *state = &order->warps[warp];
    const uint64_t first = key_of(order->number, warp * CT_SIM_WARP);
    /* A small tree is built first, so that a large one's path is copied only once. */
    ct_sim_knowledge *news = NULL;
    if (threads == state->threads) {
        moment.warp = moment.thread;
        threads = 0;
    }
    ct_sim_learn_time(&news, key_of(order->number, BLOCK_KEY), moment.block);
    if (moment.warp > moment.block)
        ct_sim_learn_time(&news, key_of(order->number, FIRST_WARP_KEY + warp), moment.warp);
    while (threads) {
        const unsigned lane = ct_sim_next_thread(&threads);
        ct_sim_learn_time(&news, first + lane, moment.thread);
        for (unsigned other = 0; state->has_met && other < CT_SIM_WARP; ++other) {
            const uint32_t met = order->details[warp].met[lane][other];
            ct_sim_learn_time(&news, first + other, met < moment.thread ? met : moment.thread);
        }
    }
    ct_sim_learn(knowledge, news);
    ct_sim_forget(&news);
}

void ct_sim_add_past(ct_sim_knowledge **knowledge, ct_sim_block_order *order, uint32_t thread)
{
    const uint32_t warp = thread / CT_SIM_WARP;
    const ct_sim_view *view = find_view(order, thread);
    ct_sim_learn(knowledge, order->view.known);
    ct_sim_learn(knowledge, view ? view->known : NULL);
    add_moment(knowledge, order, warp, 1U << thread % CT_SIM_WARP, present(order, warp));
}

/* Moves threads' fences into what they offer. That is put off until here, as most are never used.
 */
static void spell_out_fences(ct_sim_knowledge **offered, const ct_sim_block_order *order,
                             uint32_t warp, uint32_t threads, int reach)
{
    ct_sim_view *views = order->details[warp].views;
    while (threads) {
        const ct_sim_moment moment = views[__builtin_ctz(threads)].fenced[reach];
        uint32_t together = 0;
        for (uint32_t rest = threads; rest;) {
            const unsigned lane = ct_sim_next_thread(&rest);
            if (views[lane].fenced[reach].thread == moment.thread) {
                together |= 1U << lane;
                views[lane].fenced[reach].thread = 0;
            }
        }
        if (moment.thread)
            add_moment(offered, order, warp, together, moment);
        threads &= ~together;
    }
}

void ct_sim_add_fenced(ct_sim_knowledge **knowledge, ct_sim_block_order *order, uint32_t thread,
                       int reach)
{
    ct_sim_view *view = find_view(order, thread);
    ct_sim_learn(knowledge, order->view.offered[reach]);
    if (!view)
        return;
    spell_out_fences(&view->offered[reach], order, thread / CT_SIM_WARP, 1U << thread % CT_SIM_WARP,
                     reach);
    ct_sim_learn(knowledge, view->offered[reach]);
}

void ct_sim_order_fence(const ct_sim_step *step)
{
    ct_sim_block_order *order = ct_sim_order_of(step->block);
    const ct_sim_scope scope = step->instruction->site.scope;
    if (scope == CT_SIM_WEAK)
        return;
    const int widest = scope == CT_SIM_DEVICE_SCOPE ? CT_SIM_FAR : CT_SIM_NEAR;
    ct_sim_knowledge *common = NULL;
    ct_sim_learn(&common, order->view.known);
    for (int reach = 0; reach <= widest; ++reach)
        ct_sim_learn(&common, order->view.seen[reach]);
    ct_sim_tick(order);
    for (uint32_t threads = step->threads; threads;) {
        const unsigned lane = ct_sim_next_thread(&threads);
        ct_sim_view *view = ct_sim_view_of(order, step->warp * CT_SIM_WARP + lane);
        ct_sim_learn(&view->known, common);
        for (int reach = 0; reach <= widest; ++reach) {
            ct_sim_learn(&view->known, view->seen[reach]);
            ct_sim_forget(&view->seen[reach]);
        }
        for (int reach = 0; reach <= widest; ++reach) {
            ct_sim_learn(&view->offered[reach], view->known);
            view->fenced[reach] = present(order, step->warp);
        }
        ct_sim_lock *lock = &order->details[step->warp].locks[lane];
        if (order->warps[step->warp].entering >> lane & 1 && lock->scope < scope)
            lock->scope = scope;
    }
    ct_sim_forget(&common);
}

/* A fence and a flag count as one thread's when a barrier lies between them. PTX asks for one
 * thread, but `__threadfence(); __syncthreads();` before thread 0's atomic is common, and sound on
 * every GPU. */
static void merge_view(ct_sim_view *into, const ct_sim_view *from)
{
    ct_sim_learn(&into->known, from->known);
    ct_sim_learn(&into->glimpsed, from->glimpsed);
    for (int reach = 0; reach < CT_SIM_REACH_COUNT; ++reach) {
        ct_sim_learn(&into->seen[reach], from->seen[reach]);
        ct_sim_learn(&into->offered[reach], from->offered[reach]);
    }
}

static void gather(ct_sim_view *into, const ct_sim_block_order *order, uint32_t warp,
                   uint32_t threads)
{
    threads &= order->warps[warp].viewers;
    for (uint32_t rest = threads; rest;)
        merge_view(into, &order->details[warp].views[ct_sim_next_thread(&rest)]);
    for (int reach = 0; threads && reach < CT_SIM_REACH_COUNT; ++reach)
        spell_out_fences(&into->offered[reach], order, warp, threads, reach);
}

/* The view must hold all that was gathered from these threads. */
static void spread(const ct_sim_view *view, ct_sim_block_order *order, uint32_t warp,
                   uint32_t threads)
{
    while (threads) {
        ct_sim_view *own = ct_sim_view_of(order, warp * CT_SIM_WARP + ct_sim_next_thread(&threads));
        clear_view(own);
        merge_view(own, view);
    }
}

static void meet_in_part(ct_sim_block_order *order, uint32_t warp, uint32_t threads)
{
    ct_sim_warp_details *details = details_of(order, warp);
    if (!order->warps[warp].has_met)
        memset(details->met, 0, sizeof details->met);
    order->warps[warp].has_met = true;
    uint32_t row[CT_SIM_WARP] = {0};
    for (uint32_t rest = threads; rest;) {
        const unsigned lane = ct_sim_next_thread(&rest);
        for (unsigned other = 0; other < CT_SIM_WARP; ++other)
            row[other] =
                details->met[lane][other] > row[other] ? details->met[lane][other] : row[other];
    }
    for (uint32_t rest = threads; rest;)
        row[ct_sim_next_thread(&rest)] = order->now;
    while (threads)
        memcpy(details->met[ct_sim_next_thread(&threads)], row, sizeof row);
}

void ct_sim_order_sync_warp(const ct_sim_step *step)
{
    ct_sim_block_order *order = ct_sim_order_of(step->block);
    ct_sim_warp_order *state = &order->warps[step->warp];
    if (state->viewers & step->threads) {
        ct_sim_view shared = {0};
        gather(&shared, order, step->warp, step->threads);
        spread(&shared, order, step->warp, step->threads);
        clear_view(&shared);
    }
    ct_sim_tick(order);
    if (step->threads == state->threads) {
        state->sync_time = order->now;
        state->has_met = false;
    } else {
        meet_in_part(order, step->warp, step->threads);
    }
}

static void leave_at_barrier(ct_sim_block_order *order, uint32_t warp, uint32_t threads,
                             unsigned barrier)
{
    ct_sim_view *arrivals = &order->arrivals[barrier];
    ct_sim_view brought = {0};
    gather(&brought, order, warp, threads);
    add_moment(&brought.known, order, warp, threads, present(order, warp));
    merge_view(arrivals, &brought);
    /* Gathering took their fences, which they still need. */
    for (uint32_t rest = threads & order->warps[warp].viewers; rest;) {
        ct_sim_view *view = &order->details[warp].views[ct_sim_next_thread(&rest)];
        for (int reach = 0; reach < CT_SIM_REACH_COUNT; ++reach)
            ct_sim_learn(&view->offered[reach], brought.offered[reach]);
    }
    clear_view(&brought);
    order->has_views = true;
}

void ct_sim_order_arrive(const ct_sim_step *step, unsigned barrier)
{
    ct_sim_block_order *order = ct_sim_order_of(step->block);
    ct_sim_tick(order);
    leave_at_barrier(order, step->warp, step->threads, barrier);
}

void ct_sim_order_meet(const ct_sim_barrier_pass *pass, unsigned barrier)
{
    ct_sim_block_order *order = ct_sim_order_of(pass->block);
    ct_sim_tick(order);
    if (pass->is_whole) {
        for (uint32_t warp = 0; order->has_views && warp < order->warp_count; ++warp)
            gather(&order->view, order, warp, UINT32_MAX);
        if (order->has_views)
            clear_threads_views(order);
        order->barrier_time = order->now;
    } else {
        for (uint32_t warp = 0; warp < order->warp_count; ++warp)
            if (pass->waited[warp])
                leave_at_barrier(order, warp, pass->waited[warp], barrier);
        for (uint32_t warp = 0; warp < order->warp_count; ++warp)
            spread(&order->arrivals[barrier], order, warp, pass->waited[warp]);
    }
    if (order->has_views)
        clear_view(&order->arrivals[barrier]);
}

static bool covers(const ct_sim_knowledge *knowledge, uint32_t block, uint32_t thread,
                   uint32_t time)
{
    return knowledge &&
           (time < ct_sim_known_time(knowledge, key_of(block, BLOCK_KEY)) ||
            time < ct_sim_known_time(knowledge,
                                     key_of(block, FIRST_WARP_KEY + thread / CT_SIM_WARP)) ||
            time < ct_sim_known_time(knowledge, key_of(block, thread)));
}

static bool view_covers(const ct_sim_view *view, ct_sim_evidence evidence, uint32_t block,
                        uint32_t thread, uint32_t time)
{
    if (evidence == CT_SIM_BY_SEEN)
        return covers(view->seen[CT_SIM_NEAR], block, thread, time) ||
               covers(view->seen[CT_SIM_FAR], block, thread, time);
    return covers(view->known, block, thread, time) ||
           (evidence == CT_SIM_BY_GLIMPSED && covers(view->glimpsed, block, thread, time));
}

bool ct_sim_happens_before(ct_sim_record record, uint64_t offset, const ct_sim_block_order *order,
                           uint32_t thread, ct_sim_evidence evidence)
{
    const uint32_t time = ct_sim_time_of(record);
    if (time < ct_sim_timeline.start)
        return time < ct_sim_timeline.horizon || ct_sim_has_ended(ct_sim_episode_at(time));
    if (time == CT_SIM_NEVER)
        return false;
    const uint32_t block = ct_sim_block_at(time), other = ct_sim_thread_of(record, offset);
    if (block == order->number) {
        const uint32_t warp = thread / CT_SIM_WARP;
        const ct_sim_warp_order *state = &order->warps[warp];
        if (time < order->barrier_time || other == thread)
            return true;
        if (other / CT_SIM_WARP == warp &&
            (time < state->sync_time ||
             (state->has_met &&
              time < order->details[warp].met[thread % CT_SIM_WARP][other % CT_SIM_WARP])))
            return true;
    }
    if (!order->has_views)
        return false;
    const ct_sim_view *view = find_view(order, thread);
    return (view && view_covers(view, evidence, block, other, time)) ||
           view_covers(&order->view, evidence, block, other, time);
}
