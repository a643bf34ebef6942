#include "sim/runtime/events.h"

#include "sim/runtime/capture.h"
#include "sim/runtime/handles.h"

#include <time.h>

static ct_runtime_handles events;

static cudaError_t find_event(cudaEvent_t event)
{
    REQUIRE(ct_runtime_object_of(&events, event), cudaErrorInvalidResourceHandle);
    return cudaSuccess;
}

ct_runtime_operation ct_runtime_event_operation(enum cudaGraphNodeType type, cudaEvent_t event)
{
    if (!ct_runtime_object_of(&events, event))
        return ct_runtime_failed_operation(cudaErrorInvalidValue);
    ct_runtime_operation operation = ct_runtime_new_operation(type);
    operation.event = event;
    ++event->references;
    return operation;
}

void ct_runtime_record_event(cudaEvent_t event, const ct_runtime_clock *clock)
{
    event->is_recorded = true;
    event->capture_id = 0;
    event->clock.count = 0;
    ct_runtime_clock_join(&event->clock, clock);
}

void ct_runtime_time_event(cudaEvent_t event)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    event->seconds = (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void ct_runtime_release_event(cudaEvent_t event)
{
    if (--event->references > 0)
        return;
    ct_runtime_clock_free(&event->clock);
    free(event->frontier.items);
    free(event);
}

static void destroy(cudaEvent_t event)
{
    ct_runtime_remove_handle(&events, event);
    ct_runtime_release_event(event);
}

void ct_runtime_reset_events(void)
{
    for (cudaEvent_t event; (event = ct_runtime_any_object(&events));)
        destroy(event);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    ENTER();
    const unsigned known = cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess;
    REQUIRE(event && !(flags & ~known), cudaErrorInvalidValue);
    REQUIRE(!(flags & cudaEventInterprocess) || (flags & cudaEventDisableTiming),
            cudaErrorInvalidValue);
    *event = ct_runtime_new(sizeof **event);
    **event = (struct CUevent_st){.references = 1, .flags = flags};
    ct_runtime_add_handle(&events, *event, *event);
    return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    ENTER();
    TRY(find_event(event));
    destroy(event);
    return cudaSuccess;
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags)
{
    ENTER();
    TRY(find_event(event));
    TRY(ct_runtime_find_stream(&stream));
    TRY(ct_runtime_check_capture(stream));
    REQUIRE(!(flags & ~cudaEventRecordExternal), cudaErrorInvalidValue);
    REQUIRE(stream->capture || !flags, cudaErrorIllegalState);
    if (stream->capture && !flags) {
        event->capture_id = stream->capture->id;
        event->frontier.count = 0;
        ct_runtime_nodes_merge(&event->frontier, stream->frontier.items, stream->frontier.count);
        return cudaSuccess;
    }
    const ct_runtime_operation operation =
        ct_runtime_event_operation(cudaGraphNodeTypeEventRecord, event);
    if (stream->capture) {
        ct_runtime_capture_operation(stream, operation);
        return cudaSuccess;
    }
    ct_runtime_begin_issue(stream);
    ct_runtime_enqueue(stream->queue, &stream->clock, operation);
    ct_runtime_record_event(event, &stream->clock);
    ct_runtime_end_issue(stream);
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags)
{
    ENTER();
    TRY(find_event(event));
    TRY(ct_runtime_find_stream(&stream));
    TRY(ct_runtime_check_capture(stream));
    REQUIRE(!(flags & ~cudaEventWaitExternal), cudaErrorInvalidValue);
    REQUIRE(stream->capture || !flags, cudaErrorIllegalState);
    if (flags) {
        ct_runtime_capture_operation(stream,
                                     ct_runtime_event_operation(cudaGraphNodeTypeWaitEvent, event));
    } else if (event->capture_id) {
        return ct_runtime_join_capture(stream, event->capture_id, &event->frontier);
    } else if (stream->capture && event->is_recorded) {
        return ct_runtime_spoil_capture(stream->capture, cudaErrorStreamCaptureIsolation);
    } else if (!stream->capture) {
        ct_runtime_begin_issue(stream);
        ct_runtime_clock_join(&stream->clock, &event->clock);
        ct_runtime_end_issue(stream);
    }
    return cudaSuccess;
}

static cudaError_t prepare_to_wait(cudaEvent_t event)
{
    TRY(find_event(event));
    if (!event->capture_id)
        return ct_runtime_refuse_if_unsafe();
    ct_runtime_capture *capture = ct_runtime_capture_numbered(event->capture_id);
    REQUIRE(capture, cudaErrorInvalidValue);
    return ct_runtime_spoil_capture(capture, cudaErrorCapturedEvent);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    ENTER();
    TRY(prepare_to_wait(event));
    return ct_runtime_wait_for(&event->clock);
}

cudaError_t cudaEventQuery(cudaEvent_t event)
{
    ENTER();
    TRY(prepare_to_wait(event));
    return ct_runtime_poll(&event->clock);
}

static bool is_timed(cudaEvent_t event)
{
    return event->is_recorded && !(event->flags & cudaEventDisableTiming);
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end)
{
    ENTER();
    REQUIRE(milliseconds, cudaErrorInvalidValue);
    TRY(prepare_to_wait(start));
    TRY(prepare_to_wait(end));
    REQUIRE(is_timed(start) && is_timed(end), cudaErrorInvalidResourceHandle);
    TRY(ct_runtime_error(ct_runtime_poll(&end->clock)));
    /* A start that was recorded on another stream, and is late only here, has been reached. */
    TRY(ct_runtime_wait_for(&start->clock));
    *milliseconds = (float)(1e3 * (end->seconds - start->seconds));
    return cudaSuccess;
}
