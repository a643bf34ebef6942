/* Runs a decoded kernel, and announces what it does. */
#ifndef CT_SIM_MACHINE_MACHINE_H
#define CT_SIM_MACHINE_MACHINE_H

#include "sim/machine/events.h"

/* What launches add up to, and a kernel's clock is made from. */
typedef struct {
    /* Each thread counted. */
    uint64_t instructions;
    /* What the clock has gained beyond a tick for each warp's instruction. */
    uint64_t clock_gain;
    /* Blocks that ran ahead of their turn, and were committed. */
    uint64_t speculated_blocks;
} ct_sim_counters;

typedef struct {
    const ct_sim_observer *observers;
    size_t observer_count;
    /* An access must stay within its buffer, variable or array, and not merely in memory. */
    bool is_strict;
    ct_sim_counters *counters;
    /* If not 0, a kernel that takes the count of instructions past this is stuck. */
    uint64_t last_instruction;
    /* It stops before it does anything that the host could notice. */
    bool is_rehearsal;
} ct_sim_setup;

/* False if the kernel could not go on. The machine keeps nothing between launches, so threads may
 * run several at once, each with a setup of its own. */
bool ct_sim_execute(const ct_sim_kernel *kernel, const ct_sim_launch *launch,
                    const ct_sim_setup *setup, ct_sim_problem *problem);

#endif
