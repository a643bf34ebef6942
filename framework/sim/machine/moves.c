/* Makes a load, a store or an atomic, and announces it. */
#include "sim/machine/state.h"

void ct_sim_announce_access(ct_sim_warp *warp, const ct_sim_access *access)
{
    if (access->space == CT_SIM_LOCAL) {
        CT_SIM_ANNOUNCE(warp->machine, access_stack, access);
        return;
    }
    if (access->kind != CT_SIM_READ && ct_sim_is_watched(warp))
        warp->slot->asked = warp->slot->ignored = 0;
    CT_SIM_ANNOUNCE(warp->machine, access, access);
}

/* A stack is part of the state that the search for an endless loop compares. */
static bool would_change(const ct_sim_access *access)
{
    for (uint32_t rest = access->space == CT_SIM_LOCAL ? 0 : access->step.threads; rest;) {
        const unsigned thread = ct_sim_next_thread(&rest);
        if (memcmp(access->storage + ct_sim_offset_of(access, thread),
                   access->values + (size_t)thread * access->bytes, access->bytes) != 0)
            return true;
    }
    return false;
}

static void store(ct_sim_warp *warp, ct_sim_access *access)
{
    ct_sim_machine *machine = warp->machine;
    ct_sim_row room[CT_SIM_WIDEST_ACCESS / 4];
    access->values = ct_sim_pack_rows(access, warp->registers.file, room);
    ct_sim_announce_access(warp, access);
    const bool is_deferred = ct_sim_is_deferred(warp, access->space);
    if (machine->is_suspicious && !machine->has_changed)
        machine->has_changed = is_deferred || would_change(access);
    if (!is_deferred)
        ct_sim_write_bytes(access, access->storage, access->values);
    access->values = NULL;
}

static uint64_t operand_of(const ct_sim_row *file, const uint32_t *rows, uint32_t bytes,
                           unsigned thread)
{
    const uint64_t low = file[rows[0]].of[thread];
    return bytes == 8 ? (uint64_t)file[rows[1]].of[thread] << 32 | low
                      : low & (UINT32_MAX >> (32 - 8 * bytes));
}

CT_SIM_INLINE void update(ct_sim_warp *warp, ct_sim_access *access, uint32_t bytes, bool is_seen)
{
    const ct_sim_instruction *now = access->step.instruction;
    const size_t each = bytes == 8 ? 2 : 1;
    const uint32_t *operands = now->rows + each + 2;
    ct_sim_row *file = warp->registers.file;
    const ct_sim_access where = *access;
    const bool is_sum = now->combine == ct_sim_add_words;
    uint64_t found[CT_SIM_WARP], left[CT_SIM_WARP], expected[CT_SIM_WARP], changes = 0;
    for (uint32_t rest = where.step.threads; rest;) {
        const unsigned thread = ct_sim_next_turn(&where, &rest);
        char *at = where.storage + ct_sim_offset_of(&where, thread);
        uint64_t old = 0;
        memcpy(&old, at, bytes);
        const uint64_t operand = operand_of(file, operands, bytes, thread);
        const uint64_t new =
            (is_sum ? old + operand
                    : now->combine(old, operand, operand_of(file, operands + each, bytes, thread),
                                   where.space == CT_SIM_SHARED)) &
            (UINT64_MAX >> (64 - 8 * bytes));
        memcpy(at, &new, bytes);
        changes |= old ^ new;
        for (size_t row = 0; row < each; ++row)
            file[now->rows[row]].of[thread] = (uint32_t)(old >> 32 * row);
        if (is_seen)
            found[thread] = old, left[thread] = new, expected[thread] = operand;
    }
    warp->machine->has_changed |= changes != 0;
    if (!is_seen)
        return;
    access->found = found;
    access->left = left;
    access->expected = expected;
    ct_sim_announce_access(warp, access);
    access->found = access->left = access->expected = NULL;
}

/* For 16 bytes, which are only swapped. Observers are told of the low halves, as if a swap that
 * fails had expected something else there. */
