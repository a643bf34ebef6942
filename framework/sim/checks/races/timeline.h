/* The detector's clock, and the order that streams give.
 *
 * Each launch or transfer is an episode, and has a stretch of the clock to itself. Blocks take its
 * times a few at once, so a time tells the episode and the block. Times grow within a block, but
 * say nothing of the order between two blocks. */
#ifndef CT_SIM_CHECKS_RACES_TIMELINE_H
#define CT_SIM_CHECKS_RACES_TIMELINE_H

#include "sim/machine/events.h"

enum { CT_SIM_TIMES_AT_ONCE = 16 };

/* The time of a cp.async that has not been waited for, which nothing comes after. */
#define CT_SIM_NEVER UINT32_MAX

typedef struct {
    /* Of the kernel, or of the runtime's call. */
    const char *name;
    bool is_kernel, is_awaited;
    uint32_t stream, start;
    uint64_t number;
    unsigned grid[3], block[3];
    /* Any site of the kernel. A record has room only for a site's low bits. */
    uint32_t nearby_site;
} ct_sim_episode;

typedef struct {
    /* The episode that is running, and its first time. */
    const ct_sim_episode *episode;
    uint32_t start;
    /* Everything earlier is certain to end before this episode. */
    uint32_t horizon;
    /* For each group of times, its block. */
    CT_SIM_LIST(uint32_t) owners;
    /* Grows when the clock starts again, which makes all records void. */
    uint64_t generation;
    /* The clock has run out, and nothing is checked until it can start again. */
    bool is_exhausted;
} ct_sim_timeline_state;

extern ct_sim_timeline_state ct_sim_timeline;

void ct_sim_begin_kernel_episode(const ct_sim_grid *grid);

/* The transfers of one piece of work share an episode. */
void ct_sim_begin_transfer_episode(void);

/* The first of CT_SIM_TIMES_AT_ONCE times. */
uint32_t ct_sim_take_times(uint32_t block);

static inline uint32_t ct_sim_block_at(uint32_t time)
{
    return ct_sim_timeline.owners.items[time / CT_SIM_TIMES_AT_ONCE];
}

const ct_sim_episode *ct_sim_episode_at(uint32_t time);

/* Whether an earlier episode is certain to end before the one that is running. */
bool ct_sim_has_ended(const ct_sim_episode *episode);

#endif
