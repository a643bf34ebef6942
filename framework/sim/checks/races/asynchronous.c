/* Bulk copies, st.async and wgmma. Each follows what precedes the thread that issues it, and
 * precedes only what follows a wait for it: for its group, or for its mbarrier's phase. */
#include "sim/checks/races/async_state.h"

#include "support/hash.h"

typedef enum { BULK_READS, BULK_WRITES, MULTIPLIES, MBARRIER } key_kind;

/* `index` is a thread, a warpgroup or an offset. No other launch gets the same key. */
static uint64_t key_for(struct ct_sim_races *races, key_kind kind, const ct_sim_block *block,
                        uint64_t index)
{
    const uint64_t serial = races->slots.items[block->slot]->serial;
    uint64_t *key = ct_sim_table_at(&ct_sim_async_races_of(races)->keys,
                                    (ct_sim_key){.first = serial << 2 | kind, .second = index});
    if (!*key)
        *key = UINT64_C(1) << (CT_SIM_VIEW_SHIFT - 1) | ++races->async_key_count;
    return *key;
}

static uint32_t first_thread(const ct_sim_step *step)
{
    return step->warp * CT_SIM_WARP + (uint32_t)__builtin_ctz(step->threads);
}

static uint64_t route_of(const ct_sim_async *async)
{
    uint64_t route = (uintptr_t)async->from.storage;
    for (size_t index = 0; route && index < async->piece_count; ++index)
        route = ct_hash(ct_hash(route, async->pieces[index].to), async->pieces[index].from);
    return route;
}

static ct_sim_async_access access_of(struct ct_sim_races *races, const ct_sim_async *async,
                                     ct_sim_access_kind kind)
{
    const ct_sim_step *step = &async->step;
    const ct_sim_party party = ct_sim_party_of(races->slots.items[step->block->slot], step,
                                               (unsigned)__builtin_ctz(step->threads), kind);
    if (party.site->is_multiply)
        return (ct_sim_async_access){
            party, key_for(races, MULTIPLIES, step->block, step->warp / CT_SIM_WARPGROUP),
            .time = async->group};
    if (party.site->is_in_bulk_group)
        return (ct_sim_async_access){party,
                                     key_for(races, kind == CT_SIM_READ ? BULK_READS : BULK_WRITES,
                                             step->block, party.thread),
                                     .time = async->group};
    return (ct_sim_async_access){party, key_for(races, MBARRIER, async->to.block, async->barrier),
                                 .time = CT_SIM_NEVER};
}

/* For the threads' records of some memory, from the launch's or the block's start on. */
static ct_sim_visit visit_of(struct ct_sim_races *races, const ct_sim_step *step,
                             const ct_sim_memory *memory, ct_sim_access_kind kind)
{
    ct_sim_block_order *order = races->slots.items[step->block->slot];
    ct_sim_visit visit = {.races = races,
                          .order = order,
                          .class = kind == CT_SIM_READ    ? CT_SIM_WEAK_READ
                                   : kind == CT_SIM_WRITE ? CT_SIM_WEAK_WRITE
                                                          : CT_SIM_ATOMIC_UPDATE,
                          .warp = step->warp,
                          .sync_time = order->warps[step->warp].sync_time};
    if (memory->allocation)
        ct_sim_use_allocation(&visit, memory->allocation);
    else
        ct_sim_use_clusters_memory(&visit, memory->block);
    return visit;
}

static void visit_line(const ct_sim_marker *marker, const ct_sim_visit *visit, uint64_t line,
                       __uint128_t bytes)
{
    if (!bytes)
        return;
    ct_sim_check_history(marker, visit, visit->class == CT_SIM_WEAK_READ ? ~CT_SIM_READS : ~0, line,
                         bytes);
    ct_sim_visit_marks(marker, line, bytes);
}

