#include "backends/inspect.h"

#include "sim/fronts/cudart/framework.h"

static ct_sim_tally *tally_for(int purpose)
{
    return &ct_sim_device_checks()->traffic.tallies[purpose];
}

static bool is_between_cases = true;

void ct_inspect_begin_run(bool is_reported)
{
    ct_sim_checks *checks = ct_sim_device_checks();
    ct_sim_tally *tally = tally_for(CT_SIM_FOR_REPORT);
    if (is_between_cases)
        ct_sim_reset_tally(tally);
    is_between_cases = false;
    tally->is_on = tally->wants_resources = is_reported && ct_run_settings.counts_traffic;
    /* A launch that failed has left its assertion open. */
    ct_sim_reset_tally(tally_for(CT_SIM_FOR_ASSERTION));
    checks->trace.choice = is_reported ? ct_run_settings.trace : (ct_trace_choice){0};
    checks->launch_count = 0;
    ct_sim_take_suspect(&checks->suspect);
}

ct_traffic ct_inspect_end_case(ct_text *trace)
{
    is_between_cases = true;
    ct_sim_take_trace(&ct_sim_device_checks()->trace, trace);
    return ct_sim_close_tally(tally_for(CT_SIM_FOR_REPORT));
}

uint64_t ct_inspect_launch_count(void)
{
    return ct_sim_device_checks()->launch_count;
}

void ct_inspect_set_launch_count(uint64_t count)
{
    ct_sim_device_checks()->launch_count = count;
}

const char *ct_inspect_take_suspect(void)
{
    return ct_sim_take_suspect(&ct_sim_device_checks()->suspect);
}

bool ct_inspect_begin_count(bool wants_resources)
{
    ct_sim_finish();
    ct_sim_tally *tally = tally_for(CT_SIM_FOR_ASSERTION);
    ct_sim_reset_tally(tally);
    tally->is_on = true;
    tally->wants_resources = wants_resources;
    return true;
}

ct_traffic ct_inspect_end_count(void)
{
    ct_sim_finish();
    return ct_sim_close_tally(tally_for(CT_SIM_FOR_ASSERTION));
}
