#include "sim/machine/habits.h"

CT_SIM_INLINE ct_sim_shape shape_of_half(const uint32_t distances[CT_SIM_HALF], unsigned width)
{
    uint32_t apart = 0, out_of_turn = 0;
    for (uint32_t thread = 0; thread < CT_SIM_HALF; ++thread) {
        apart |= distances[thread] - distances[0];
        out_of_turn |= distances[thread] - distances[0] - (thread << width);
    }
    return !apart ? CT_SIM_SAME : !out_of_turn ? CT_SIM_IN_TURN : CT_SIM_SCATTERED;
}

CT_SIM_VECTORISED static bool learn_shape(ct_sim_habit *restrict habit, const ct_sim_access *access,
                                          const uint32_t *low, const uint32_t *high)
{
    const uint32_t threads = access->step.threads, bytes = access->bytes;
    const unsigned lead = (unsigned)__builtin_ctz(threads), width = (unsigned)__builtin_ctz(bytes);
    const uint32_t first = low[lead], first_high = high[lead], zeroth = first - lead * bytes;
    const uint32_t high_bits = access->space == CT_SIM_SHARED ? 0 : UINT32_MAX;
    uint32_t least = first, most = first, faults = 0, out_of_turn = 0;
    for (int thread = 0; thread < CT_SIM_WARP; ++thread) {
        const uint32_t takes_part = ct_sim_spread(threads, thread);
        const uint32_t own = first ^ ((low[thread] ^ first) & takes_part);
        least = own < least ? own : least;
        most = own > most ? own : most;
        faults |=
            ((high[thread] ^ first_high) & high_bits & takes_part) | ((own ^ first) & (bytes - 1));
        out_of_turn |= (own - zeroth - ((uint32_t)thread << width)) & takes_part;
    }
    for (int thread = 0; thread < CT_SIM_WARP; ++thread)
        habit->distances.of[thread] = (low[thread] - least) & ct_sim_spread(threads, thread);
    habit->threads = faults ? 0 : threads;
    habit->lead = first - least;
    habit->spread = most - least;
    habit->room = 0;
    habit->shape = !habit->spread               ? CT_SIM_SAME
                   : out_of_turn || habit->lead ? CT_SIM_SCATTERED
                                                : CT_SIM_IN_TURN;
    for (size_t half = 0; half < 2; ++half)
        habit->halves[half] = habit->shape == CT_SIM_SCATTERED
                                  ? shape_of_half(habit->distances.of + half * CT_SIM_HALF, width)
                                  : habit->shape;
    return !faults;
}

bool ct_sim_learn_shape(ct_sim_habit *habit, const ct_sim_access *access, const uint32_t *low,
                        const uint32_t *high)
{
    return learn_shape(habit, access, low, high);
}

bool ct_sim_learn_window(ct_sim_habit *habit, const ct_sim_warp *warp, const ct_sim_access *access,
                         uint64_t lowest)
{
    const ct_sim_window *window = &habit->window;
    const uint64_t needed = (uint64_t)habit->spread + access->bytes;
    const bool allows = ct_sim_find_window(warp, lowest, &habit->window) &&
                        ct_sim_is_right_space(access->motion, access->space, window) &&
                        (access->motion == CT_SIM_READ || !window->is_read_only) &&
                        window->bytes >= needed;
    habit->room = allows ? window->bytes - needed + 1 : 0;
    const bool holds = ct_sim_has_room(habit, lowest, access->bytes);
    /* Each warp has stacks of its own, which move and grow. */
    if (holds && window->space == CT_SIM_LOCAL)
        habit->room = 0;
    return holds;
}

void ct_sim_forget_habits(ct_sim_machine *machine)
{
    for (uint32_t index = 0; index < machine->kernel->habit_count; ++index)
        machine->habits[index].room = 0;
}
