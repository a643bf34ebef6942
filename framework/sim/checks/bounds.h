/* Reports the accesses that the machine did not make, as they left what their pointer came from. */
#ifndef CT_SIM_CHECKS_BOUNDS_H
#define CT_SIM_CHECKS_BOUNDS_H

#include "sim/checks/reports.h"
#include "sim/machine/events.h"

ct_sim_observer ct_sim_bounds_observer(ct_sim_reports *reports);

#endif
