/* Reports wrong masks and divergent barriers. */
#ifndef CT_SIM_CHECKS_SYNC_H
#define CT_SIM_CHECKS_SYNC_H

#include "sim/checks/reports.h"
#include "sim/machine/events.h"

ct_sim_observer ct_sim_sync_observer(ct_sim_reports *reports);

#endif