static __attribute__((noinline)) void swap_wide(ct_sim_warp *warp, ct_sim_access *access)
{
    const ct_sim_instruction *now = access->step.instruction;
    const uint32_t *first = now->rows + 6, *second = first + 4;
    ct_sim_row *file = warp->registers.file;
    uint64_t found[CT_SIM_WARP], left[CT_SIM_WARP], expected[CT_SIM_WARP];
    for (uint32_t rest = access->step.threads; rest;) {
        const unsigned thread = ct_sim_next_turn(access, &rest);
        char *at = access->storage + ct_sim_offset_of(access, thread);
        uint32_t old[4], given[4];
        memcpy(old, at, sizeof old);
        bool swaps = true;
        for (int row = 0; row < 4; ++row) {
            swaps &= !now->site.is_compare_and_swap || old[row] == file[first[row]].of[thread];
            given[row] = file[second[row]].of[thread];
        }
        if (swaps)
            memcpy(at, given, sizeof given);
        warp->machine->has_changed |= memcmp(at, old, sizeof old) != 0;
        for (int row = 0; row < 4; ++row)
            file[now->rows[row]].of[thread] = old[row];
        memcpy(&found[thread], old, sizeof *found);
        memcpy(&left[thread], at, sizeof *left);
        expected[thread] = swaps ? found[thread] : ~found[thread];
    }
    access->found = found;
    access->left = left;
    access->expected = expected;
    ct_sim_announce_access(warp, access);
    access->found = access->left = access->expected = NULL;
}

void ct_sim_move(ct_sim_warp *warp, ct_sim_access *access)
{
    access->is_descending = warp->machine->is_descending;
    if (access->kind == CT_SIM_WRITE) {
        store(warp, access);
    } else if (access->kind != CT_SIM_UPDATE) {
        ct_sim_announce_access(warp, access);
        if (access->rows)
            ct_sim_read_rows(access, access->storage, warp->registers.file);
    } else if (ct_sim_is_deferred(warp, access->space)) {
        warp->machine->has_changed = true;
        ct_sim_announce_access(warp, access);
    } else if (access->bytes == 4) {
        update(warp, access, 4, true);
    } else if (access->bytes == CT_SIM_WIDEST_ACCESS) {
        swap_wide(warp, access);
    } else {
        update(warp, access, access->bytes, true);
    }
}

void ct_sim_move_unseen(ct_sim_warp *warp, ct_sim_access *access)
{
    access->is_descending = warp->machine->is_descending;
    if (access->kind == CT_SIM_READ)
        ct_sim_read_rows(access, access->storage, warp->registers.file);
    else if (access->kind == CT_SIM_UPDATE && access->bytes == 4)
        update(warp, access, 4, false);
    else
        ct_sim_move(warp, access);
}

void ct_sim_forget(ct_sim_warp *warp, const ct_sim_step *step)
{
    for (unsigned index = 0; index < step->instruction->destination_count; ++index) {
        const uint32_t row = step->instruction->rows[index];
        ct_sim_set(&warp->registers.file[row], warp->machine->poison * 0x01010101U, step->threads);
        CT_SIM_ANNOUNCE(warp->machine, renew_rows, step, row, 1);
    }
}

bool ct_sim_require_alignment(ct_sim_warp *warp, const ct_sim_step *step)
{
    const ct_sim_instruction *now = step->instruction;
    ct_sim_row excess = warp->registers.file[now->rows[0]];
    for (int thread = 0; thread < CT_SIM_WARP; ++thread)
        excess.of[thread] &= now->bytes - 1U;
    ct_sim_step some = *step;
    some.threads &= ct_sim_other_than(&excess, 0);
    if (!some.threads)
        return true;
    if (!now->text)
        return ct_sim_stop(warp, &some, CT_SIM_MISALIGNED,
                           "misaligned access: %u bytes that start %u past a multiple of %u. Move "
                           "or pad the data, or use a narrower access",
                           now->bytes, excess.of[__builtin_ctz(some.threads)], now->bytes);
    CT_SIM_ANNOUNCE(warp->machine, misalign, &some);
    return true;
}
