#include "sim/checks/races/shadow.h"

#include <stdio.h>

/* Slabs double in size, up to a limit. */
enum { FIRST_SLAB_CELLS = 512, MOST_DOUBLINGS = 8 };

uint32_t ct_sim_site_number_of(ct_sim_record record)
{
    const ct_sim_episode *episode = ct_sim_episode_at(ct_sim_time_of(record));
    if (!episode->is_kernel)
        return 0;
    const uint32_t lowest = episode->nearby_site - CT_SIM_SITE_MASK / 8;
    return lowest + (((uint32_t)record - lowest) & CT_SIM_SITE_MASK);
}

ct_sim_shadow *ct_sim_make_shadow(size_t bytes)
{
    ct_sim_shadow *shadow = ct_sim_zeros(sizeof *shadow);
    shadow->line_count = bytes / CT_SIM_LINE_BYTES + 1;
    shadow->generation = ct_sim_timeline.generation;
    return shadow;
}

void ct_sim_free_shadow(ct_sim_shadow *shadow)
{
    if (!shadow)
        return;
    for (int strength = 0; strength < CT_SIM_STRENGTH_COUNT; ++strength)
        free(shadow->lines[strength]);
    for (size_t index = 0; index < shadow->slabs.count; ++index)
        free(shadow->slabs.items[index]);
    free(shadow->slabs.items);
    free(shadow);
}

void ct_sim_renew_shadow(ct_sim_allocation *allocation)
{
    ct_sim_free_shadow(allocation->shadow);
    allocation->shadow = ct_sim_make_shadow(allocation->bytes);
    allocation->free_shadow = ct_sim_free_shadow;
}

void ct_sim_make_lines(ct_sim_shadow *shadow, ct_sim_strength strength)
{
    /* The pages of a large calloc cost nothing until they are used. */
    shadow->lines[strength] = calloc(shadow->line_count, sizeof(ct_sim_line));
    if (!shadow->lines[strength]) {
        fprintf(stderr, "cuterion: out of memory in the check for races\n");
        abort();
    }
}

static ct_sim_record *take_cells(ct_sim_shadow *shadow, unsigned depth)
{
    void *spare = shadow->spare[depth];
    if (spare) {
        memcpy(&shadow->spare[depth], spare, sizeof spare);
        return spare;
    }
    const size_t count = (size_t)1 << depth, slab_count = shadow->slabs.count;
    if (shadow->cells_left < count) {
        shadow->cells_left = (size_t)FIRST_SLAB_CELLS
                             << (slab_count < MOST_DOUBLINGS ? slab_count : MOST_DOUBLINGS);
        *CT_SIM_ADD(shadow->slabs) =
            ct_reallocate(NULL, shadow->cells_left * sizeof(ct_sim_record));
    }
    shadow->cells_left -= count;
    return shadow->slabs.items[shadow->slabs.count - 1] + shadow->cells_left;
}

static void give_back_cells(ct_sim_shadow *shadow, const ct_sim_line *line, int plane)
{
    void **spare = &shadow->spare[line->depths[plane]];
    memcpy(line->planes[plane].cells, spare, sizeof *spare);
    *spare = line->planes[plane].cells;
}

void ct_sim_split_plane(ct_sim_shadow *shadow, ct_sim_line *line, int plane, unsigned depth)
{
    ct_sim_record *cells = take_cells(shadow, depth);
    const ct_sim_record *old = ct_sim_cell_at(line, plane, 0);
    const size_t parts = (size_t)1 << (depth - line->depths[plane]);
    for (size_t first = 0; first < (size_t)1 << depth; first += parts) {
        const ct_sim_record record = *old++;
        for (size_t part = 0; part < parts; ++part)
            cells[first + part] = record;
    }
    if (line->depths[plane])
        give_back_cells(shadow, line, plane);
    line->planes[plane].cells = cells;
    line->depths[plane] = (uint8_t)depth;
}

void ct_sim_merge_plane(ct_sim_shadow *shadow, ct_sim_line *line, int plane, ct_sim_record record)
{
    give_back_cells(shadow, line, plane);
    line->planes[plane].whole = record;
    line->depths[plane] = 0;
}
