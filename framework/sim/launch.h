/* One launch of a kernel on the simulator. */
#ifndef CT_SIM_LAUNCH_H
#define CT_SIM_LAUNCH_H

#include "support/settings.h"

typedef struct {
    unsigned grid[3], block[3];
    size_t dynamic_shared_bytes;
    /* Points at each argument in turn. */
    void *const *arguments;
    /* Gives the grid what cooperative groups need to synchronise it. */
    bool is_cooperative;
    /* Never CT_SCHEDULE_MIXED. The seed also varies the poison in shared and local memory. */
    ct_schedule schedule;
    uint64_t seed;
    /* Called now and then in a long launch with a line that is running, so that a timeout can name
     * it; may be NULL. */
    void (*note_line)(const char *file, int line);
} ct_sim_launch;

#endif
