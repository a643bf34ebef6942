/* Adds ptxas's figures to the counts of memory traffic. */
#ifndef CT_SIM_RUNTIME_TRAFFIC_H
#define CT_SIM_RUNTIME_TRAFFIC_H

#include "sim/runtime/modules.h"

/* After a launch. It does nothing unless a tally wants them. */
void ct_runtime_tally_resources(const ct_runtime_function *function, const ct_sim_launch *launch);

#endif
