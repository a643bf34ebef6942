/* What is remembered of the accesses to one allocation, or to one block's shared memory.
 *
 * Memory is taken in lines. A line has one record where a warp covered it in one step, and is split
 * into smaller cells only as far as accesses need, so coalesced code costs little time and space.
 */
#ifndef CT_SIM_CHECKS_RACES_SHADOW_H
#define CT_SIM_CHECKS_RACES_SHADOW_H

#include "sim/checks/races/timeline.h"

/* From the top: a time; a thread; the logarithm of the bytes that each thread took; a site's low
 * bits. The thread is the one that would be at offset 0 if the access went on that far, so one
 * record serves a whole run of neighbouring threads. */
typedef uint64_t ct_sim_record;

enum {
    CT_SIM_WIDTH_SHIFT = 19,
    CT_SIM_THREAD_SHIFT = 22,
    CT_SIM_TIME_SHIFT = 32,
    CT_SIM_THREAD_MASK = 1023,
    CT_SIM_SITE_MASK = (1 << CT_SIM_WIDTH_SHIFT) - 1
};

static inline uint32_t ct_sim_time_of(ct_sim_record record)
{
    return (uint32_t)(record >> CT_SIM_TIME_SHIFT);
}

static inline unsigned ct_sim_width_of(ct_sim_record record)
{
    return record >> CT_SIM_WIDTH_SHIFT & 7;
}

static inline uint32_t ct_sim_thread_of(ct_sim_record record, uint64_t offset)
{
    return ((record >> CT_SIM_THREAD_SHIFT) + (offset >> ct_sim_width_of(record))) &
           CT_SIM_THREAD_MASK;
}

/* Whether two records put the same thread at every offset. */
static inline bool ct_sim_have_same_threads(ct_sim_record one, ct_sim_record other)
{
    return (uint32_t)(one ^ other) >> CT_SIM_WIDTH_SHIFT == 0;
}

/* 0 for a transfer. */
uint32_t ct_sim_site_number_of(ct_sim_record record);

/* Each strength has records of its own. Otherwise a thread's atomic would replace its own plain
 * write, which other threads' atomics still race with. */
typedef enum {
    CT_SIM_PLAIN,
    CT_SIM_VOLATILE,
    /* Strong for the block alone, in global memory. */
    CT_SIM_NARROW,
    CT_SIM_WIDE,
    CT_SIM_STRENGTH_COUNT
} ct_sim_strength;

/* The latest write and read, each followed by an earlier one that was not ordered before it. */
enum { CT_SIM_WRITES = 0, CT_SIM_READS = 2, CT_SIM_PLANE_COUNT = 4 };

enum { CT_SIM_LINE_BITS = 7, CT_SIM_LINE_BYTES = 1 << CT_SIM_LINE_BITS };

typedef struct {
    /* A plane has 2^depth cells. */
    union {
        ct_sim_record whole, *cells;
    } planes[CT_SIM_PLANE_COUNT];
    uint8_t depths[CT_SIM_PLANE_COUNT];
} ct_sim_line;

typedef struct ct_sim_shadow {
    /* NULL until there is an access of that strength. */
    ct_sim_line *lines[CT_SIM_STRENGTH_COUNT];
    /* The highest time among the writes, and among the reads. */
    uint32_t newest[CT_SIM_STRENGTH_COUNT][2];
    size_t line_count;
    uint64_t generation;
    /* Where cells come from: by depth, those given back; and the rest of the last slab. */
    void *spare[CT_SIM_LINE_BITS + 1];
    CT_SIM_LIST(ct_sim_record *) slabs;
    size_t cells_left;
} ct_sim_shadow;

ct_sim_shadow *ct_sim_make_shadow(size_t bytes);

/* It may be NULL. */
void ct_sim_free_shadow(ct_sim_shadow *shadow);

/* Gives the allocation an empty shadow, in place of any that it has. */
void ct_sim_renew_shadow(ct_sim_allocation *allocation);

static inline bool ct_sim_has_shadow(const ct_sim_allocation *allocation)
{
    return allocation->shadow && allocation->shadow->generation == ct_sim_timeline.generation;
}

void ct_sim_make_lines(ct_sim_shadow *shadow, ct_sim_strength strength);

/* Makes a plane deeper. */
void ct_sim_split_plane(ct_sim_shadow *shadow, ct_sim_line *line, int plane, unsigned depth);

/* Makes a split plane one record again. */
void ct_sim_merge_plane(ct_sim_shadow *shadow, ct_sim_line *line, int plane, ct_sim_record record);

static inline ct_sim_record *ct_sim_cell_at(ct_sim_line *line, int plane, uint64_t offset)
{
    const unsigned depth = line->depths[plane];
    if (!depth)
        return &line->planes[plane].whole;
    return &line->planes[plane].cells[offset % CT_SIM_LINE_BYTES >> (CT_SIM_LINE_BITS - depth)];
}

/* 0 if there is none. */
static inline ct_sim_record ct_sim_record_at(const ct_sim_shadow *shadow, ct_sim_strength strength,
                                             int plane, uint64_t offset)
{
    ct_sim_line *lines = shadow->lines[strength];
    return lines ? *ct_sim_cell_at(&lines[offset / CT_SIM_LINE_BYTES], plane, offset) : 0;
}

#endif
