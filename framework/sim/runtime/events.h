/* An event stands for the work that a stream had when it was last recorded. */
#ifndef CT_SIM_RUNTIME_EVENTS_H
#define CT_SIM_RUNTIME_EVENTS_H

#include "sim/problem.h"
#include "sim/runtime/clock.h"
#include "sim/runtime/node_list.h"

typedef struct {
    /* The program's, and one for each operation. */
    int references;
    bool is_timed, is_recorded;
    ct_runtime_clock clock;
    double seconds;
    /* If it was last recorded in a capture: which, and after which nodes. */
    unsigned long long capture_id;
    ct_runtime_nodes frontier;
} ct_runtime_event;

ct_runtime_event *ct_runtime_new_event(bool is_timed);
ct_runtime_event *ct_runtime_event_of(const void *handle);
ct_sim_status ct_runtime_destroy_event(ct_runtime_event *event);

/* Makes the event stand for the work up to `clock`. */
void ct_runtime_place_event(ct_runtime_event *event, const ct_runtime_clock *clock);

/* Called when its stream reaches it. */
void ct_runtime_time_event(ct_runtime_event *event);

void ct_runtime_release_event(ct_runtime_event *event);
void ct_runtime_reset_events(void);

#endif
