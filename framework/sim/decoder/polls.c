/* Finds the reads that decide a branch, as a wait on a flag does. */
#include "sim/decoder/lives.h"
#include "sim/decoder/passes.h"

/* Follows each branch's guard back through arithmetic to the strong reads that decide it. */
static bool follow_guards(const ct_sim_decoder *decoder)
{
    bool has_changed = false;
    for (size_t at = decoder->kernel->code.count; at-- > 0;) {
        ct_sim_instruction *instruction = &decoder->kernel->code.items[at];
        bool decides = instruction->kind == CT_SIM_BRANCH;
        for (unsigned index = 0; index < instruction->destination_count; ++index)
            decides |= decoder->lives[instruction->rows[index]].decides;
        if (instruction->kind == CT_SIM_LOAD || instruction->kind == CT_SIM_ATOMIC) {
            instruction->site.is_poll = decides && instruction->site.scope != CT_SIM_WEAK;
            instruction->site.is_observing = instruction->kind == CT_SIM_ATOMIC &&
                                             instruction->destination_count &&
                                             decoder->lives[instruction->rows[0]].last > at;
            continue;
        }
        for (unsigned index = instruction->destination_count;
             decides && index <= ct_sim_row_count_of(instruction); ++index) {
            const uint32_t *row = ct_sim_register_at(instruction, index);
            if (row && !decoder->lives[*row].decides)
                has_changed = decoder->lives[*row].decides = true;
        }
    }
    return has_changed;
}

/* An intrinsic's result is what it reads, so that is a poll, or observed, as its caller's load of
 * the result would be. A routine comes after the one that calls it. */
static void mark_intrinsics(const ct_sim_decoder *decoder)
{
    const ct_sim_kernel *kernel = decoder->kernel;
    const ct_sim_instruction *end = kernel->code.items + kernel->code.count;
    struct {
        bool decides, is_dropped;
    } *results = ct_sim_zeros(kernel->routines.count * sizeof *results);
    for (size_t routine = 0, next = 1, at = 0; at < kernel->code.count; ++at) {
        for (; next < kernel->routines.count && kernel->routines.items[next].entry <= at; ++next)
            routine = kernel->routines.items[next].function->has_body ? next : routine;
        ct_sim_instruction *each = &kernel->code.items[at];
        if (each->kind == CT_SIM_ATOMIC) {
            each->site.is_poll |= results[routine].decides;
            each->site.is_observing &= !results[routine].is_dropped || each->site.is_poll;
        }
        if (each->kind != CT_SIM_CALL || !kernel->routines.items[each->target].call ||
            !kernel->calls.items[each->detail].has_result)
            continue;
        const ct_sim_instruction *load = each + 1;
        while (load < end && load->kind == CT_SIM_COMPUTE)
            ++load;
        if (load == end || load->kind != CT_SIM_LOAD)
            continue;
        const ct_sim_life *result = &decoder->lives[load->rows[0]];
        results[each->target].decides = result->decides || results[routine].decides;
        results[each->target].is_dropped =
            result->last == load - kernel->code.items || results[routine].is_dropped;
    }
    free(results);
}

/* A caller's loop may wait on what a function reads, as with every atomic under -G. */
static void mark_waits(const ct_sim_kernel *kernel)
{
    size_t first_called = kernel->code.count;
    for (size_t index = 1; index < kernel->routines.count; ++index) {
        const ct_sim_routine *routine = &kernel->routines.items[index];
        if (routine->function->has_body && routine->entry < first_called)
            first_called = routine->entry;
    }
    for (size_t at = 0; at < kernel->code.count; ++at) {
        ct_sim_instruction *each = &kernel->code.items[at];
        each->may_wait = each->site.is_poll || (at >= first_called && each->destination_count &&
                                                each->site.scope != CT_SIM_WEAK);
    }
}

void ct_sim_mark_polls(ct_sim_decoder *decoder)
{
    while (follow_guards(decoder)) {
    }
    mark_intrinsics(decoder);
    mark_waits(decoder->kernel);
}
