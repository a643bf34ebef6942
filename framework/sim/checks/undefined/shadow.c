#include "sim/checks/undefined/shadow.h"

static size_t chunks_for(size_t bytes)
{
    return bytes / CT_SIM_CHUNK_BYTES + 2;
}

ct_sim_marks *ct_sim_make_marks(size_t bytes, bool is_defined)
{
    /* Pages of it that stay zero cost nothing. */
    const size_t chunks = chunks_for(bytes), spelt_bytes = chunks * CT_SIM_CHUNK_BYTES;
    const size_t all = sizeof(ct_sim_marks) + chunks * (sizeof(uint64_t) + 1) + 2 * spelt_bytes;
    ct_sim_marks *marks = calloc(1, all);
    if (!marks)
        marks = ct_sim_zeros(all);
    marks->known = (uint64_t *)(marks + 1);
    marks->origins = (uint32_t *)(marks->known + chunks);
    marks->bits = (char *)marks->origins + spelt_bytes;
    marks->is_spelt = (bool *)(marks->bits + spelt_bytes);
    if (is_defined)
        memset(marks->known, 0xff, chunks * sizeof *marks->known);
    return marks;
}

void ct_sim_reset_marks(ct_sim_marks *marks, size_t bytes)
{
    const size_t chunks = chunks_for(bytes);
    memset(marks->known, 0, chunks * sizeof *marks->known);
    memset(marks->is_spelt, 0, chunks);
    if (marks->has_origins)
        memset(marks->origins, 0, chunks * CT_SIM_CHUNK_BYTES);
    marks->has_origins = false;
    marks->known_begin = marks->known_end = 0;
}

uint64_t ct_sim_first_undefined(const ct_sim_marks *marks, uint64_t begin, uint64_t end)
{
    while ((begin = ct_sim_first_unknown(marks, begin, end)) < end && !ct_sim_bits_at(marks, begin))
        ++begin;
    return begin;
}

bool ct_sim_are_all_known(ct_sim_marks *marks, uint64_t begin, uint64_t end)
{
    if (begin < marks->known_begin || begin > marks->known_end)
        marks->known_begin = marks->known_end = begin;
    if (marks->known_end < end)
        marks->known_end = ct_sim_first_unknown(marks, marks->known_end, end);
    return marks->known_end >= end;
}

static void forget(ct_sim_marks *marks, uint64_t begin, uint64_t end)
{
    if (begin < marks->known_end && end > marks->known_begin)
        marks->known_end = begin > marks->known_begin ? begin : marks->known_begin;
    for (; begin < end; begin = ct_sim_next_chunk(begin))
        if (marks->known[begin / CT_SIM_CHUNK_BYTES])
            marks->known[begin / CT_SIM_CHUNK_BYTES] &= ~ct_sim_bits_for(begin, end);
}

void ct_sim_undefine_bytes(ct_sim_marks *marks, uint64_t begin, uint64_t end)
{
    forget(marks, begin, end);
    for (uint64_t next; begin < end; begin = next) {
        next = ct_sim_next_chunk(begin);
        if (marks->is_spelt[begin / CT_SIM_CHUNK_BYTES])
            memset(marks->bits + begin, 0xff, (next < end ? next : end) - begin);
    }
}

/* Byte N is all ones if bit N is set. */
static uint64_t widened(uint8_t bits)
{
    const uint64_t ones = UINT64_C(0x0101010101010101);
    const uint64_t own = bits * ones & UINT64_C(0x8040201008040201);
    return ((own + 0x7f * ones) >> 7 & ones) * 0xff;
}

void ct_sim_spell_out(ct_sim_marks *marks, uint64_t begin, uint64_t end)
{
    for (; marks->known && begin < end; begin = ct_sim_next_chunk(begin)) {
        const size_t chunk = begin / CT_SIM_CHUNK_BYTES;
        uint64_t *bits = (uint64_t *)(marks->bits + chunk * CT_SIM_CHUNK_BYTES);
        if (!marks->is_spelt[chunk])
            memset(bits, 0xff, CT_SIM_CHUNK_BYTES);
        marks->is_spelt[chunk] = true;
        for (uint64_t known = marks->known[chunk]; known; known >>= 8)
            *bits++ &= ~widened((uint8_t)known);
    }
}

void ct_sim_open_bits(ct_sim_marks *marks, uint64_t begin, uint64_t end)
{
    if (!marks->known)
        return;
    ct_sim_spell_out(marks, begin, end);
    forget(marks, begin, end);
}
