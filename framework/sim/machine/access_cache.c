#include "sim/machine/access_cache.h"

CT_SIM_INLINE ct_sim_shape shape_of_half(const uint32_t distances[CT_SIM_HALF], unsigned width)
{
    uint32_t apart = 0, out_of_turn = 0;
    for (uint32_t thread = 0; thread < CT_SIM_HALF; ++thread) {
        apart |= distances[thread] - distances[0];
        out_of_turn |= distances[thread] - distances[0] - (thread << width);
    }
    return !apart ? CT_SIM_SAME : !out_of_turn ? CT_SIM_IN_TURN : CT_SIM_SCATTERED;
}

CT_SIM_VECTORISED static bool learn_shape(ct_sim_access_cache *restrict cache,
                                          const ct_sim_access *access, const uint32_t *low,
                                          const uint32_t *high)
{
    const uint32_t threads = access->step.threads, bytes = access->bytes;
    const unsigned lead = (unsigned)__builtin_ctz(threads), width = (unsigned)__builtin_ctz(bytes);
    const uint32_t sign = ct_sim_sign_bit(access->space == CT_SIM_SHARED);
    const uint32_t first = low[lead] ^ sign, first_high = high[lead], zeroth = first - lead * bytes;
    uint32_t least = first, most = first, faults = 0, out_of_turn = 0;
    for (int thread = 0; thread < CT_SIM_WARP; ++thread) {
        const uint32_t takes_part = ct_sim_spread(threads, thread);
        const uint32_t own = first ^ ((low[thread] ^ low[lead]) & takes_part);
        least = own < least ? own : least;
        most = own > most ? own : most;
        faults |= ((high[thread] ^ first_high) & takes_part) | ((own ^ first) & (bytes - 1));
        out_of_turn |= (own - zeroth - ((uint32_t)thread << width)) & takes_part;
    }
    for (int thread = 0; thread < CT_SIM_WARP; ++thread)
        cache->distances.of[thread] =
            (low[thread] - (least ^ sign)) & ct_sim_spread(threads, thread);
    uint32_t followers = 0;
    for (int thread = 1; thread < CT_SIM_WARP; ++thread)
        followers |=
            -(uint32_t)(low[thread] - low[thread - 1] == bytes) & ct_sim_own_bits.of[thread];
    cache->followers = followers;
    cache->is_confirmed = false;
    cache->threads = faults ? 0 : threads;
    cache->lead = first - least;
    cache->spread = most - least;
    cache->room = 0;
    cache->shape = !cache->spread               ? CT_SIM_SAME
                   : out_of_turn || cache->lead ? CT_SIM_SCATTERED
                                                : CT_SIM_IN_TURN;
    for (size_t half = 0; half < 2; ++half)
        cache->halves[half] = cache->shape == CT_SIM_SCATTERED
                                  ? shape_of_half(cache->distances.of + half * CT_SIM_HALF, width)
                                  : cache->shape;
    return !faults;
}

bool ct_sim_learn_shape(ct_sim_access_cache *cache, const ct_sim_access *access,
                        const uint32_t *low, const uint32_t *high)
{
    return learn_shape(cache, access, low, high);
}

static bool may_be_ignored(const ct_sim_access *access)
{
    const ct_sim_instruction *now = access->step.instruction;
    return now->kind == CT_SIM_LOAD ? now->site.scope == CT_SIM_WEAK && !now->site.is_spin
                                    : now->kind == CT_SIM_ATOMIC && !now->site.is_poll;
}

static void forget_answers(ct_sim_access_cache *cache, const ct_sim_warp *warp,
                           const ct_sim_access *access)
{
    enum { MOST_VARIABLES = 32 };
    const ct_sim_region *region = &cache->region;
    const ct_sim_machine *machine = warp->machine;
    const size_t variable = region->space == CT_SIM_SHARED
                                ? (size_t)(region->span - machine->kernel->shared.items)
                                : SIZE_MAX;
    cache->is_ignored = !machine->setup.observer_count && region->space != CT_SIM_LOCAL;
    cache->was_asked = cache->is_ignored || region->space != CT_SIM_GLOBAL ||
                       access->kind != CT_SIM_READ || !may_be_ignored(access);
    cache->variable_bit = variable < MOST_VARIABLES && may_be_ignored(access)
                              ? UINT64_C(1) << (2 * variable + (access->kind == CT_SIM_UPDATE))
                              : 0;
}

bool ct_sim_learn_region(ct_sim_access_cache *cache, const ct_sim_warp *warp,
                         const ct_sim_access *access, uint64_t lowest)
{
    ct_sim_region *region = &cache->region;
    const uint64_t needed = (uint64_t)cache->spread + access->bytes;
    if (lowest - region->start >= region->bytes) {
        if (!ct_sim_find_region(warp, lowest, region) ||
            !ct_sim_is_right_space(access->kind, access->space, region) ||
            (access->kind != CT_SIM_READ && region->is_read_only))
            region->bytes = 0;
        else
            forget_answers(cache, warp, access);
    }
    cache->room = region->bytes >= needed ? region->bytes - needed + 1 : 0;
    const bool holds = ct_sim_has_room(cache, lowest, access->bytes);
    /* Each warp has stacks of its own, which move and grow. */
    if (region->space == CT_SIM_LOCAL)
        cache->room = region->bytes = 0;
    return holds;
}

bool ct_sim_do_all_ignore(const ct_sim_setup *setup, const ct_sim_region *region,
                          const ct_sim_access *access)
{
    const uint64_t begin = region->start - region->origin;
    bool all = true;
    for (size_t index = 0; index < setup->observer_count; ++index) {
        const ct_sim_observer *each = &setup->observers[index];
        all &= !each->on->access ||
               (each->on->can_ignore &&
                each->on->can_ignore(each->state, access, begin, begin + region->bytes));
    }
    return all;
}

void ct_sim_offer_to_ignore(ct_sim_access_cache *cache, const ct_sim_warp *warp,
                            const ct_sim_access *access)
{
    ct_sim_block_slot *slot = warp->slot;
    if (!cache->was_asked) {
        cache->was_asked = true;
        cache->is_ignored = ct_sim_do_all_ignore(&warp->machine->setup, &cache->region, access);
    } else if (cache->variable_bit & ~slot->asked) {
        slot->asked |= cache->variable_bit;
        if (ct_sim_do_all_ignore(&warp->machine->setup, &cache->region, access))
            slot->ignored |= cache->variable_bit;
    }
}

void ct_sim_clear_access_caches(ct_sim_machine *machine)
{
    for (uint32_t index = 0; index < machine->kernel->access_cache_count; ++index)
        machine->access_caches[index].room = machine->access_caches[index].region.bytes = 0;
}
