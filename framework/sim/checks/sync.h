/* Reports wrong masks and divergent barriers. */
#ifndef CT_SIM_CHECKS_SYNC_H
#define CT_SIM_CHECKS_SYNC_H

#include "sim/checks/reports.h"
#include "sim/machine/events.h"

typedef struct ct_sim_sync ct_sim_sync;

ct_sim_sync *ct_sim_make_sync(ct_sim_reports *reports);
void ct_sim_free_sync(ct_sim_sync *check);
ct_sim_observer ct_sim_sync_observer(ct_sim_sync *check);

#endif
