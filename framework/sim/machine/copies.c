/* cp.async. Its data arrives only when the thread waits for it, or exits. */
#include "sim/machine/state.h"

enum { TO, FROM = 2, READ_BYTES = 4, OPERAND_COUNT };

/* Bytes of a copy, at an offset in its source or its destination. */
static bool touch(ct_sim_warp *warp, const ct_sim_pending_copy *copy, uint32_t threads,
                  ct_sim_access_kind kind, const uint32_t *rows, uint32_t at, uint32_t bytes)
{
    const bool is_source = kind == CT_SIM_READ;
    const int address = is_source ? FROM : TO;
    ct_sim_access access = {.step = ct_sim_step_of(warp, copy->instruction, threads),
                            .kind = kind,
                            .space = is_source ? CT_SIM_GLOBAL : CT_SIM_SHARED,
                            .bytes = bytes,
                            .rows = rows,
                            .element_bytes = (uint8_t)(bytes < 4 ? bytes : 4)};
    return !threads ||
           ct_sim_make_access(warp, &access, copy->operands[address], copy->operands[address + 1],
                              at + (is_source ? 0 : copy->instruction->offset));
}

/* The threads that read more than this many bytes. */
static uint32_t reading_over(const ct_sim_pending_copy *copy, uint32_t threads, uint32_t bytes)
{
    for (uint32_t thread = 0; thread < CT_SIM_WARP; ++thread)
        threads &= ~((uint32_t)(copy->operands[READ_BYTES][thread] <= bytes) << thread);
    return threads;
}

bool ct_sim_start_copy(ct_sim_warp *warp, const ct_sim_step *step)
{
    ct_sim_pending_copy *copy = CT_SIM_ADD(warp->copies);
    const uint32_t bytes = step->instruction->bytes;
    copy->instruction = step->instruction;
    copy->threads = step->threads;
    for (size_t row = 0; row < OPERAND_COUNT; ++row)
        memcpy(copy->operands[row], &warp->registers.file[step->instruction->rows[row]],
               sizeof(ct_sim_row));
    memcpy(copy->groups, warp->committed, sizeof copy->groups);
    return touch(warp, copy, reading_over(copy, step->threads, bytes - 1), CT_SIM_READ, NULL, 0,
                 bytes) &&
           touch(warp, copy, step->threads, CT_SIM_PENDING, NULL, 0, bytes);
}

/* What a thread does not read is filled with zeros. */
static bool finish(ct_sim_warp *warp, const ct_sim_pending_copy *copy, uint32_t threads)
{
    const uint32_t bytes = copy->instruction->bytes, whole = reading_over(copy, threads, bytes - 1);
    const uint32_t zero = ct_sim_own_row(warp, CT_SIM_ZERO_ROW), zeros[] = {zero, zero, zero, zero};
    const uint32_t row = ct_sim_own_row(warp, CT_SIM_SCRATCH_ROW);
    const uint32_t rows[] = {row, row + 1, row + 2, row + 3};
    bool is_fine = touch(warp, copy, whole, CT_SIM_READ, rows, 0, bytes) &&
                   touch(warp, copy, whole, CT_SIM_WRITE, rows, 0, bytes) &&
                   touch(warp, copy, threads & ~whole, CT_SIM_WRITE, zeros, 0, bytes);
    for (uint32_t at = 0; is_fine && threads != whole && at < bytes; ++at) {
        const uint32_t some = reading_over(copy, threads & ~whole, at);
        is_fine = touch(warp, copy, some, CT_SIM_READ, rows, at, 1) &&
                  touch(warp, copy, some, CT_SIM_WRITE, rows, at, 1);
    }
    return is_fine;
}

bool ct_sim_await_copies(ct_sim_warp *warp, uint32_t threads, uint32_t groups_kept)
{
    size_t kept = 0;
    for (size_t index = 0; index < warp->copies.count; ++index) {
        ct_sim_pending_copy *copy = &warp->copies.items[index];
        uint32_t due = threads & copy->threads;
        for (uint32_t thread = 0; groups_kept != CT_SIM_ALL_COPIES && thread < CT_SIM_WARP;
             ++thread)
            due &= ~((uint32_t)(warp->committed[thread] - copy->groups[thread] <= groups_kept)
                     << thread);
        if (due && !finish(warp, copy, due))
            return false;
        copy->threads &= ~due;
        if (copy->threads)
            warp->copies.items[kept++] = *copy;
    }
    warp->copies.count = kept;
    return true;
}
