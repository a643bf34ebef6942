/* What the machine and the checks look up for each instruction, once it has its rows. */
#include "sim/decoder/passes.h"

#include <assert.h>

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

/* Unrolled loops leave runs of accesses at offsets from one address, and a run needs one cache. */
void ct_sim_assign_access_caches(ct_sim_decoder *decoder)
{
    ct_sim_kernel *kernel = decoder->kernel;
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
            kernel->access_cache_count += 1;
        now->target = kernel->access_cache_count - 1;
    }
}

void ct_sim_finish_instructions(ct_sim_decoder *decoder)
{
    const ct_sim_kernel *kernel = decoder->kernel;
    for (size_t at = 0; at < kernel->code.count; ++at) {
        ct_sim_instruction *now = &kernel->code.items[at];
        assert(now->site.place && now->ordinal < kernel->statements.count);
        assert(now->kind != CT_SIM_BRANCH || kernel->code.items[now->target].is_leader);
        if (now->kind == CT_SIM_COMPUTE && now->guard == CT_SIM_NO_ROW) {
            now->direct[CT_SIM_WHOLE_WARP] = now->run;
            if (!now->must_blend && !now->is_leader)
                now->direct[CT_SIM_PART_OF_WARP] = now->run;
        }
        if (now->kind != CT_SIM_COMPUTE && now->kind != CT_SIM_BRANCH)
            now->site_number = ct_sim_keep_site(now->site);
    }
}
