#include "sim/runtime/waits.h"

#include "sim/runtime/status.h"

static ct_sim_status check_pair(const ct_runtime_event *event, ct_runtime_stream *stream,
                                bool is_external)
{
    REQUIRE(event, CT_SIM_BAD_HANDLE);
    TRY(ct_runtime_check_capture(stream));
    REQUIRE(stream->capture || !is_external, CT_SIM_BAD_STATE);
    return CT_SIM_FINE;
}

ct_sim_status ct_runtime_record_event(ct_runtime_event *event, ct_runtime_stream *stream,
                                      bool is_external)
{
    TRY(check_pair(event, stream, is_external));
    if (is_external)
        return ct_runtime_submit(stream, ct_runtime_event_operation(CT_RUNTIME_RECORD, event));
    if (stream->capture) {
        event->capture_id = stream->capture->id;
        event->frontier.count = 0;
        ct_runtime_nodes_merge(&event->frontier, stream->frontier.items, stream->frontier.count);
        return CT_SIM_FINE;
    }
    ct_runtime_begin_issue(stream);
    ct_runtime_enqueue(stream->queue, &stream->clock,
                       ct_runtime_event_operation(CT_RUNTIME_RECORD, event));
    ct_runtime_place_event(event, &stream->clock);
    ct_runtime_end_issue(stream);
    return CT_SIM_FINE;
}

ct_sim_status ct_runtime_wait_in_stream(ct_runtime_event *event, ct_runtime_stream *stream,
                                        bool is_external)
{
    TRY(check_pair(event, stream, is_external));
    if (is_external)
        return ct_runtime_submit(stream, ct_runtime_event_operation(CT_RUNTIME_WAIT, event));
    if (event->capture_id)
        return ct_runtime_join_capture(stream, event->capture_id, &event->frontier);
    if (stream->capture)
        return event->is_recorded ? ct_runtime_invalidate(stream->capture, CT_SIM_CAPTURE_ISOLATION)
                                  : CT_SIM_FINE;
    ct_runtime_begin_issue(stream);
    ct_runtime_clock_join(&stream->clock, &event->clock);
    ct_runtime_end_issue(stream);
    return CT_SIM_FINE;
}

static ct_sim_status check_event(const ct_runtime_event *event)
{
    REQUIRE(event, CT_SIM_BAD_HANDLE);
    if (!event->capture_id)
        return CT_SIM_FINE;
    ct_runtime_capture *capture = ct_runtime_capture_numbered(event->capture_id);
    REQUIRE(capture, CT_SIM_BAD_VALUE);
    return ct_runtime_invalidate(capture, CT_SIM_CAPTURED_EVENT);
}

ct_sim_status ct_runtime_wait_for_event(ct_runtime_event *event, bool is_poll)
{
    TRY(check_event(event));
    TRY(ct_runtime_refuse_if_unsafe());
    return is_poll ? ct_runtime_poll(&event->clock) : ct_runtime_wait_for(&event->clock);
}

ct_sim_status ct_runtime_wait_for_stream(ct_runtime_stream *stream, bool is_poll)
{
    TRY(ct_runtime_refuse_if_captured(stream));
    TRY(ct_runtime_refuse_if_unsafe());
    /* The host's wait for the legacy stream is one for the blocking streams too. */
    if (stream->is_legacy)
        ct_runtime_begin_issue(stream);
    return is_poll ? ct_runtime_poll(&stream->clock) : ct_runtime_wait_for(&stream->clock);
}

ct_sim_status ct_runtime_wait_for_device(void)
{
    TRY(ct_runtime_refuse_during_any_capture());
    ct_sim_finish();
    return ct_runtime_device_status();
}

ct_sim_status ct_runtime_seconds_between(ct_runtime_event *start, ct_runtime_event *end,
                                         double *seconds)
{
    TRY(check_event(start));
    TRY(check_event(end));
    REQUIRE(start->is_recorded && start->is_timed && end->is_recorded && end->is_timed,
            CT_SIM_BAD_HANDLE);
    TRY(ct_runtime_poll(&end->clock));
    /* A start that was recorded on another stream, and is late only here, has been reached. */
    TRY(ct_runtime_wait_for(&start->clock));
    *seconds = end->seconds - start->seconds;
    return CT_SIM_FINE;
}
