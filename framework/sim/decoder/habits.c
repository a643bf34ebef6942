/* Gives each access its habit. Unrolled loops leave runs of accesses at offsets from one address,
 * and a run needs only one. */
#include "sim/decoder/decoder.h"

static bool repeats(const ct_sim_instruction *next, const ct_sim_instruction *access)
{
    if (!access->moves_words || !next->moves_words || next->kind != access->kind ||
        next->space != access->space || next->bytes != access->bytes || next->is_leader ||
        next->guard != CT_SIM_NO_ROW || access->guard != CT_SIM_NO_ROW)
        return false;
    const uint32_t *address = access->rows + access->destination_count;
    for (const uint32_t *row = access->rows; row < address; ++row)
        if (*row == address[0] || *row == address[1])
            return false;
    return memcmp(address, next->rows + next->destination_count, 2 * sizeof *address) == 0;
}

void ct_sim_assign_habits(ct_sim_kernel *kernel)
{
    ct_sim_instruction *const code = kernel->code.items;
    for (size_t at = 0; at < kernel->code.count; ++at) {
        ct_sim_instruction *now = &code[at];
        if (now->kind != CT_SIM_LOAD && now->kind != CT_SIM_STORE && now->kind != CT_SIM_ATOMIC)
            continue;
        now->moves_words = now->kind != CT_SIM_ATOMIC && now->element_bytes == 4 &&
                           now->space != CT_SIM_LOCAL && !now->may_wait;
        if (at && repeats(now, now - 1))
            code[at - 1].is_repeated = true;
        else
            kernel->habit_count += 1;
        now->target = kernel->habit_count - 1;
    }
}
