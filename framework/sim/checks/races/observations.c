/* Observation order. A strong read observes the strong writes to its bytes, and then those writes,
 * though nothing before them, precede what follows the read. So a flag that was polled, or a
 * counter whose last ticket was drawn, may be reset with a plain store. */
#include "sim/checks/races/detector.h"
#include "support/hash.h"

enum { OFFSET_BITS = 36 };

/* In a clock, it stands for the strong writes to some bytes: by one block, or with 0 by any. */
static uint64_t key_of(const ct_sim_shadow *shadow, uint32_t serial, uint64_t offset,
                       uint32_t bytes)
{
    const uint64_t owner = ct_hash((uintptr_t)shadow, (uint64_t)serial << 8 | bytes);
    return UINT64_C(1) << 63 | owner << OFFSET_BITS | (offset & -(uint64_t)bytes);
}

static unsigned unordered_classes(const ct_sim_visit *visit)
{
    return ct_sim_classes_since(visit->shadow, CT_SIM_STRONG_WRITES,
                                ct_sim_time_of(visit->horizon));
}

bool ct_sim_can_supersede(const ct_sim_visit *visit, uint64_t offset)
{
    /* In a cluster, a block's exit must also follow each write that came from another. */
    if (visit->spans_blocks && !visit->allocation)
        return false;
    const ct_sim_line *line = &visit->shadow->lines[visit->class][offset / CT_SIM_LINE_BYTES];
    return !(unordered_classes(visit) & ~(1U << visit->class)) &&
           !visit->races->traits.has_narrow_access &&
           !ct_sim_overflow_of(visit->shadow, line, ct_sim_time_of(visit->horizon));
}

static bool was_written(const ct_sim_visit *visit, ct_sim_class class, uint64_t offset)
{
    ct_sim_line *line = &visit->shadow->lines[class][offset / CT_SIM_LINE_BYTES];
    const uint32_t cell_bytes = CT_SIM_LINE_BYTES >> line->depths[CT_SIM_LATEST];
    for (uint32_t at = 0; at < visit->access->bytes; at += cell_bytes)
        if (*ct_sim_cell_at(line, CT_SIM_LATEST, offset + at) >= visit->horizon)
            return true;
    return false;
}

void ct_sim_observe(const ct_sim_visit *visit, unsigned lane)
{
    ct_sim_shadow *shadow = visit->shadow;
    const uint64_t offset = ct_sim_offset_of(visit->access, lane);
    uint32_t until = 0;
    for (uint32_t classes = unordered_classes(visit); classes;) {
        const ct_sim_class class = ct_sim_next_thread(&classes);
        if (until <= shadow->newest_times[class] && was_written(visit, class, offset))
            until = shadow->newest_times[class] + 1;
    }
    if (!until)
        return;
    shadow->observed_until = until > shadow->observed_until ? until : shadow->observed_until;
    ct_sim_clock **past = &ct_sim_clocks_of(visit->order, visit->warp * CT_SIM_WARP + lane)->past;
    const uint32_t bytes = visit->access->bytes;
    shadow->observed_widths |= bytes;
    if (!ct_sim_is_in(visit->class, CT_SIM_BLOCK_CLASSES))
        ct_sim_raise_clock(shadow->clocks, past, key_of(shadow, 0, offset, bytes), until);
    if (visit->races->traits.has_narrow_access)
        ct_sim_raise_clock(shadow->clocks, past,
                           key_of(shadow, visit->order->cluster_serial, offset, bytes), until);
}

bool ct_sim_was_observed(const ct_sim_shadow *shadow, ct_sim_class class, ct_sim_record write,
                         uint64_t offset, const ct_sim_viewpoint *later)
{
    const uint32_t time = ct_sim_time_of(write);
    if (!ct_sim_is_in(class, CT_SIM_STRONG_WRITES) || time >= shadow->observed_until)
        return false;
    const uint32_t serial = ct_sim_cluster_at(later->timeline, time);
    for (uint32_t widths = shadow->observed_widths; widths;) {
        const uint32_t bytes = 1U << ct_sim_next_thread(&widths);
        if ((!ct_sim_is_in(class, CT_SIM_BLOCK_CLASSES) &&
             ct_sim_is_covered(later, key_of(shadow, 0, offset, bytes), time)) ||
            ct_sim_is_covered(later, key_of(shadow, serial, offset, bytes), time))
            return true;
    }
    return false;
}
