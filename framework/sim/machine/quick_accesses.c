/* The usual access, with AVX-512: all threads within one window. Compilers make several times as
 * many instructions of the portable way, in accesses.c, which this leaves all other cases to. */
#include "sim/machine/windows.h"

#ifdef __x86_64__
#include <immintrin.h>

#define AVX512 __attribute__((target("avx512f,avx512bw")))

enum { HALF_WARP = CT_SIM_WARP / 2, FARTHEST_FROM_LEAD = 1 << 30, PREFETCH_BYTES = 1024 };

/* Where threads are, from the first of them, which is the lead. */
typedef struct {
    __m512i distances[2];
    uint64_t lead_offset;
    unsigned lead;
    /* The threads that are not where the lead is; and those not at their turn after it. */
    uint32_t apart, out_of_turn;
} places;

AVX512 CT_SIM_INLINE __m512i all(uint32_t value)
{
    return _mm512_set1_epi32((int)value);
}

AVX512 CT_SIM_INLINE __m512i half_of(const ct_sim_row *row, size_t half)
{
    return _mm512_load_si512(&row->of[half * HALF_WARP]);
}

CT_SIM_INLINE __mmask16 half_mask(uint32_t threads, size_t half)
{
    return (__mmask16)(threads >> half * HALF_WARP);
}

CT_SIM_INLINE uint32_t least_of(uint64_t a, uint32_t b)
{
    const uint32_t less = a < b ? (uint32_t)a : b;
    return less < FARTHEST_FROM_LEAD ? less : FARTHEST_FROM_LEAD;
}

/* False unless every thread is aligned and within the lead's window. */
AVX512 CT_SIM_INLINE bool locate(const ct_sim_warp *warp, const ct_sim_instruction *now,
                                 uint32_t threads, ct_sim_window *found, places *where)
{
    const uint32_t *address_rows = now->rows + now->destination_count;
    const ct_sim_row *low = &warp->registers.file[address_rows[0]];
    const ct_sim_row *high = &warp->registers.file[address_rows[1]];
    const bool is_shared = now->space == CT_SIM_SHARED;
    const unsigned lead = (unsigned)__builtin_ctz(threads);
    const uint32_t first = low->of[lead], bytes = now->bytes;
    const uint32_t first_high = is_shared ? CT_SIM_SHARED_HIGH : high->of[lead];
    const uint64_t address = ((uint64_t)first_high << 32 | first) + (uint64_t)now->offset;
    if (address & (bytes - 1) || !ct_sim_find_window(warp, address, found))
        return false;
    const uint64_t before = address - found->start;
    if (before >= found->bytes || found->bytes - before < bytes)
        return false;
    const uint32_t below = least_of(before, first);
    const uint32_t above = least_of(found->bytes - before - bytes, UINT32_MAX - first);

    *where = (places){.lead_offset = address - found->origin, .lead = lead};
    uint32_t strays = 0;
    for (size_t half = 0; half < 2; ++half) {
        const __m512i distance = _mm512_sub_epi32(half_of(low, half), all(first));
        const __m512i turn =
            _mm512_sll_epi32(_mm512_add_epi32(_mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10,
                                                                11, 12, 13, 14, 15),
                                              all(half * HALF_WARP - lead)),
                             _mm_cvtsi32_si128(__builtin_ctz(bytes)));
        __mmask16 stray =
            _mm512_cmpgt_epu32_mask(_mm512_add_epi32(distance, all(below)), all(below + above)) |
            _mm512_test_epi32_mask(distance, all(bytes - 1));
        if (!is_shared)
            stray |= _mm512_cmpneq_epi32_mask(half_of(high, half), all(first_high));
        const size_t shift = half * HALF_WARP;
        strays |= (uint32_t)stray << shift;
        where->apart |= (uint32_t)_mm512_test_epi32_mask(distance, distance) << shift;
        where->out_of_turn |= (uint32_t)_mm512_cmpneq_epi32_mask(distance, turn) << shift;
        where->distances[half] = _mm512_maskz_mov_epi32(half_mask(threads, half), distance);
    }
    where->apart &= threads;
    where->out_of_turn &= threads;
    return !(strays & threads);
}

