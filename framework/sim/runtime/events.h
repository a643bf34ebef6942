#ifndef CT_SIM_RUNTIME_EVENTS_H
#define CT_SIM_RUNTIME_EVENTS_H

#include "sim/runtime/clock.h"
#include "sim/runtime/graph.h"

struct CUevent_st {
    /* The program's, and one for each operation. */
    int references;
    unsigned flags;
    bool is_recorded;
    ct_runtime_clock clock;
    double seconds;
    /* If it was last recorded in a capture: which, and after which nodes. */
    unsigned long long capture_id;
    ct_runtime_nodes frontier;
};

/* Makes the event stand for the work up to `clock`. */
void ct_runtime_record_event(cudaEvent_t event, const ct_runtime_clock *clock);

/* Called when its stream reaches it. */
void ct_runtime_time_event(cudaEvent_t event);

void ct_runtime_release_event(cudaEvent_t event);
void ct_runtime_reset_events(void);

#endif
