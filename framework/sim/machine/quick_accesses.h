/* The usual load or store: a whole warp hits in the access cache, and each thread moves one, two or
 * four words. This is part of the loop in warps.c, so it has that loop's vector instructions. */
#ifndef CT_SIM_MACHINE_QUICK_ACCESSES_H
#define CT_SIM_MACHINE_QUICK_ACCESSES_H

#include "sim/machine/access_cache.h"

enum { CT_SIM_MOST_WORDS = CT_SIM_WIDEST_ACCESS / 4 };

CT_SIM_INLINE void ct_sim_prefetch(uintptr_t address, size_t words)
{
    enum { CACHE_LINE = 64 };
    for (size_t at = 0; at < words * sizeof(ct_sim_row); at += CACHE_LINE)
        __builtin_prefetch((const void *)(address + at));
}

CT_SIM_INLINE void ct_sim_read_half(uint32_t *restrict to, const char *lowest,
                                    const uint32_t *distances, ct_sim_shape shape)
{
    if (shape == CT_SIM_IN_TURN) {
        ct_sim_copy_half(to, lowest + *distances);
    } else if (shape == CT_SIM_SAME) {
        const uint32_t word = *(const uint32_t *)(lowest + *distances);
        for (int thread = 0; thread < CT_SIM_HALF; ++thread)
            to[thread] = word;
    } else {
        for (int thread = 0; thread < CT_SIM_HALF; ++thread)
            to[thread] = *(const uint32_t *)(lowest + distances[thread]);
    }
}

CT_SIM_INLINE void ct_sim_read_words(ct_sim_row *file, const uint32_t *rows, size_t words,
                                     const char *lowest, const ct_sim_access_cache *cache)
{
    const uint32_t *distances = cache->distances.of, *values = (const uint32_t *)lowest;
    if (words == 1 || cache->shape == CT_SIM_SAME) {
        for (size_t word = 0; word < words; ++word) {
            uint32_t *to = file[rows[word]].of;
            ct_sim_read_half(to, lowest + 4 * word, distances, cache->halves[0]);
            ct_sim_read_half(to + CT_SIM_HALF, lowest + 4 * word, distances + CT_SIM_HALF,
                             cache->halves[1]);
        }
        return;
    }
    ct_sim_row packed[CT_SIM_MOST_WORDS], results[CT_SIM_MOST_WORDS];
    if (cache->shape == CT_SIM_SCATTERED) {
        for (size_t thread = 0; thread < CT_SIM_WARP; ++thread)
            memcpy((uint32_t *)packed + thread * words, lowest + distances[thread], 4 * words);
        values = (const uint32_t *)packed;
    }
    for (size_t thread = 0; thread < CT_SIM_WARP; ++thread)
        for (size_t word = 0; word < words; ++word)
            results[word].of[thread] = values[thread * words + word];
    for (size_t word = 0; word < words; ++word)
        ct_sim_copy_row(&file[rows[word]], &results[word]);
}

/* Gives each thread's words in turn, in `packed` or in the file. */
CT_SIM_INLINE const ct_sim_row *ct_sim_pack_words(const ct_sim_row *file, const uint32_t *rows,
                                                  size_t words, ct_sim_row *restrict packed)
{
    if (words == 1)
        return &file[*rows];
    const ct_sim_row *sources[CT_SIM_MOST_WORDS];
    for (size_t word = 0; word < words; ++word)
        sources[word] = &file[rows[word]];
    for (size_t thread = 0; thread < CT_SIM_WARP; ++thread)
        for (size_t word = 0; word < words; ++word)
            ((uint32_t *)packed)[thread * words + word] = sources[word]->of[thread];
    return packed;
}