/* Sixteen threads. Plain loads are faster than a gather. */
AVX512 CT_SIM_INLINE void read_half(const char *lead, __m512i distances, __mmask16 threads,
                                    uint32_t *to)
{
    const __m512i turns =
        _mm512_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 44, 48, 52, 56, 60);
    const __m512i first = _mm512_broadcastd_epi32(_mm512_castsi512_si128(distances));
    const char *start = lead + _mm_cvtsi128_si32(_mm512_castsi512_si128(distances));
    __m512i words;
    if (!_mm512_mask_cmpneq_epi32_mask(threads, distances, first)) {
        words = all(*(const uint32_t *)start);
    } else if (!_mm512_mask_cmpneq_epi32_mask(threads, distances, _mm512_add_epi32(first, turns))) {
        words = _mm512_maskz_loadu_epi32(threads, start);
        __builtin_prefetch(start + PREFETCH_BYTES);
    } else if (threads == UINT16_MAX) {
        /* Volatile, or the compiler makes a gather of it again. */
        volatile int32_t each[HALF_WARP];
        _mm512_storeu_si512((void *)each, distances);
        for (size_t thread = 0; thread < HALF_WARP; ++thread)
            ((volatile uint32_t *)to)[thread] = *(const uint32_t *)(lead + each[thread]);
        return;
    } else {
        words = _mm512_i32gather_epi32(distances, lead, 1);
    }
    _mm512_store_si512(to, _mm512_mask_mov_epi32(_mm512_load_si512(to), threads, words));
}

AVX512 CT_SIM_INLINE void read_words(const char *lead, const places *where, ct_sim_row *row,
                                     uint32_t threads)
{
    for (size_t half = 0; half < 2; ++half)
        read_half(lead, where->distances[half], half_mask(threads, half),
                  &row->of[half * HALF_WARP]);
}

/* For threads that are in turn. */
AVX512 CT_SIM_INLINE void write_words(char *lead, const places *where, const ct_sim_row *row,
                                      uint32_t threads)
{
    char *start = lead - where->lead * sizeof *row->of;
    for (size_t half = 0; half < 2; ++half)
        _mm512_mask_storeu_epi32(start + half * sizeof(__m512i), half_mask(threads, half),
                                 half_of(row, half));
    __builtin_prefetch(start + PREFETCH_BYTES);
    __builtin_prefetch(start + PREFETCH_BYTES + sizeof(__m512i));
}

AVX512 CT_SIM_INLINE void describe(ct_sim_access *access, const places *where,
                                   uint64_t offsets[CT_SIM_WARP])
{
    access->stride = where->apart ? access->bytes : 0;
    access->first = where->lead_offset - (uint64_t)where->lead * access->stride;
    access->offsets = where->apart && where->out_of_turn ? offsets : NULL;
    for (size_t part = 0; access->offsets && part < 4; ++part) {
        const __m512i half = where->distances[part / 2];
        const __m256i eight =
            part % 2 ? _mm512_extracti64x4_epi64(half, 1) : _mm512_castsi512_si256(half);
        _mm512_storeu_si512(offsets + 8 * part,
                            _mm512_add_epi64(_mm512_cvtepi32_epi64(eight),
                                             _mm512_set1_epi64((long long)where->lead_offset)));
    }
}

AVX512 bool ct_sim_make_quick_access(ct_sim_warp *warp, const ct_sim_step *step)
{
    const ct_sim_instruction *now = step->instruction;
    const ct_sim_motion motion = ct_sim_motion_of(now);
    ct_sim_window found;
    places where;
    if (!locate(warp, now, step->threads, &found, &where) ||
        !ct_sim_is_right_space(motion, now->space, &found) ||
        (motion != CT_SIM_READ && found.is_read_only))
        return false;

    const ct_sim_machine *machine = warp->machine;
    ct_sim_row *file = warp->registers.file;
    const bool is_word = now->bytes == 4 && now->element_bytes == 4 && found.space != CT_SIM_LOCAL;
    if (is_word && motion == CT_SIM_WRITE && !where.out_of_turn && !machine->audience.count &&
        !machine->is_suspicious) {
        write_words(found.storage + where.lead_offset, &where, &file[now->rows[2]], step->threads);
        return true;
    }
    const bool reads_words = is_word && motion == CT_SIM_READ;
    if (!reads_words || machine->audience.count) {
        uint64_t offsets[CT_SIM_WARP];
        ct_sim_access access;
        ct_sim_begin_access(&access, step);
        describe(&access, &where, offsets);
        if (!reads_words) {
            ct_sim_move_within(warp, &access, &found);
            return true;
        }
        access.space = found.space;
        access.allocation = found.allocation;
        access.storage = found.storage;
        CT_SIM_ANNOUNCE(machine, access, &access);
    }
    read_words(found.storage + where.lead_offset, &where, &file[now->rows[0]], step->threads);
    return true;
}
#else
bool ct_sim_make_quick_access(ct_sim_warp *warp, const ct_sim_step *step)
{
    (void)warp, (void)step;
    return false;
}
#endif
