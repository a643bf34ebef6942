/* A warp's list of groups. Each live thread is in one, unless it is running. */
#include "sim/machine/state.h"

#include <assert.h>

void ct_sim_park(ct_sim_warp *warp, ct_sim_group group)
{
    if (!group.threads)
        return;
    for (uint32_t index = 0; index < warp->group_count; ++index) {
        ct_sim_group *other = &warp->groups[index];
        assert(!(other->threads & group.threads));
        if (other->at == group.at && other->depth == group.depth && other->state == group.state) {
            other->threads |= group.threads;
            return;
        }
    }
    assert(warp->group_count < CT_SIM_WARP);
    warp->groups[warp->group_count++] = group;
}

static void make_ready(ct_sim_warp *warp, uint32_t threads, uint32_t distance)
{
    ct_sim_group old[CT_SIM_WARP];
    const uint32_t count = warp->group_count;
    for (uint32_t index = 0; index < count; ++index)
        old[index] = warp->groups[index];
    warp->group_count = 0;
    for (uint32_t index = 0; index < count; ++index) {
        ct_sim_group group = old[index];
        ct_sim_park(warp, (ct_sim_group){group.at + distance, group.threads & threads, group.depth,
                                         CT_SIM_READY});
        group.threads &= ~threads;
        ct_sim_park(warp, group);
    }
}

void ct_sim_resume(ct_sim_warp *warp, uint32_t threads)
{
    ct_sim_group *first = warp->groups;
    if (warp->group_count == 1 && first->threads == threads) {
        first->at += 1;
        first->state = CT_SIM_READY;
    } else {
        make_ready(warp, threads, 1);
    }
}

void ct_sim_wake(ct_sim_warp *warp)
{
    uint32_t resting = 0;
    for (uint32_t index = 0; index < warp->group_count; ++index)
        resting |= warp->groups[index].state == CT_SIM_RESTING ? warp->groups[index].threads : 0;
    if (resting)
        make_ready(warp, resting, 0);
}
