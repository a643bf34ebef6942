/* What reports call threads and places in memory. */
#include "sim/machine/events.h"

#include <inttypes.h>

static void name_index(ct_text *text, const unsigned size[3], uint64_t number)
{
    if (size[1] == 1 && size[2] == 1)
        ct_text_printf(text, "%" PRIu64, number);
    else
        ct_text_printf(text, "(%" PRIu64 ", %" PRIu64 ", %" PRIu64 ")", number % size[0],
                       number / size[0] % size[1], number / size[0] / size[1]);
}

void ct_sim_name_thread(ct_text *text, const unsigned grid[3], const unsigned block[3],
                        uint64_t block_number, uint32_t thread)
{
    ct_text_printf(text, "thread ");
    name_index(text, block, thread);
    ct_text_printf(text, " of block ");
    name_index(text, grid, block_number);
}

void ct_sim_name_global(ct_text *text, const ct_sim_allocation *allocation, int64_t offset)
{
    const ct_sim_extent *extent = &allocation->extent;
    const int64_t size = extent->element_size ? (int64_t)extent->element_size : 1;
    offset -= (int64_t)(extent->address - allocation->address);
    ct_text_printf(text, "%s %" PRId64 " of ", extent->element_size ? "element" : "byte",
                   (offset < 0 ? offset - size + 1 : offset) / size);
    if (*extent->name)
        ct_text_printf(text, "%s", extent->name);
    else
        ct_text_printf(text, "allocation %" PRIu64 " (%zu bytes)", allocation->number,
                       allocation->bytes);
}

const ct_sim_span *ct_sim_shared_at(const ct_sim_kernel *kernel, uint64_t offset)
{
    for (size_t index = 1; index < kernel->shared.count; ++index)
        if (offset - kernel->shared.items[index].offset < kernel->shared.items[index].bytes)
            return &kernel->shared.items[index];
    return &kernel->shared.items[0];
}

void ct_sim_name_shared(ct_text *text, const ct_sim_kernel *kernel, uint64_t offset, uint32_t bytes)
{
    const ct_sim_span *span = ct_sim_shared_at(kernel, offset);
    offset -= span->offset;
    ct_text_printf(text, "byte %" PRIu64 " of shared `%s`", offset, span->name);
    if (bytes)
        ct_text_printf(text, " (element %" PRIu64 ", at %u bytes each)", offset / bytes, bytes);
}

void ct_sim_name_step(ct_text *text, const ct_sim_step *step)
{
    const ct_sim_launch *launch = step->block->grid->launch;
    const uint32_t thread = step->warp * CT_SIM_WARP + (uint32_t)__builtin_ctz(step->threads);
    ct_sim_name_thread(text, launch->grid, launch->block, step->block->number, thread);
    ct_sim_note_suspect(launch->suspect, launch->number, step->block->number, thread);
}

void ct_sim_name_stray(ct_text *text, const ct_sim_stray *stray)
{
    const ct_sim_allocation *allocation = stray->allocation;
    if (!allocation) {
        ct_text_printf(text,
                       stray->space == CT_SIM_SHARED ? "byte %" PRId64 " of shared `%s`"
                                                     : "byte %" PRId64 " of a local array in `%s`",
                       stray->offset, stray->span->name);
        ct_text_printf(text, ", which has %" PRIu64 " bytes", stray->room);
        return;
    }
    ct_sim_name_global(text, allocation, stray->offset);
    const ct_sim_extent *extent = &allocation->extent;
    if (extent->element_size)
        ct_text_printf(text, ", which has %zu", extent->bytes / extent->element_size);
    else if (*extent->name)
        ct_text_printf(text, ", which has %zu bytes", extent->bytes);
}
