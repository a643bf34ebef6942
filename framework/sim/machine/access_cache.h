/* An instruction's threads mostly lie as they did the last time that any warp ran it, and in the
 * same buffer. To confirm that costs far less than to find it out. */
#ifndef CT_SIM_MACHINE_ACCESS_CACHE_H
#define CT_SIM_MACHINE_ACCESS_CACHE_H

#include "sim/machine/regions.h"

/* In turn, each thread's bytes follow those of the thread before it. */
typedef enum { CT_SIM_SAME, CT_SIM_IN_TURN, CT_SIM_SCATTERED } ct_sim_shape;

typedef struct ct_sim_access_cache {
    /* From the lowest address; 0 for a thread that takes no part. */
    ct_sim_row distances;
    /* 0 until the threads have been measured. */
    uint32_t threads;
    /* The distance of the first thread, and the greatest. */
    uint32_t lead, spread;
    uint32_t followers;
    /* Of the warp, and of each half, which is a row in a block that is 16 wide. */
    uint8_t shape, halves[2];
    /* The group that is running has that shape, from `base` on. Before, it was `step` lower. */
    bool is_confirmed;
    uint64_t base, step;
    /* For global memory, what the observers said. For a shared variable, its bit for this kind of
     * access in what they said of the block; or 0. */
    bool was_asked, is_ignored;
    uint64_t variable_bit;
    /* For this many lowest addresses from the region's start, it holds every thread. */
    uint64_t room;
    ct_sim_region region;
} ct_sim_access_cache;

/* False unless the threads share a high word, and are aligned if the lowest is. */
bool ct_sim_learn_shape(ct_sim_access_cache *cache, const ct_sim_access *access,
                        const uint32_t *low, const uint32_t *high);

/* False unless one region holds all threads, and allows the access. */
bool ct_sim_learn_region(ct_sim_access_cache *cache, const ct_sim_warp *warp,
                         const ct_sim_access *access, uint64_t lowest);

bool ct_sim_do_all_ignore(const ct_sim_setup *setup, const ct_sim_region *region,
                          const ct_sim_access *access);

/* Asks the observers about the cache's region, unless they have been asked. */
void ct_sim_offer_to_ignore(ct_sim_access_cache *cache, const ct_sim_warp *warp,
                            const ct_sim_access *access);

CT_SIM_INLINE bool ct_sim_is_ignored(const ct_sim_access_cache *cache, const ct_sim_warp *warp)
{
    return (cache->is_ignored || warp->slot->ignored & cache->variable_bit) &&
           !ct_sim_is_watched(warp);
}

/* The low word of a shared address has a sign. With this bit flipped, they compare as unsigned. */
CT_SIM_INLINE uint32_t ct_sim_sign_bit(bool is_shared)
{
    return (uint32_t)is_shared << 31;
}

CT_SIM_INLINE uint64_t ct_sim_join_address(bool is_shared, uint32_t low, uint32_t high)
{
    const uint32_t sign = ct_sim_sign_bit(is_shared);
    return ((uint64_t)high << 32 | (low ^ sign)) - sign;
}

/* Whether the cache has these threads, at these distances. */
CT_SIM_INLINE bool ct_sim_has_shape(const ct_sim_access_cache *cache, uint32_t threads,
                                    bool is_shared, const uint32_t *low, const uint32_t *high)
{
    const unsigned first = (unsigned)__builtin_ctz(threads);
    const uint32_t lowest = low[first] - cache->lead;
    uint32_t differences = 0;
    for (int thread = 0; thread < CT_SIM_WARP; ++thread)
        differences |=
            (((low[thread] - lowest) ^ cache->distances.of[thread]) |
             (high[thread] ^ high[first])) &
            (threads == CT_SIM_ALL_THREADS ? UINT32_MAX : ct_sim_spread(threads, thread));
    return !differences && threads == cache->threads &&
           (lowest ^ ct_sim_sign_bit(is_shared)) <= UINT32_MAX - cache->spread;
}

/* Without the instruction's offset. */
CT_SIM_INLINE uint64_t ct_sim_lowest_address(const ct_sim_access_cache *cache, uint32_t threads,
                                             bool is_shared, const uint32_t *low,
                                             const uint32_t *high)
{
    const unsigned first = (unsigned)__builtin_ctz(threads);
    return ct_sim_join_address(is_shared, low[first] - cache->lead, high[first]);
}

CT_SIM_INLINE bool ct_sim_has_room(const ct_sim_access_cache *cache, uint64_t lowest,
                                   uint32_t bytes)
{
    return lowest - cache->region.start < cache->room && !(lowest & (bytes - 1));
}

CT_SIM_INLINE void ct_sim_note_base(ct_sim_access_cache *cache, uint64_t base)
{
    cache->step = base - cache->base;
    cache->base = base;
}

CT_SIM_INLINE void ct_sim_prefetch(uintptr_t address, size_t lines)
{
    enum { CACHE_LINE = 64 };
    for (size_t line = 0; line < lines; ++line)
        __builtin_prefetch((const void *)(address + line * CACHE_LINE));
}

/* The next warps, or passes of a loop, are likely to go on as this one did from the last. Blocks
 * that are 16 wide have neighbours that go on along each row. */
CT_SIM_INLINE void ct_sim_look_ahead(const char *at, const ct_sim_access_cache *cache, size_t words)
{
    enum { STEPS_AHEAD = 4, BLOCKS_AHEAD = 8 };
    const uintptr_t ahead = (uintptr_t)at + STEPS_AHEAD * cache->step,
                    beside = (uintptr_t)at + BLOCKS_AHEAD * words * sizeof(ct_sim_half_row);
    if (cache->shape == CT_SIM_IN_TURN) {
        ct_sim_prefetch(ahead, 2 * words);
    } else if (cache->halves[0] == CT_SIM_IN_TURN) {
        for (size_t half = 0; half < 2; ++half) {
            ct_sim_prefetch(ahead + cache->distances.of[half * CT_SIM_HALF], words);
            ct_sim_prefetch(beside + cache->distances.of[half * CT_SIM_HALF], words);
        }
    }
}

/* Sets where an access is in the storage of the cache's region. */
CT_SIM_INLINE void ct_sim_place_access(ct_sim_access *access, const ct_sim_access_cache *cache,
                                       uint64_t lowest, uint64_t offsets[restrict CT_SIM_WARP])
{
    const uint64_t offset = lowest - cache->region.origin;
    access->stride = cache->shape == CT_SIM_SAME ? 0 : access->bytes;
    access->first = offset - (uint64_t)__builtin_ctz(access->step.threads) * access->stride;
    access->offsets = NULL;
    access->lowest = offset;
    access->span = (uint64_t)cache->spread + access->bytes;
    if (cache->shape != CT_SIM_SCATTERED)
        return;
    for (int thread = 0; thread < CT_SIM_WARP; ++thread)
        offsets[thread] = offset + cache->distances.of[thread];
    access->offsets = offsets;
    access->followers = cache->followers;
}

#endif
