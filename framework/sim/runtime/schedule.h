/* The replayable choices of order: among streams, and for each launch. */
#ifndef CT_SIM_RUNTIME_SCHEDULE_H
#define CT_SIM_RUNTIME_SCHEDULE_H

#include "sim/launch.h"

/* Chooses the order of streams, blocks and threads for the work that runs next. */
void ct_sim_set_schedule(ct_schedule schedule, uint64_t seed);

/* Gives each launch its `note_line`. */
void ct_sim_watch_lines(void (*note_line)(const char *file, int line));

/* Fills in the schedule and the seed of the launch that runs next. */
void ct_runtime_schedule_launch(ct_sim_launch *launch);

/* The order of streams during the next wait; never CT_SCHEDULE_MIXED. */
ct_schedule ct_runtime_schedule_wait(void);

uint64_t ct_runtime_schedule_draw(void);

#endif
