/* A cluster's barrier; and the life of a block, which must span each use of its memory by another.
 */
#include "sim/checks/races/async_state.h"

static void arrive(ct_sim_block_order *order, const ct_sim_step *step, ct_sim_clock **arrivals)
{
    ct_sim_clock_pool *pool = &order->timeline->clocks;
    ct_sim_clock *past = NULL;
    ct_sim_tick(order, 0);
    ct_sim_add_warps_past(&past, order, step->warp, step->threads);
    if (step->instruction->site.releases) {
        ct_sim_join_clocks(pool, arrivals, past);
    } else {
        ct_sim_join_view(pool, arrivals, past, CT_SIM_EXECUTED);
        for (uint32_t rest = step->threads; rest;)
            ct_sim_add_fenced(arrivals, order, step->warp * CT_SIM_WARP + ct_sim_next_thread(&rest),
                              CT_SIM_FOR_BLOCK);
    }
    ct_sim_drop_clock(pool, &past);
}

/* No thread can be two phases ahead of another, so two clocks serve them all. */
void ct_sim_order_cluster(struct ct_sim_races *races, const ct_sim_step *step, uint32_t phase)
{
    ct_sim_block_order *order = races->slots.items[step->block->slot];
    ct_sim_clock **arrivals =
        &races->slots.items[step->block->leader->slot]->cluster_arrivals[phase % 2];
    if (step->instruction->detail == CT_SIM_CLUSTER_ARRIVE)
        arrive(order, step, arrivals);
    else
        ct_sim_join_pasts(order, step, *arrivals);
}

void ct_sim_use_remote(struct ct_sim_races *races, const ct_sim_viewpoint *user,
                       const ct_sim_block *owner, ct_sim_remote_use use)
{
    const ct_sim_block_order *order = races->slots.items[owner->slot];
    const uint64_t key = ct_sim_key_of(order->serial, CT_SIM_BLOCK_KEY);
    if (!ct_sim_is_covered(user, key, order->start - 1) &&
        !ct_sim_is_covered(user, CT_SIM_EXECUTED | key, order->start - 1))
        ct_sim_report_async_race(races, &(ct_sim_async_race){CT_SIM_NOT_STARTED, NULL, owner,
                                                             use.offset, .later = use.party});
    ct_sim_async_races *async = ct_sim_async_races_of(races);
    while (async->remote_uses.count <= owner->slot)
        (void)CT_SIM_ADD(async->remote_uses);
    struct ct_sim_remote_uses *uses = &async->remote_uses.items[owner->slot];
    /* A thread's last use stands for its others, unless it can be observed by itself. */
    const uint64_t place = use.access ? UINT64_C(1) << 63 | use.access
                           : ct_sim_is_in(use.class, CT_SIM_STRONG_WRITES) ? use.offset + 1
                                                                           : 0;
    uint64_t *position = ct_sim_table_at(
        &uses->positions,
        (ct_sim_key){.first = ct_sim_key_of(use.party.serial, use.party.thread), .second = place});
    if (!*position) {
        (void)CT_SIM_ADD(uses->list);
        *position = uses->list.count;
    }
    uses->list.items[*position - 1] = use;
}

static bool precedes_exit(const ct_sim_async_races *async, const ct_sim_viewpoint *end,
                          const ct_sim_remote_use *use)
{
    if (use->access) {
        const ct_sim_async_access *access = &async->accesses.items[use->access - 1];
        return ct_sim_is_covered(end, access->key, access->time) ||
               ct_sim_is_covered(end, CT_SIM_EXECUTED | access->key, access->time);
    }
    const ct_sim_party *party = &use->party;
    return ct_sim_is_in_view(end, 0, party->serial, party->thread, party->time) ||
           ct_sim_is_in_view(end, CT_SIM_EXECUTED, party->serial, party->thread, party->time) ||
           ct_sim_was_observed(end->order->shared, use->class,
                               (ct_sim_record)party->time << CT_SIM_TIME_SHIFT, use->offset, end);
}

/* The memory lasts until the block's last thread exits, so any one of them may follow a use. */
void ct_sim_check_exit(struct ct_sim_races *races, const ct_sim_block *block)
{
    if (!races->async || races->async->remote_uses.count <= block->slot)
        return;
    struct ct_sim_remote_uses *uses = &races->async->remote_uses.items[block->slot];
    ct_sim_block_order *order = races->slots.items[block->slot];
    ct_sim_clock **past = &ct_sim_clocks_of(order, 0)->past;
    for (uint32_t warp = 0; uses->list.count && warp < order->warp_count; ++warp)
        ct_sim_add_warps_past(past, order, warp, order->warps[warp].threads);
    const ct_sim_viewpoint end = {&races->timeline, order, 0, CT_SIM_BY_PAST};
    for (size_t index = 0; index < uses->list.count; ++index) {
        const ct_sim_remote_use *use = &uses->list.items[index];
        if (!precedes_exit(races->async, &end, use))
            ct_sim_report_async_race(races, &(ct_sim_async_race){CT_SIM_EXITED, NULL, block,
                                                                 use->offset, .later = use->party});
    }
    uses->list.count = 0;
    ct_sim_table_free(&uses->positions);
}
