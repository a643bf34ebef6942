/* A block's barriers. They count whole warps, and a warp arrives when all that is left of it has.
 */
#include "sim/machine/state.h"

/* The rows of a barrier. */
enum { COUNT, VERDICT, NUMBER, EXPECTED, PREDICATE };

static uint32_t operand_of(const ct_sim_step *step, size_t row)
{
    return step->registers->file[step->instruction->rows[row]].of[__builtin_ctz(step->threads)];
}

static void give_results(ct_sim_warp *warp, const ct_sim_barrier *barrier)
{
    for (const ct_sim_group *group = warp->groups; group < warp->groups + warp->group_count;
         ++group) {
        const ct_sim_step step = ct_sim_step_of_group(warp, group);
        const uint32_t kind = step.instruction->detail;
        if (kind == CT_SIM_BARRIER_COUNT)
            ct_sim_put(warp, &step, step.instruction->rows[COUNT], barrier->true_count);
        else if (kind > CT_SIM_BARRIER_COUNT)
            ct_sim_put(warp, &step, step.instruction->rows[VERDICT],
                       -(uint32_t)(kind == CT_SIM_BARRIER_OR
                                       ? barrier->true_count != 0
                                       : barrier->true_count == barrier->thread_count));
    }
}

static void try_to_open(ct_sim_block_slot *slot, unsigned number)
{
    ct_sim_barrier *barrier = &slot->barriers[number];
    if (barrier->warp_count < (barrier->expected ? barrier->expected : slot->live_warp_count))
        return;
    const uint32_t warp_count = slot->block.grid->warp_count;
    ct_sim_barrier_pass pass = {&slot->block, barrier->arrived, barrier->waited,
                                !barrier->expected || barrier->expected == warp_count,
                                barrier->are_apart ? NULL : barrier->first.instruction};
    for (uint32_t index = 0; index < warp_count; ++index)
        pass.is_whole &=
            barrier->waited[index] == (slot->warps[index].live | barrier->arrived[index]);
    slot->asked = slot->ignored = 0;
    CT_SIM_ANNOUNCE(slot->warps->machine, pass_barrier, &pass, number);
    for (uint32_t index = 0; index < warp_count; ++index) {
        ct_sim_warp *warp = &slot->warps[index];
        if (barrier->waited[index]) {
            give_results(warp, barrier);
            ct_sim_resume(warp, warp->live);
            warp->has_arrived = false;
        }
        barrier->arrived[index] = barrier->waited[index] = 0;
    }
    barrier->warp_count = barrier->thread_count = barrier->true_count = 0;
    slot->busy_barriers &= ~(1U << number);
}

void ct_sim_settle_barriers(ct_sim_block_slot *slot)
{
    for (uint32_t rest = slot->busy_barriers; rest;)
        try_to_open(slot, ct_sim_next_thread(&rest));
}

static void count_in(ct_sim_warp *warp, ct_sim_barrier *barrier, const ct_sim_step *step)
{
    const ct_sim_instruction *now = step->instruction;
    if (!barrier->thread_count)
        barrier->first = *step;
    barrier->are_apart =
        (barrier->thread_count && barrier->are_apart) || now != barrier->first.instruction;
    if (now != barrier->first.instruction && now->is_aligned &&
        barrier->first.instruction->is_aligned) {
        CT_SIM_ANNOUNCE(warp->machine, sync_error, CT_SIM_BARRIERS_DIFFER, step, 0, &barrier->first,
                        0);
    }
    barrier->thread_count += (uint32_t)__builtin_popcount(step->threads);
    if (now->detail >= CT_SIM_BARRIER_COUNT)
        barrier->true_count += (uint32_t)__builtin_popcount(
            step->threads & ct_sim_other_than(&warp->registers.file[now->rows[PREDICATE]], 0));
}

void ct_sim_enter_barrier(ct_sim_warp *warp, const ct_sim_step *step, ct_sim_group group)
{
    enum { MOST_CALLS = 32 };
    group.state = CT_SIM_AT_BARRIER;
    ct_sim_park(warp, group);
    if (group.threads == warp->live || operand_of(step, EXPECTED))
        return;
    uint32_t others = 0, calls[MOST_CALLS], depth = 0;
    for (uint32_t index = 0; index < warp->group_count; ++index)
        others |= warp->groups[index].state == CT_SIM_AT_BARRIER ? 0 : warp->groups[index].threads;
    for (; depth < group.depth && depth < MOST_CALLS; ++depth)
        calls[depth] = warp->frames.items[depth].of[__builtin_ctz(group.threads)].call;
    if (others) {
        CT_SIM_ANNOUNCE(warp->machine, await_rest_of_warp, step, others, calls, depth);
    }
}

void ct_sim_try_barrier(ct_sim_warp *warp)
{
    if (warp->has_arrived)
        return;
    const ct_sim_step first = ct_sim_step_of_group(warp, warp->groups);
    if (warp->groups[0].state != CT_SIM_AT_BARRIER)
        return;
    for (uint32_t index = 1; index < warp->group_count; ++index) {
        const ct_sim_step step = ct_sim_step_of_group(warp, &warp->groups[index]);
        if (warp->groups[index].state != CT_SIM_AT_BARRIER ||
            operand_of(&step, NUMBER) != operand_of(&first, NUMBER))
            return;
    }
    const uint32_t number = operand_of(&first, NUMBER), expected = operand_of(&first, EXPECTED);
    if (number >= CT_SIM_BARRIERS || expected % CT_SIM_WARP) {
        ct_sim_stop(warp, &first, CT_SIM_ILLEGAL_INSTRUCTION,
                    "barrier %u for %u threads: there are %d barriers, and they count whole warps",
                    number, expected, CT_SIM_BARRIERS);
        return;
    }
    ct_sim_barrier *barrier = &warp->slot->barriers[number];
    for (uint32_t index = 0; index < warp->group_count; ++index) {
        const ct_sim_step step = ct_sim_step_of_group(warp, &warp->groups[index]);
        count_in(warp, barrier, &step);
    }
    barrier->expected = expected / CT_SIM_WARP;
    barrier->warp_count += 1;
    warp->slot->busy_barriers |= 1U << number;
    barrier->arrived[warp->number] = warp->live;
    if (first.instruction->detail == CT_SIM_BARRIER_ARRIVE) {
        const ct_sim_step all = ct_sim_step_of(warp, first.instruction, warp->live);
        CT_SIM_ANNOUNCE(warp->machine, arrive, &all, number);
        ct_sim_resume(warp, warp->live);
    } else {
        barrier->waited[warp->number] = warp->live;
        warp->has_arrived = true;
    }
    try_to_open(warp->slot, number);
}