/* Neighbouring pieces mostly lie in one line, and are visited together. */
static void visit_pieces(const ct_sim_marker *marker, ct_sim_visit *visit,
                         const ct_sim_async *async)
{
    uint64_t line = 0;
    __uint128_t bytes = 0;
    for (size_t index = 0; index < async->piece_count; ++index) {
        const ct_sim_piece *piece = &async->pieces[index];
        const uint64_t begin = marker->party.kind == CT_SIM_READ ? piece->from : piece->to;
        const uint64_t end = begin == CT_SIM_NO_SOURCE ? begin : begin + piece->bytes;
        for (uint64_t at = begin, next; at < end; at = next) {
            next = (at | (CT_SIM_LINE_BYTES - 1)) < end ? (at | (CT_SIM_LINE_BYTES - 1)) + 1 : end;
            if (at / CT_SIM_LINE_BYTES != line) {
                visit_line(marker, visit, line, bytes);
                line = at / CT_SIM_LINE_BYTES;
                bytes = 0;
            }
            bytes |= ct_sim_bytes_between(at, next);
        }
    }
    visit_line(marker, visit, line, bytes);
}

/* To other launches, and to whoever asks who wrote a byte, it is an access by the issuing thread.
 */
static void record_pieces(const ct_sim_marker *marker, ct_sim_visit *visit,
                          const ct_sim_async *async)
{
    for (size_t index = 0; index < async->piece_count; ++index) {
        const ct_sim_piece *piece = &async->pieces[index];
        const uint64_t begin = marker->party.kind == CT_SIM_READ ? piece->from : piece->to;
        if (begin != CT_SIM_NO_SOURCE)
            ct_sim_record_range(visit, &async->step, begin, begin + piece->bytes);
    }
}

static void visit_end(struct ct_sim_races *races, const ct_sim_async *async,
                      ct_sim_access_kind kind)
{
    const ct_sim_memory *memory = kind == CT_SIM_READ ? &async->from : &async->to;
    ct_sim_async_access access = access_of(races, async, kind);
    if (kind == CT_SIM_WRITE && memory->storage && !races->reports->settings.reports_same_value)
        access.route = route_of(async);
    *CT_SIM_ADD(races->async->accesses) = access;
    if (!memory->storage || races->timeline.is_exhausted)
        return;
    ct_sim_visit visit = visit_of(races, &async->step, memory, kind);
    ct_sim_marker marker = {
        races,         {&races->timeline, visit.order, access.party.thread, CT_SIM_BY_PAST},
        access.party,  memory->allocation,
        memory->block, races->async->accesses.count};
    if (memory->block && memory->block != async->step.block)
        ct_sim_use_remote(races, &marker.viewpoint, memory->block,
                          (ct_sim_remote_use){access.party,
                                              async->piece_count ? async->pieces->to : 0,
                                              visit.class, marker.access});
    visit_pieces(&marker, &visit, async);
    if (memory->allocation) {
        record_pieces(&marker, &visit, async);
    } else if (kind != CT_SIM_READ) {
        marker.access = 0;
        ct_sim_check_history(&marker, &visit, 1 << CT_SIM_WEAK_WRITE,
                             async->barrier / CT_SIM_LINE_BYTES,
                             ct_sim_bytes_between(async->barrier, async->barrier + 8));
    }
}

void ct_sim_begin_async_race(void *state, const ct_sim_async *async)
{
    struct ct_sim_races *races = state;
    const ct_sim_instruction *now = async->step.instruction;
    ct_sim_block_order *order = races->slots.items[async->step.block->slot];
    (void)CT_SIM_ADD(ct_sim_async_races_of(races)->pasts);
    visit_end(races, async, CT_SIM_READ);
    visit_end(races, async,
              !now->site.is_multiply && now->bulk->operation ? CT_SIM_UPDATE : CT_SIM_WRITE);
    if (!async->to.block)
        return;
    ct_sim_tick(order, 0);
    ct_sim_add_past(&races->async->pasts.items[async->number], order, first_thread(&async->step));
}

void ct_sim_end_async_race(void *state, const ct_sim_async *async, bool completes_phase)
{
    struct ct_sim_races *races = state;
    if (!async->to.block)
        return;
    ct_sim_async_access *ends = &races->async->accesses.items[2 * async->number];
    ct_sim_clock **past = &races->async->pasts.items[async->number];
    ends[0].time = ends[1].time = races->async->completion_count++;
    ct_sim_raise_clock(&races->timeline.clocks, past, ends->key, ends->time + 1);
    const ct_sim_access arrival = {.step = {.block = async->to.block}, .bytes = 8};
    ct_sim_visit visit = visit_of(races, &arrival.step, &async->to, CT_SIM_UPDATE);
    visit.access = &arrival;
    ct_sim_release_on_mbarrier(&visit, async->barrier, *past, completes_phase);
    ct_sim_drop_clock(&races->timeline.clocks, past);
}