CT_SIM_INLINE void ct_sim_write_words(char *lowest, const ct_sim_row *packed, size_t words,
                                      const ct_sim_access_cache *cache, bool is_descending)
{
    const uint32_t *distances = cache->distances.of, *values = (const uint32_t *)packed;
    if (cache->shape == CT_SIM_IN_TURN)
        for (size_t word = 0; word < words; ++word)
            ct_sim_copy_row(lowest + word * sizeof *packed, &packed[word]);
    else if (is_descending)
        for (size_t thread = CT_SIM_WARP; thread-- > 0;)
            memcpy(lowest + distances[thread], values + thread * words, 4 * words);
    else
        for (size_t thread = 0; thread < CT_SIM_WARP; ++thread)
            memcpy(lowest + distances[thread], values + thread * words, 4 * words);
}

/* `is_plain` says that the threads are in turn, and that nothing observes them. */
CT_SIM_INLINE const ct_sim_instruction *ct_sim_move_words(ct_sim_warp *warp,
                                                          const ct_sim_instruction *now,
                                                          ct_sim_access_cache *cache, uint64_t base,
                                                          size_t words, bool is_plain)
{
    /* The next warps, or passes of a loop, are likely to go on as this one did from the last. */
    enum { STEPS_AHEAD = 4 };
    const uint64_t ahead = STEPS_AHEAD * (base - cache->last_base);
    cache->last_base = base;
    const ct_sim_machine *machine = warp->machine;
    ct_sim_row *file = warp->registers.file, room[CT_SIM_MOST_WORDS];
    char *storage = ct_sim_storage_of(warp, &cache->region);
    const bool is_store = now->kind == CT_SIM_STORE;
    const bool prefetches = cache->shape == CT_SIM_IN_TURN && cache->region.space == CT_SIM_GLOBAL;
    do {
        const uint64_t lowest = base + (uint64_t)now->offset;
        if (!ct_sim_has_room(cache, lowest, 4 * (uint32_t)words))
            break;
        char *at = storage + (lowest - cache->region.origin);
        if (prefetches)
            ct_sim_prefetch((uintptr_t)at + ahead, words);
        const ct_sim_row *packed =
            is_store ? ct_sim_pack_words(file, now->rows + 2, words, room) : NULL;
        if (!is_plain && machine->setup.observer_count)
            ct_sim_announce_words(warp, now, lowest, packed);
        if (is_plain && is_store)
            ct_sim_copy_row(at, packed);
        else if (is_plain)
            ct_sim_copy_row(&file[*now->rows], at);
        else if (is_store)
            ct_sim_write_words(at, packed, words, cache, machine->is_descending);
        else
            ct_sim_read_words(file, now->rows, words, at, cache);
    } while (now++->is_repeated && (is_plain || !ct_sim_is_watched(warp)));
    return now;
}

/* For an instruction that `moves_words`. Makes it and those that repeat it for as long as the cache
 * holds, and gives the first that it did not make. */
CT_SIM_INLINE const ct_sim_instruction *ct_sim_make_quick_accesses(ct_sim_warp *warp,
                                                                   const ct_sim_instruction *now)
{
    const ct_sim_machine *machine = warp->machine;
    ct_sim_access_cache *cache = &machine->access_caches[now->target];
    const ct_sim_row *file = warp->registers.file;
    const uint32_t *address = now->rows + now->destination_count;
    const uint32_t *low = file[address[0]].of, *high = file[address[1]].of;
    const bool is_shared = now->space == CT_SIM_SHARED;
    if (!ct_sim_has_shape(cache, CT_SIM_ALL_THREADS, is_shared, low, high) ||
        (machine->is_suspicious && now->kind == CT_SIM_STORE))
        return now;
    const uint64_t base = ct_sim_lowest_address(cache, CT_SIM_ALL_THREADS, is_shared, low, high);
    if (now->bytes == 4 && cache->shape == CT_SIM_IN_TURN && !machine->setup.observer_count)
        return ct_sim_move_words(warp, now, cache, base, 1, true);
    return now->bytes == 4   ? ct_sim_move_words(warp, now, cache, base, 1, false)
           : now->bytes == 8 ? ct_sim_move_words(warp, now, cache, base, 2, false)
                             : ct_sim_move_words(warp, now, cache, base, 4, false);
}

#endif
