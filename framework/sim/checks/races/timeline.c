#include "sim/checks/races/timeline.h"

#include "sim/checks/checks.h"

/* Past either of these, the clock starts again when no work is left that could race. */
enum { EPISODES_KEPT = 1 << 17, GROUPS_KEPT = 1 << 22 };
enum { MOST_GROUPS = CT_SIM_NEVER / CT_SIM_TIMES_AT_ONCE };

ct_sim_timeline_state ct_sim_timeline;

static CT_SIM_LIST(ct_sim_episode) episodes;

/* Of each stream, the episodes that later work may still overlap, in order. */
typedef CT_SIM_LIST(size_t) episode_list;
static CT_SIM_LIST(episode_list) unsettled;

static ct_sim_work work = {.is_awaited = true};
static CT_SIM_LIST(uint64_t) after;
static bool is_transferring;

void ct_sim_begin_work(const ct_sim_work *next)
{
    work = *next;
    for (after.count = 0; after.count < next->stream_count;) {
        const uint64_t number = next->after[after.count];
        *CT_SIM_ADD(after) = number;
    }
    is_transferring = false;
}

void ct_sim_settle(void)
{
    for (size_t stream = 0; stream < unsettled.count; ++stream)
        unsettled.items[stream].count = 0;
    is_transferring = false;
}

bool ct_sim_has_ended(const ct_sim_episode *episode)
{
    return episode->is_awaited || episode->stream == work.stream ||
           (episode->stream < after.count && episode->number <= after.items[episode->stream]);
}

/* The start of the first episode that may still be running, or CT_SIM_NEVER. */
static uint32_t find_horizon(void)
{
    uint32_t horizon = CT_SIM_NEVER;
    for (size_t stream = 0; stream < unsettled.count; ++stream) {
        const episode_list *list = &unsettled.items[stream];
        size_t low = 0, high = list->count;
        while (low < high) {
            const size_t middle = (low + high) / 2;
            if (ct_sim_has_ended(&episodes.items[list->items[middle]]))
                low = middle + 1;
            else
                high = middle;
        }
        if (low < list->count && episodes.items[list->items[low]].start < horizon)
            horizon = episodes.items[list->items[low]].start;
    }
    return horizon;
}

static bool is_settled(void)
{
    for (size_t stream = 0; stream < unsettled.count; ++stream)
        if (unsettled.items[stream].count)
            return false;
    return true;
}

static void restart_clock(void)
{
    ct_sim_settle();
    episodes.count = ct_sim_timeline.owners.count = 0;
    ct_sim_timeline.generation += 1;
    ct_sim_timeline.is_exhausted = false;
    /* Time 0 stands for no access. */
    (void)ct_sim_take_times(0);
}

uint32_t ct_sim_take_times(uint32_t block)
{
    if (ct_sim_timeline.owners.count < MOST_GROUPS) {
        *CT_SIM_ADD(ct_sim_timeline.owners) = block;
    } else if (!ct_sim_timeline.is_exhausted) {
        ct_sim_timeline.is_exhausted = true;
        ct_sim_report(
            CT_SIM_CHECK_RACES,
            "`%s` has more blocks and barriers than the check for races can follow, so "
            "the rest of it was not checked. Use a smaller launch, or turn that check off.",
            ct_sim_timeline.episode->name);
    }
    return (uint32_t)(ct_sim_timeline.owners.count - 1) * CT_SIM_TIMES_AT_ONCE;
}

static ct_sim_episode *begin_episode(const char *name)
{
    const bool is_long =
        episodes.count > EPISODES_KEPT || ct_sim_timeline.owners.count > GROUPS_KEPT;
    if (!episodes.count || ct_sim_timeline.is_exhausted || (is_long && is_settled()))
        restart_clock();
    const uint32_t horizon = find_horizon();
    ct_sim_episode *episode = CT_SIM_ADD(episodes);
    *episode = (ct_sim_episode){
        .name = name, .is_awaited = work.is_awaited, .stream = work.stream, .number = work.number};
    ct_sim_timeline.episode = episode;
    ct_sim_timeline.start = episode->start = ct_sim_take_times(0);
    ct_sim_timeline.horizon = horizon < episode->start ? horizon : episode->start;
    if (!work.is_awaited) {
        while (unsettled.count <= work.stream)
            (void)CT_SIM_ADD(unsettled);
        *CT_SIM_ADD(unsettled.items[work.stream]) = episodes.count - 1;
    }
    return episode;
}

void ct_sim_begin_kernel_episode(const ct_sim_grid *grid)
{
    const ct_sim_kernel *kernel = grid->kernel;
    ct_sim_episode *episode = begin_episode(kernel->routines.items[0].name);
    episode->is_kernel = true;
    memcpy(episode->grid, grid->launch->grid, sizeof episode->grid);
    memcpy(episode->block, grid->launch->block, sizeof episode->block);
    for (size_t index = 0; index < kernel->code.count && !episode->nearby_site; ++index)
        episode->nearby_site = kernel->code.items[index].site_number;
    is_transferring = false;
}

void ct_sim_begin_transfer_episode(void)
{
    if (!is_transferring)
        (void)begin_episode(work.name ? work.name : "a copy");
    is_transferring = true;
}

const ct_sim_episode *ct_sim_episode_at(uint32_t time)
{
    if (time >= ct_sim_timeline.start)
        return ct_sim_timeline.episode;
    size_t low = 0, high = episodes.count;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        if (episodes.items[middle].start <= time)
            low = middle;
        else
            high = middle;
    }
    return &episodes.items[low];
}
