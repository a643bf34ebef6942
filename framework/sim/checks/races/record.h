/* What is remembered of an access. */
#ifndef CT_SIM_CHECKS_RACES_RECORD_H
#define CT_SIM_CHECKS_RACES_RECORD_H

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

/* The record that has this thread at that offset. */
static inline ct_sim_record ct_sim_with_thread(ct_sim_record record, uint64_t offset,
                                               uint32_t thread)
{
    const uint64_t first = (thread - (offset >> ct_sim_width_of(record))) & CT_SIM_THREAD_MASK;
    return (record & ~((uint64_t)CT_SIM_THREAD_MASK << CT_SIM_THREAD_SHIFT)) |
           first << CT_SIM_THREAD_SHIFT;
}

/* NULL for a transfer. */
static inline const ct_sim_site *ct_sim_site_of(const ct_sim_timeline *timeline,
                                                ct_sim_record record)
{
    const ct_sim_episode *episode = ct_sim_episode_at(timeline, ct_sim_time_of(record));
    const uint32_t lowest = episode->nearby_site - CT_SIM_SITE_MASK / 8;
    return episode->is_kernel
               ? ct_sim_site_at(lowest + (((uint32_t)record - lowest) & CT_SIM_SITE_MASK))
               : NULL;
}

#endif
