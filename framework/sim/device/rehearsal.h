/* A lock orders its holders as they happen to come, and so hides a race that another order has.
 * So a short launch that takes locks first runs in the opposite order, for races alone, and memory
 * is then put back. */
#ifndef CT_SIM_DEVICE_REHEARSAL_H
#define CT_SIM_DEVICE_REHEARSAL_H

#include "sim/checks/checks.h"

void ct_sim_rehearse(ct_sim_checks *checks, const ct_sim_kernel *kernel, ct_sim_launch launch);

#endif
