#include "sim/checks/races/shadow.h"

#include <assert.h>
#include <stdio.h>

/* Slabs double in size, up to a limit. */
enum { FIRST_SLAB_CELLS = 512, MOST_DOUBLINGS = 8 };

/* Spilled accesses: for a line; and for a shadow, the least and the more for each line. */
enum { MOST_SPILLED = 256, LEAST_SPILL_ROOM = 1 << 16, SPILL_ROOM_EACH = 8 };

ct_sim_shadow *ct_sim_make_shadow(ct_sim_timeline *timeline, size_t bytes)
{
    ct_sim_shadow *shadow = ct_sim_zeros(sizeof *shadow);
    shadow->line_count = bytes / CT_SIM_LINE_BYTES + 1;
    shadow->generation = timeline->generation;
    shadow->clocks = &timeline->clocks;
    shadow->spill_room = LEAST_SPILL_ROOM + SPILL_ROOM_EACH * shadow->line_count;
    return shadow;
}

void ct_sim_free_shadow(ct_sim_shadow *shadow)
{
    if (!shadow)
        return;
    for (int class = 0; class < CT_SIM_CLASS_COUNT; ++class)
        free(shadow->lines[class]);
    for (size_t line = 0; shadow->releases && line < shadow->line_count; ++line) {
        const ct_sim_releases *releases = &shadow->releases[line];
        for (size_t index = 0; index < releases->count; ++index)
            ct_sim_drop_clock(shadow->clocks, &releases->items[index].clock);
        free(releases->items);
    }
    for (size_t index = 0; index < shadow->overflows.count; ++index)
        free(shadow->overflows.items[index].items);
    for (size_t index = 0; index < shadow->slabs.count; ++index)
        free(shadow->slabs.items[index]);
    free(shadow->releases);
    free(shadow->displacements);
    free(shadow->overflows.items);
    free(shadow->slabs.items);
    free(shadow);
}

static void destroy_shadow(ct_sim_attachment *attachment)
{
    ct_sim_free_shadow((ct_sim_shadow *)attachment);
}

ct_sim_shadow *ct_sim_renew_shadow(ct_sim_timeline *timeline, ct_sim_allocation *allocation)
{
    ct_sim_shadow *shadow = ct_sim_make_shadow(timeline, allocation->bytes);
    shadow->attachment = (ct_sim_attachment){.owner = timeline, .destroy = destroy_shadow};
    ct_sim_attach(allocation, &shadow->attachment);
    return shadow;
}

void *ct_sim_make_lines(const ct_sim_shadow *shadow, size_t bytes_each)
{
    void *lines = calloc(shadow->line_count, bytes_each);
    if (!lines) {
        fprintf(stderr, "cuterion: out of memory in the check for races\n");
        abort();
    }
    return lines;
}

/* With a thread for every few words, most lines will be used. A page that is written first costs
 * one fault, and one that is read first costs two. */
void ct_sim_add_class(ct_sim_shadow *shadow, ct_sim_class class, uint64_t thread_count)
{
    enum { THREADS_FOR_A_LINE = 4, LINES_IN_A_PAGE = 4096 / sizeof(ct_sim_line) };
    volatile ct_sim_line *lines = shadow->lines[class] = ct_sim_make_lines(shadow, sizeof *lines);
    shadow->classes |= 1U << class;
    if (thread_count >= THREADS_FOR_A_LINE * shadow->line_count)
        for (size_t line = 0; line < shadow->line_count; line += LINES_IN_A_PAGE)
            lines[line].overflow = 0;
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
    assert(line->depths[plane] < depth && depth <= CT_SIM_LINE_BITS);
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

static void try_to_grow(ct_sim_shadow *shadow, ct_sim_overflow *overflow)
{
    const uint32_t more = overflow->capacity ? overflow->capacity : 2;
    if (overflow->capacity == MOST_SPILLED || shadow->spill_room < more)
        return;
    shadow->spill_room -= more;
    overflow->capacity += more;
    overflow->items = ct_reallocate(overflow->items, overflow->capacity * sizeof *overflow->items);
}

void ct_sim_spill(ct_sim_shadow *shadow, ct_sim_line *line, ct_sim_spilled spilled,
                  uint32_t settled)
{
    if (!line->overflow) {
        if (shadow->spill_room < 2)
            return;
        try_to_grow(shadow, CT_SIM_ADD(shadow->overflows));
        line->overflow = (uint32_t)shadow->overflows.count;
    }
    ct_sim_overflow *overflow = &shadow->overflows.items[line->overflow - 1];
    if (overflow->newest_time < settled)
        overflow->count = overflow->oldest = 0;
    if (overflow->newest_time < ct_sim_time_of(spilled.record))
        overflow->newest_time = ct_sim_time_of(spilled.record);
    ct_sim_spilled *last =
        overflow->count
            ? &overflow->items[(overflow->oldest ? overflow->oldest : overflow->count) - 1]
            : NULL;
    if (last && last->record == spilled.record && last->end == spilled.begin && !last->lanes &&
        !spilled.lanes) {
        last->end = spilled.end;
        return;
    }
    if (overflow->count == overflow->capacity)
        try_to_grow(shadow, overflow);
    assert(overflow->items);
    if (overflow->count < overflow->capacity) {
        overflow->items[overflow->count++] = spilled;
    } else {
        overflow->items[overflow->oldest] = spilled;
        overflow->oldest = (overflow->oldest + 1) & (overflow->capacity - 1);
    }
}
