/* The bytes that a launch's asynchronous operations and lingering reads use. No barrier finishes
 * those, so they are kept apart from the threads' own accesses. */
#include "sim/checks/races/async_state.h"

typedef struct {
    __uint128_t bytes;
    size_t access;
} mark;

typedef CT_SIM_LIST(mark) mark_list;

struct ct_sim_marked_line {
    /* By ct_sim_access_kind. */
    mark_list kinds[CT_SIM_UPDATE + 1];
    CT_SIM_LIST(struct lingering_read {
        __uint128_t bytes;
        ct_sim_party party;
    })
    lingering;
    /* In shared memory, the serial number of the block that they are of. */
    uint32_t serial;
};

static bool lingers(const ct_sim_marker *marker)
{
    return marker->party.site->lingers && !marker->allocation;
}

static struct ct_sim_marked_line *line_of(const ct_sim_marker *marker, uint64_t number)
{
    ct_sim_async_races *async = marker->races->async;
    const ct_sim_key key = {.first = marker->allocation ? 2 * marker->allocation->number + 1
                                                        : 2 * (uint64_t)marker->block->slot,
                            .second = number};
    const bool is_last = key.first == async->last_key.first && number == async->last_key.second;
    uint64_t position = is_last && async->last_position
                            ? async->last_position
                            : ct_sim_table_get(&async->line_numbers, key);
    if (!position && !marker->access && !lingers(marker))
        return NULL;
    if (!position) {
        *CT_SIM_ADD(async->lines) = ct_reallocate(NULL, sizeof(struct ct_sim_marked_line));
        position = *ct_sim_table_at(&async->line_numbers, key) = async->lines.count;
        *async->lines.items[position - 1] = (struct ct_sim_marked_line){0};
    }
    async->last_key = key;
    async->last_position = position;
    struct ct_sim_marked_line *line = async->lines.items[position - 1];
    const uint32_t serial =
        marker->allocation ? 0 : marker->races->slots.items[marker->block->slot]->serial;
    for (int kind = 0; line->serial != serial && kind <= CT_SIM_UPDATE; ++kind)
        line->kinds[kind].count = 0;
    if (line->serial != serial)
        line->lingering.count = 0;
    line->serial = serial;
    return line;
}

static unsigned first_byte(__uint128_t bytes)
{
    return (uint64_t)bytes ? (unsigned)__builtin_ctzll((uint64_t)bytes)
                           : 64 + (unsigned)__builtin_ctzll((uint64_t)(bytes >> 64));
}

static bool copy_the_same(const ct_sim_marker *marker, const ct_sim_async_access *earlier)
{
    return marker->access && earlier->route &&
           earlier->route == marker->races->async->accesses.items[marker->access - 1].route;
}

static void check(const ct_sim_marker *marker, const mark_list *list, uint64_t line,
                  __uint128_t bytes)
{
    for (size_t index = 0; index < list->count; ++index) {
        const mark *old = &list->items[index];
        const ct_sim_async_access *earlier = &marker->races->async->accesses.items[old->access - 1];
        if (!(old->bytes & bytes) || copy_the_same(marker, earlier) ||
            ct_sim_is_covered(&marker->viewpoint, earlier->key, earlier->time))
            continue;
        const uint64_t offset = line * CT_SIM_LINE_BYTES + first_byte(old->bytes & bytes);
        ct_sim_report_async_race(marker->races,
                                 &(ct_sim_async_race){CT_SIM_UNFINISHED, marker->allocation,
                                                      marker->block, offset, earlier->party,
                                                      marker->party});
    }
}

/* Whether all that follows the new access follows an old one too. A write has been compared with
 * each; and whoever waits for a wgmma may be in another warp, with another past. */
static bool stands_for(const ct_sim_marker *marker, const mark *old)
{
    const ct_sim_async_access *accesses = marker->races->async->accesses.items;
    const ct_sim_async_access *new = &accesses[marker->access - 1],
                              *earlier = &accesses[old->access - 1];
    if (old->access == marker->access)
        return true;
    if (marker->party.kind == CT_SIM_WRITE)
        return !copy_the_same(marker, earlier) ||
               ct_sim_is_covered(&marker->viewpoint, earlier->key, earlier->time);
    if (new->time != CT_SIM_NEVER)
        return new->key == earlier->key &&new->time >= earlier->time;
    return ct_sim_is_covered(&marker->viewpoint, earlier->key, earlier->time);
}

