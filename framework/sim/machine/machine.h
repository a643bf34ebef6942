/* Runs a decoded kernel, and announces what it does. */
#ifndef CT_SIM_MACHINE_MACHINE_H
#define CT_SIM_MACHINE_MACHINE_H

#include "sim/machine/events.h"

enum { CT_SIM_MOST_OBSERVERS = 5 };

typedef struct {
    const ct_sim_observer *observers[CT_SIM_MOST_OBSERVERS];
    size_t count;
    /* An access must stay within its buffer, variable or array, and not merely in memory. */
    bool is_strict;
} ct_sim_audience;

/* False if the kernel could not go on. */
bool ct_sim_execute(const ct_sim_kernel *kernel, const ct_sim_launch *launch,
                    const ct_sim_audience *audience, ct_sim_problem *problem);

/* Of all launches so far, each thread counted. */
extern uint64_t ct_sim_executed_count;

#endif
