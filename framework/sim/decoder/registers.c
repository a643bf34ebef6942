/* Gives registers their rows, as few as it can, so that a warp stays in the processor's cache. */
#include "sim/decoder/lives.h"
#include "sim/decoder/passes.h"

#include <assert.h>

typedef struct {
    uint32_t at, is_end, which;
} edge;

static int compare_edges(const void *left, const void *right)
{
    const edge *one = left, *other = right;
    if (one->at != other->at)
        return one->at < other->at ? -1 : 1;
    if (one->is_end != other->is_end)
        return one->is_end ? 1 : -1;
    return (one->which > other->which) - (one->which < other->which);
}

/* Places the temporaries, or the other registers, among some. Gives the first row not used. */
static uint32_t place_rows(const ct_sim_decoder *decoder, uint32_t first, uint32_t end,
                           bool temporaries, uint32_t next)
{
    CT_SIM_LIST(edge) edges = {0};
    CT_SIM_LIST(uint32_t) spare = {0};
    for (uint32_t which = first; which < end; ++which) {
        const ct_sim_life *known = &decoder->lives[which];
        if (!known->is_seen || known->is_placed || known->is_temporary != temporaries)
            continue;
        *CT_SIM_ADD(edges) = (edge){
            temporaries ? known->first : decoder->stretches[known->first].loop_start, false, which};
        *CT_SIM_ADD(edges) = (edge){
            temporaries ? known->last : decoder->stretches[known->last].loop_end, true, which};
    }
    if (edges.count)
        qsort(edges.items, edges.count, sizeof *edges.items, compare_edges);
    for (size_t index = 0; index < edges.count; ++index) {
        ct_sim_life *known = &decoder->lives[edges.items[index].which];
        if (edges.items[index].is_end)
            *CT_SIM_ADD(spare) = known->row;
        else
            known->row = spare.count ? spare.items[--spare.count] : next++;
    }
    free(edges.items);
    free(spare.items);
    return next;
}

static void place_all(const ct_sim_decoder *decoder)
{
    ct_sim_kernel *kernel = decoder->kernel;
    uint32_t next =
        place_rows(decoder, 0, decoder->row_count, true, (uint32_t)kernel->presets.count);
    kernel->first_lasting_row = next;
    for (size_t index = kernel->routines.count, end = decoder->row_count; index-- > 0;) {
        ct_sim_routine *routine = &kernel->routines.items[index];
        if (!routine->function->has_body)
            continue;
        const uint32_t first = routine->first_row;
        decoder->lives[first].is_placed = true;
        routine->first_row = decoder->lives[first].row = next;
        next = place_rows(decoder, first, (uint32_t)end, false, next + 1);
        routine->row_count = next - routine->first_row;
        end = first;
    }
    kernel->row_count = next;
}

static void rename_rows(const ct_sim_decoder *decoder, ct_sim_instruction *instruction)
{
    for (unsigned index = 0; index <= ct_sim_row_count_of(instruction); ++index) {
        uint32_t *row = ct_sim_row_at(instruction, index);
        if (*row == CT_SIM_NO_ROW)
            continue;
        if (index < instruction->destination_count)
            instruction->must_blend |= !decoder->lives[*row].is_temporary;
        *row = *row & CT_SIM_PRESET_BIT ? *row & ~CT_SIM_PRESET_BIT : decoder->lives[*row].row;
        assert(*row < decoder->kernel->row_count);
        assert(index >= instruction->destination_count || *row >= decoder->kernel->presets.count);
    }
}

void ct_sim_assign_rows(ct_sim_decoder *decoder)
{
    place_all(decoder);
    for (size_t at = 0; at < decoder->kernel->code.count; ++at)
        rename_rows(decoder, &decoder->kernel->code.items[at]);
}