static void forget(const ct_sim_marker *marker, mark_list *list, __uint128_t bytes)
{
    /* Many blocks may read one line, and none stands for another. */
    enum { MOST_LOOKED_AT = 16 };
    const size_t first = marker->party.kind == CT_SIM_WRITE || list->count < MOST_LOOKED_AT
                             ? 0
                             : list->count - MOST_LOOKED_AT;
    for (size_t index = list->count; index-- > first;) {
        mark *old = &list->items[index];
        if (old->bytes & bytes && stands_for(marker, old))
            old->bytes &= ~bytes;
        if (!old->bytes)
            *old = list->items[--list->count];
    }
}

/* A thread's later read stands for its earlier ones. */
static void add_lingering(const ct_sim_party *reader, struct ct_sim_marked_line *line,
                          __uint128_t bytes)
{
    for (size_t index = line->lingering.count; index-- > 0;) {
        struct lingering_read *old = &line->lingering.items[index];
        if (old->party.thread != reader->thread || old->party.serial != reader->serial)
            continue;
        if (old->party.time == reader->time && old->party.site == reader->site) {
            old->bytes |= bytes;
            return;
        }
        old->bytes &= ~bytes;
        if (!old->bytes)
            *old = line->lingering.items[--line->lingering.count];
    }
    *CT_SIM_ADD(line->lingering) = (struct lingering_read){bytes, *reader};
}

static void check_lingering(const ct_sim_marker *marker, struct ct_sim_marked_line *line,
                            uint64_t number, __uint128_t bytes)
{
    for (size_t index = line->lingering.count; index-- > 0;) {
        struct lingering_read *old = &line->lingering.items[index];
        const ct_sim_party *reader = &old->party;
        if (old->bytes & bytes &&
            !ct_sim_is_in_view(&marker->viewpoint, CT_SIM_FINISHED, reader->serial, reader->thread,
                               reader->time) &&
            !ct_sim_is_in_view(&marker->viewpoint, CT_SIM_SHARED_PROXIED, reader->serial,
                               reader->thread, reader->time))
            ct_sim_report_async_race(
                marker->races,
                &(ct_sim_async_race){CT_SIM_OVERTAKEN, NULL, marker->block,
                                     number * CT_SIM_LINE_BYTES + first_byte(old->bytes & bytes),
                                     *reader, marker->party});
        /* Whatever follows a write follows these too. */
        if (marker->party.kind == CT_SIM_WRITE)
            old->bytes &= ~bytes;
        if (!old->bytes)
            *old = line->lingering.items[--line->lingering.count];
    }
}

void ct_sim_visit_marks(const ct_sim_marker *marker, uint64_t number, __uint128_t bytes)
{
    struct ct_sim_marked_line *line = line_of(marker, number);
    const ct_sim_access_kind own = marker->party.kind;
    for (ct_sim_access_kind kind = CT_SIM_READ; line && kind <= CT_SIM_UPDATE; ++kind) {
        /* Reductions go with each other, but not with a thread's own atomics. */
        if (kind != own || own == CT_SIM_WRITE || (own == CT_SIM_UPDATE && !marker->access))
            check(marker, &line->kinds[kind], number, bytes);
        if (marker->access && (kind == own || own == CT_SIM_WRITE))
            forget(marker, &line->kinds[kind], bytes);
    }
    if (line && lingers(marker))
        add_lingering(&marker->party, line, bytes);
    if (!line || !marker->access)
        return;
    if (own != CT_SIM_READ && marker->party.site->uses_async_proxy)
        check_lingering(marker, line, number, bytes);
    mark_list *list = &line->kinds[own];
    if (list->count && list->items[list->count - 1].access == marker->access)
        list->items[list->count - 1].bytes |= bytes;
    else
        *CT_SIM_ADD(*list) = (mark){bytes, marker->access};
}

void ct_sim_free_marks(ct_sim_async_races *async)
{
    for (size_t index = 0; index < async->lines.count; ++index) {
        for (int kind = 0; kind <= CT_SIM_UPDATE; ++kind)
            free(async->lines.items[index]->kinds[kind].items);
        free(async->lines.items[index]->lingering.items);
        free(async->lines.items[index]);
    }
    free(async->lines.items);
    ct_sim_table_free(&async->line_numbers);
}
