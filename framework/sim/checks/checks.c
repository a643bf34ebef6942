#include "sim/checks/checks.h"

#include "sim/checks/bounds.h"

ct_sim_checks *ct_sim_make_checks(void)
{
    ct_sim_checks *checks = ct_sim_zeros(sizeof *checks);
    checks->races = ct_sim_make_races(&checks->reports);
    checks->undefined = ct_sim_make_undefined(&checks->reports);
    checks->sync = ct_sim_make_sync(&checks->reports);
    checks->coverage = ct_sim_make_coverage(&checks->reports.settings);
    checks->pipelines = ct_sim_make_pipelines(&checks->reports);
    return checks;
}

void ct_sim_free_checks(ct_sim_checks *checks)
{
    for (int tally = 0; tally < CT_SIM_TALLY_COUNT; ++tally)
        ct_sim_reset_tally(&checks->traffic.tallies[tally]);
    ct_text_free(&checks->trace.text);
    ct_sim_free_coverage(checks->coverage);
    ct_sim_free_sync(checks->sync);
    ct_sim_free_undefined(checks->undefined);
    ct_sim_free_races(checks->races);
    if (checks->rehearsed_races)
        ct_sim_free_races(checks->rehearsed_races);
    free(checks->pipelines);
    ct_sim_free_reports(&checks->reports);
    free(checks);
}

void ct_sim_add_observers(ct_sim_checks *checks, ct_sim_observer_list *observers)
{
    const ct_sim_check_settings *settings = &checks->reports.settings;
    const bool *is_off = settings->is_off;
    if (!is_off[CT_SIM_CHECK_RACES] || !is_off[CT_SIM_CHECK_STREAMS])
        *CT_SIM_ADD(*observers) = ct_sim_race_observer(checks->races);
    if (!is_off[CT_SIM_CHECK_UNDEFINED])
        *CT_SIM_ADD(*observers) = ct_sim_undefined_observer(checks->undefined);
    if (!is_off[CT_SIM_CHECK_BOUNDS])
        *CT_SIM_ADD(*observers) = ct_sim_bounds_observer(&checks->reports);
    if (!is_off[CT_SIM_CHECK_SYNC])
        *CT_SIM_ADD(*observers) = ct_sim_sync_observer(checks->sync);
    if (settings->counts_coverage)
        *CT_SIM_ADD(*observers) = ct_sim_coverage_observer(checks->coverage);
    if (ct_sim_counts_traffic(&checks->traffic))
        *CT_SIM_ADD(*observers) = ct_sim_traffic_observer(&checks->traffic);
    if (ct_sim_is_tracing(&checks->trace))
        *CT_SIM_ADD(*observers) = ct_sim_trace_observer(&checks->trace);
}
