/* Carries undefined bits through bulk copies, st.async and wgmma. */
#include "sim/checks/undefined/state.h"

static ct_sim_marks *marks_in(const ct_sim_undefined *check, const ct_sim_memory *memory,
                              bool needs_bits)
{
    return memory->allocation ? ct_sim_marks_of(check, memory->allocation, needs_bits)
           : memory->block    ? check->blocks.items[memory->block->slot]->shared
                              : NULL;
}

static bool is_defined(const ct_sim_marks *marks, uint64_t offset, uint32_t bytes)
{
    return !marks || offset == CT_SIM_NO_SOURCE ||
           ct_sim_first_undefined(marks, offset, offset + bytes) == offset + bytes;
}

static uint32_t origin_at(ct_sim_undefined *check, const ct_sim_async *async,
                          const ct_sim_marks *marks, uint64_t offset)
{
    if (marks->has_origins && marks->origins[offset / 4])
        return marks->origins[offset / 4];
    const ct_sim_access read = {.step = async->step,
                                .space = async->from.allocation ? CT_SIM_GLOBAL : CT_SIM_SHARED,
                                .allocation = async->from.allocation,
                                .bytes = 4,
                                .element_bytes = 4,
                                .first = offset & -UINT64_C(4)};
    return ct_sim_origin_of_read(check, &read, (unsigned)__builtin_ctz(async->step.threads));
}

void ct_sim_follow_transfer(void *state, const ct_sim_async *async, bool completes_phase)
{
    (void)completes_phase;
    ct_sim_undefined *check = state;
    const bool replaces = !async->step.instruction->bulk->operation;
    for (size_t index = 0; index < async->piece_count; ++index) {
        const ct_sim_piece *piece = &async->pieces[index];
        const ct_sim_marks *from = marks_in(check, &async->from, false);
        const bool is_clean = is_defined(from, piece->from, piece->bytes);
        ct_sim_marks *to = marks_in(check, &async->to, !is_clean);
        if (to && replaces)
            ct_sim_define_bytes(to, piece->to, piece->to + piece->bytes);
        if (to && !is_clean)
            ct_sim_open_bits(to, piece->to, piece->to + piece->bytes);
        for (uint32_t at = 0, origin = 0; to && !is_clean && at < piece->bytes; ++at) {
            const uint8_t bits = ct_sim_bits_at(from, piece->from + at);
            if (!bits)
                continue;
            if (!origin || (from->has_origins && from->origins[(piece->from + at) / 4]))
                origin = origin_at(check, async, from, piece->from + at);
            to->bits[piece->to + at] = (char)(to->bits[piece->to + at] | bits);
            to->origins[(piece->to + at) / 4] = origin | (replaces ? 0 : CT_SIM_WAS_COMPUTED);
            to->has_origins = true;
        }
    }
}

enum { LINES = CT_SIM_TILE_ROWS + CT_SIM_TILE_COLUMNS };

/* For each row of A and column of B, the origin of an undefined element, or 0. */
static bool find_origins(ct_sim_undefined *check, const ct_sim_async *async,
                         uint32_t origins[LINES])
{
    const ct_sim_instruction *now = async->step.instruction;
    const ct_sim_marks *marks = marks_in(check, &async->from, false);
    const ct_sim_warp_marks *warp = ct_sim_marks_of_warp(check, &async->step);
    bool has_any = false;
    for (size_t index = 0; index < async->piece_count; ++index) {
        const ct_sim_piece *piece = &async->pieces[index];
        const bool is_transposed = now->multiply->is_transposed[piece->to >= CT_SIM_TILE_ROWS];
        const bool is_clean = is_defined(marks, piece->from, piece->bytes);
        for (uint32_t at = 0; !is_clean && at < piece->bytes; ++at) {
            uint32_t *origin = &origins[piece->to + (is_transposed ? at / 2 : 0)];
            if (ct_sim_bits_at(marks, piece->from + at) && !*origin)
                *origin = origin_at(check, async, marks, piece->from + at);
        }
        has_any |= !is_clean;
    }
    for (size_t index = 0; now->multiply->has_a_in_registers && warp->followed_count && index < 4;
         ++index) {
        const uint32_t row = now->rows[now->destination_count + index];
        for (uint32_t rest = warp->followed[row]; rest; has_any = true) {
            const unsigned thread = ct_sim_next_thread(&rest);
            origins[thread / 4 + index % 2 * 8] = warp->origins[row].of[thread];
        }
    }
    /* Two or four threads have the metadata of two rows. */
    const uint32_t metadata = now->rows[now->destination_count + CT_SIM_MULTIPLY_METADATA];
    const uint32_t holders = now->multiply->metadata_holders;
    for (uint32_t rest = ct_sim_followed_among(warp, &metadata, 1) & holders; rest;
         has_any = true) {
        const unsigned thread = ct_sim_next_thread(&rest);
        origins[thread / 4] = origins[thread / 4 + 8] = warp->origins[metadata].of[thread];
    }
    return has_any;
}

/* An accumulator stays undefined, and becomes so with its row of A or its column of B. */
void ct_sim_follow_multiply(void *state, const ct_sim_async *async)
{
    const ct_sim_instruction *now = async->step.instruction;
    if (!now->site.is_multiply)
        return;
    ct_sim_warp_marks *warp = ct_sim_marks_of_warp(state, &async->step);
    uint32_t origins[LINES] = {0};
    if (!find_origins(state, async, origins) && !warp->followed_count)
        return;
    ct_sim_open_rows(warp);
    const bool is_packed = now->multiply->packs_sums;
    for (uint32_t index = 0; index < now->destination_count; ++index) {
        const uint32_t row = now->rows[index];
        for (uint32_t thread = 0; thread < CT_SIM_WARP; ++thread) {
            const ct_sim_tile_place place = ct_sim_place_of_sum(is_packed, index, thread);
            uint32_t *own = &warp->origins[row].of[thread];
            for (uint32_t half = 0; half <= is_packed; ++half) {
                const uint32_t origin = origins[place.row]
                                            ? origins[place.row]
                                            : origins[CT_SIM_TILE_ROWS + place.column + half];
                if (origin)
                    warp->bits[row].of[thread] |= is_packed ? 0xffffU << 16 * half : UINT32_MAX;
                *own = origin ? origin : *own;
            }
            *own |= warp->bits[row].of[thread] ? CT_SIM_WAS_COMPUTED : 0;
        }
        ct_sim_note_row(warp, row);
    }
}