static void await_groups(struct ct_sim_races *races, const ct_sim_step *step, uint32_t count)
{
    ct_sim_clock_pool *pool = &races->timeline.clocks;
    const ct_sim_async_kind kind = step->instruction->detail;
    ct_sim_clock *done = NULL;
    ct_sim_raise_clock(pool, &done,
                       kind == CT_SIM_AWAIT_MULTIPLIES
                           ? key_for(races, MULTIPLIES, step->block, step->warp / CT_SIM_WARPGROUP)
                           : key_for(races, BULK_READS, step->block, first_thread(step)),
                       count);
    if (kind == CT_SIM_AWAIT_BULK)
        ct_sim_raise_clock(pool, &done,
                           key_for(races, BULK_WRITES, step->block, first_thread(step)), count);
    ct_sim_join_pasts(races->slots.items[step->block->slot], step, done);
    ct_sim_drop_clock(pool, &done);
}

void ct_sim_order_async(void *state, const ct_sim_step *step, uint32_t count)
{
    struct ct_sim_races *races = state;
    switch (step->instruction->detail) {
    case CT_SIM_PROXY_FENCE:
        ct_sim_order_proxy_fence(races->slots.items[step->block->slot], step);
        break;
    case CT_SIM_FINISH_READS:
        ct_sim_finish_reads(races->slots.items[step->block->slot], step);
        break;
    case CT_SIM_CLUSTER_ARRIVE:
    case CT_SIM_CLUSTER_WAIT:
        ct_sim_order_cluster(races, step, count);
        break;
    case CT_SIM_TRIGGER:
    case CT_SIM_AWAIT_GRID:
        ct_sim_order_dependents(races, step);
        break;
    case CT_SIM_FENCE_MULTIPLIES:
        break;
    default:
        await_groups(races, step, count);
    }
}

void ct_sim_check_beside_async(const ct_sim_visit *visit)
{
    const ct_sim_access *access = visit->access;
    const ct_sim_step *step = &access->step;
    ct_sim_marker marker = {
        visit->races,
        {&visit->races->timeline, visit->order, 0, CT_SIM_BY_PAST},
        ct_sim_party_of(visit->order, step, 0,
                        access->kind == CT_SIM_PENDING ? CT_SIM_WRITE : access->kind),
        visit->allocation,
        access->peer ? access->peer : step->block,
        0};
    for (uint32_t rest = step->threads; rest;) {
        const unsigned lane = ct_sim_next_thread(&rest);
        const uint64_t offset = ct_sim_offset_of(access, lane);
        marker.viewpoint.thread = marker.party.thread = step->warp * CT_SIM_WARP + lane;
        if (access->peer)
            ct_sim_use_remote(visit->races, &marker.viewpoint, access->peer,
                              (ct_sim_remote_use){marker.party, offset, visit->class, 0});
        ct_sim_visit_marks(&marker, offset / CT_SIM_LINE_BYTES,
                           ct_sim_bytes_between(offset, offset + access->bytes));
    }
}

void ct_sim_free_async_races(struct ct_sim_races *races)
{
    ct_sim_async_races *async = races->async;
    for (size_t index = 0; index < async->pasts.count; ++index)
        ct_sim_drop_clock(&races->timeline.clocks, &async->pasts.items[index]);
    for (size_t index = 0; index < async->remote_uses.count; ++index) {
        free(async->remote_uses.items[index].list.items);
        ct_sim_table_free(&async->remote_uses.items[index].positions);
    }
    ct_sim_free_marks(async);
    ct_sim_table_free(&async->keys);
    free(async->remote_uses.items);
    free(async->pasts.items);
    free(async->accesses.items);
    free(async);
    races->async = NULL;
}
