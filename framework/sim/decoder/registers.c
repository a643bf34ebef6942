/* Gives registers their rows, as few as it can, so that a warp stays in the processor's cache. */
#include "sim/decoder/lives.h"
#include "sim/decoder/passes.h"

#include <assert.h>

/* Where a register's life starts or ends. At one instruction, the starts come first. */
typedef struct {
    uint32_t time, which;
} edge;

static uint32_t time_of(uint32_t at, bool is_end)
{
    return 2 * at + is_end;
}

/* Gives them in a new array. Times lie close together, so to count them is quicker than qsort. */
static edge *sort_edges(const edge *edges, size_t count)
{
    uint32_t first = count ? edges->time : 0, last = first;
    for (size_t index = 0; index < count; ++index) {
        first = edges[index].time < first ? edges[index].time : first;
        last = edges[index].time > last ? edges[index].time : last;
    }
    uint32_t *earlier = ct_sim_zeros((last - first + 2) * sizeof *earlier);
    for (size_t index = 0; index < count; ++index)
        earlier[edges[index].time - first + 1] += 1;
    for (uint32_t time = 1; time <= last - first; ++time)
        earlier[time] += earlier[time - 1];
    edge *sorted = ct_sim_zeros(count * sizeof *sorted);
    for (size_t index = 0; index < count; ++index)
        sorted[earlier[edges[index].time - first]++] = edges[index];
    free(earlier);
    return sorted;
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
        const uint32_t start =
            temporaries ? known->first : decoder->stretches[known->first].loop_start;
        const uint32_t stop = temporaries ? known->last : decoder->stretches[known->last].loop_end;
        *CT_SIM_ADD(edges) = (edge){time_of(start, false), which};
        *CT_SIM_ADD(edges) = (edge){time_of(stop, true), which};
    }
    edge *sorted = sort_edges(edges.items, edges.count);
    for (size_t index = 0; index < edges.count; ++index) {
        ct_sim_life *known = &decoder->lives[sorted[index].which];
        if (sorted[index].time % 2)
            *CT_SIM_ADD(spare) = known->row;
        else
            known->row = spare.count ? spare.items[--spare.count] : next++;
    }
    free(sorted);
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
