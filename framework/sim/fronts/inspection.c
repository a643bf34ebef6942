#include "sim/fronts/inspection.h"

#include "sim/device/device.h"

#include <stdio.h>

const char *ct_standalone_inspect(const char *trace, bool counts_traffic)
{
    ct_sim_checks *checks = ct_sim_device_checks();
    ct_sim_tally *tally = &checks->traffic.tallies[CT_SIM_FOR_REPORT];
    tally->is_on = tally->wants_resources = counts_traffic;
    return trace ? ct_parse_trace_choice(trace, &checks->trace.choice) : NULL;
}

static void show(const char *title, ct_text *text)
{
    if (text->length)
        fprintf(stderr, "cuterion-sim: %s\n%s", title, text->data);
    ct_text_free(text);
}

void ct_standalone_show_inspection(bool has_findings)
{
    ct_sim_checks *checks = ct_sim_device_checks();
    ct_sim_tally *tally = &checks->traffic.tallies[CT_SIM_FOR_REPORT];
    const ct_traffic traffic = ct_sim_close_tally(tally);
    ct_text text = {0};
    ct_describe_traffic(&text, &traffic);
    ct_sim_reset_tally(tally);
    show("traffic", &text);
    ct_sim_take_trace(&checks->trace, &text);
    show("trace", &text);
    const char *suspect = ct_sim_take_suspect(&checks->suspect);
    if (has_findings && *suspect && !ct_sim_is_tracing(&checks->trace))
        fprintf(stderr, "cuterion-sim: to follow the first thread named, add --trace %s\n",
                suspect);
}
