/* What the machine and the checks look up for each instruction, once it has its rows. */
#include "sim/decoder/passes.h"

#include <assert.h>

static bool is_unguarded_move(const ct_sim_instruction *access)
{
    return access->moves_words && access->guard == CT_SIM_NO_ROW;
}

/* An earlier access that every thread at this one has made, from the same address; or NULL. */
static const ct_sim_instruction *find_partner(const ct_sim_instruction *code, size_t at)
{
    enum { FARTHEST = 64 };
    const ct_sim_instruction *now = &code[at];
    const uint32_t *address = now->rows + now->destination_count;
    for (size_t back = 1; back <= at && back <= FARTHEST && !code[at - back + 1].is_leader;
         ++back) {
        const ct_sim_instruction *each = &code[at - back];
        const uint32_t *sources = each->rows + each->destination_count;
        if (each->kind > CT_SIM_STORE)
            return NULL;
        for (const uint32_t *row = each->rows; row < sources; ++row)
            if (*row == address[0] || *row == address[1])
                return NULL;
        if (is_unguarded_move(each) && each->kind == now->kind && each->space == now->space &&
            each->bytes == now->bytes && each->site.scope == now->site.scope &&
            memcmp(address, sources, 2 * sizeof *address) == 0)
            return each;
    }
    return NULL;
}

/* Unrolled loops leave accesses at many offsets from one address, and those need one cache. */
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
        const ct_sim_instruction *partner = is_unguarded_move(now) ? find_partner(code, at) : NULL;
        now->shares_address = partner != NULL;
        now->target = partner ? partner->target : kernel->access_cache_count++;
    }
}

static bool keeps_to_itself(const ct_sim_instruction *now)
{
    const ct_sim_site *site = &now->site;
    const bool may_be_global = now->space == CT_SIM_GLOBAL || now->space == CT_SIM_GENERIC;
    return ct_sim_is_plain_kind(now->kind) && now->kind != CT_SIM_CLOCK &&
           now->kind != CT_SIM_AWAIT && now->kind != CT_SIM_FENCE && !site->is_poll &&
           !site->is_observing && !site->acquires && !site->releases && !site->is_arrival &&
           !site->is_compare_and_swap &&
           !(now->kind == CT_SIM_LOAD && site->scope != CT_SIM_WEAK &&
             (may_be_global || !site->is_volatile));
}

/* Blocks share the heap. */
void ct_sim_judge_independence(ct_sim_decoder *decoder)
{
    ct_sim_kernel *kernel = decoder->kernel;
    kernel->has_independent_blocks = true;
    for (size_t at = 0; at < kernel->code.count; ++at)
        kernel->has_independent_blocks &= keeps_to_itself(&kernel->code.items[at]);
    for (size_t index = 0; index < kernel->routines.count; ++index) {
        const ct_sim_function *function = kernel->routines.items[index].function;
        kernel->has_independent_blocks &= function->has_body ||
                                          ct_sim_is(function->name, "vprintf") ||
                                          ct_sim_is(function->name, "__assertfail");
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
