/* All of the checks, with the reports that they share. */
#ifndef CT_SIM_CHECKS_CHECKS_H
#define CT_SIM_CHECKS_CHECKS_H

#include "sim/checks/coverage.h"
#include "sim/checks/pipelines.h"
#include "sim/checks/races/races.h"
#include "sim/checks/sync.h"
#include "sim/checks/trace/trace.h"
#include "sim/checks/traffic/traffic.h"
#include "sim/checks/undefined/undefined.h"

typedef struct {
    ct_sim_reports reports;
    ct_sim_races *races;
    /* NULL until the first rehearsal. */
    ct_sim_races *rehearsed_races;
    ct_sim_undefined *undefined;
    ct_sim_sync *sync;
    ct_sim_coverage *coverage;
    ct_sim_pipelines *pipelines;
    ct_sim_traffic traffic;
    ct_sim_trace trace;
    /* The `number` of the latest launch. */
    uint64_t launch_count;
    ct_sim_suspect suspect;
} ct_sim_checks;

ct_sim_checks *ct_sim_make_checks(void);

/* Free the allocations that they have seen first. */
void ct_sim_free_checks(ct_sim_checks *checks);

typedef CT_SIM_LIST(ct_sim_observer) ct_sim_observer_list;

/* Adds those that the settings ask for. */
void ct_sim_add_observers(ct_sim_checks *checks, ct_sim_observer_list *observers);

#endif
