#include "sim/runtime/events.h"

#include "sim/runtime/call.h"
#include "sim/runtime/handles.h"
#include "sim/runtime/status.h"

#include <time.h>

static ct_runtime_handles events;

ct_runtime_event *ct_runtime_new_event(bool is_timed)
{
    ct_runtime_event *event = ct_runtime_new(sizeof *event);
    *event = (ct_runtime_event){.references = 1, .is_timed = is_timed};
    ct_runtime_add_handle(&events, event, event);
    return event;
}

ct_runtime_event *ct_runtime_event_of(const void *handle)
{
    return ct_runtime_object_of(&events, handle);
}

ct_sim_status ct_runtime_destroy_event(ct_runtime_event *event)
{
    REQUIRE(event, CT_SIM_BAD_HANDLE);
    ct_runtime_remove_handle(&events, event);
    ct_runtime_release_event(event);
    return CT_SIM_FINE;
}

void ct_runtime_place_event(ct_runtime_event *event, const ct_runtime_clock *clock)
{
    event->is_recorded = true;
    event->capture_id = 0;
    event->clock.count = 0;
    ct_runtime_clock_join(&event->clock, clock);
}

void ct_runtime_time_event(ct_runtime_event *event)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    event->seconds = (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void ct_runtime_release_event(ct_runtime_event *event)
{
    assert(event->references > 0);
    if (--event->references > 0)
        return;
    ct_runtime_clock_free(&event->clock);
    free(event->frontier.items);
    free(event);
}

void ct_runtime_reset_events(void)
{
    for (ct_runtime_event *event; (event = ct_runtime_any_object(&events));)
        ct_runtime_destroy_event(event);
}
