/* The usual load or store: a whole warp hits in the access cache, and each thread moves one, two or
 * four words. This is part of the loop in warps.c, so it has that loop's vector instructions. */
#ifndef CT_SIM_MACHINE_QUICK_ACCESSES_H
#define CT_SIM_MACHINE_QUICK_ACCESSES_H

#include "sim/machine/access_cache.h"

enum { CT_SIM_MOST_WORDS = CT_SIM_WIDEST_ACCESS / 4 };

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
    else if (cache->halves[0] == CT_SIM_IN_TURN && cache->halves[1] == CT_SIM_IN_TURN)
        for (size_t turn = 0, half = is_descending; turn < 2; ++turn, half ^= 1)
            for (size_t word = 0; word < words; ++word)
                ct_sim_copy_half(lowest + distances[half * CT_SIM_HALF] +
                                     word * sizeof(ct_sim_half_row),
                                 values + (half * words + word) * CT_SIM_HALF);
    else if (is_descending)
        for (size_t thread = CT_SIM_WARP; thread-- > 0;)
            memcpy(lowest + distances[thread], values + thread * words, 4 * words);
    else
        for (size_t thread = 0; thread < CT_SIM_WARP; ++thread)
            memcpy(lowest + distances[thread], values + thread * words, 4 * words);
}

CT_SIM_INLINE bool ct_sim_move_words(ct_sim_warp *warp, const ct_sim_instruction *now,
                                     const ct_sim_access_cache *cache, size_t words)
{
    const uint64_t lowest = cache->base + (uint64_t)now->offset;
    if (!ct_sim_has_room(cache, lowest, 4 * (uint32_t)words))
        return false;
    ct_sim_row *file = warp->registers.file, room[CT_SIM_MOST_WORDS];
    char *at = ct_sim_storage_of(warp, &cache->region) + (lowest - cache->region.origin);
    if (cache->region.space == CT_SIM_GLOBAL)
        ct_sim_look_ahead(at, cache, words);
    if (now->kind == CT_SIM_LOAD) {
        if (!ct_sim_is_ignored(cache, warp))
            ct_sim_announce_words(warp, now, lowest, NULL);
        ct_sim_read_words(file, now->rows, words, at, cache);
        return true;
    }
    if (warp->machine->is_suspicious)
        return false;
    const ct_sim_row *packed = ct_sim_pack_words(file, now->rows + 2, words, room);
    if (!cache->is_ignored)
        ct_sim_announce_words(warp, now, lowest, packed);
    if (!ct_sim_is_deferred(warp, cache->region.space))
        ct_sim_write_words(at, packed, words, cache, warp->machine->is_descending);
    return true;
}

/* For an instruction that `moves_words`. False, with nothing done, if the cache does not hold. */
CT_SIM_INLINE bool ct_sim_make_quick_access(ct_sim_warp *warp, const ct_sim_instruction *now)
{
    ct_sim_access_cache *cache = &warp->machine->access_caches[now->target];
    if (!now->shares_address || !cache->is_confirmed) {
        const ct_sim_row *file = warp->registers.file;
        const uint32_t *address = now->rows + now->destination_count;
        const uint32_t *low = file[address[0]].of, *high = file[address[1]].of;
        const bool is_shared = now->space == CT_SIM_SHARED;
        cache->is_confirmed = ct_sim_has_shape(cache, CT_SIM_ALL_THREADS, is_shared, low, high);
        if (!cache->is_confirmed)
            return false;
        ct_sim_note_base(cache,
                         ct_sim_lowest_address(cache, CT_SIM_ALL_THREADS, is_shared, low, high));
    }
    return now->bytes == 4   ? ct_sim_move_words(warp, now, cache, 1)
           : now->bytes == 8 ? ct_sim_move_words(warp, now, cache, 2)
                             : ct_sim_move_words(warp, now, cache, 4);
}

#endif
