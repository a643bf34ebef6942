/* Misuse of wgmma's registers and of an mbarrier's counts. These are part of CT_SIM_CHECK_SYNC. */
#ifndef CT_SIM_CHECKS_PIPELINES_H
#define CT_SIM_CHECKS_PIPELINES_H

#include "sim/checks/reports.h"
#include "sim/machine/events.h"

typedef struct ct_sim_pipelines ct_sim_pipelines;

/* It holds nothing between launches, so `free` is enough for it. */
ct_sim_pipelines *ct_sim_make_pipelines(ct_sim_reports *reports);
ct_sim_observer ct_sim_pipeline_observer(ct_sim_pipelines *check);

#endif
