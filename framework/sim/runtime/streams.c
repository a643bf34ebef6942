#include "sim/runtime/streams.h"

#include "sim/runtime/gpu.h"
#include "sim/runtime/handles.h"
#include "sim/runtime/status.h"

#include <pthread.h>

static ct_runtime_stream legacy = {
    .queue = CT_RUNTIME_LEGACY_QUEUE, .id = 1, .is_legacy = true, .is_blocking = true};

static ct_runtime_handles streams;

/* The end of the work on all blocking streams, destroyed ones too. */
static ct_runtime_clock blocking_clock;

/* Holds a thread's own default stream. */
static pthread_key_t own_stream_key;

static ct_runtime_stream *make_stream(bool is_blocking)
{
    static unsigned long long last_id = 1;
    ct_runtime_stream *stream = ct_runtime_new(sizeof *stream);
    stream->queue = ct_runtime_claim_queue();
    stream->id = ++last_id;
    stream->is_blocking = is_blocking;
    return stream;
}

static void free_stream(void *argument)
{
    LOCK();
    ct_runtime_stream *stream = argument;
    ct_runtime_leave_capture(stream);
    ct_runtime_remove_handle(&streams, stream);
    ct_runtime_release_queue(stream->queue);
    ct_runtime_clock_free(&stream->clock);
    free(stream->hints);
    free(stream);
}

ct_runtime_stream *ct_runtime_new_stream(bool is_blocking, int priority)
{
    ct_runtime_stream *stream = make_stream(is_blocking);
    ct_runtime_set_priority(stream, priority);
    ct_runtime_add_handle(&streams, stream, stream);
    return stream;
}

ct_runtime_stream *ct_runtime_stream_of(const void *handle)
{
    return ct_runtime_object_of(&streams, handle);
}

ct_sim_status ct_runtime_destroy_stream(ct_runtime_stream *stream)
{
    REQUIRE(ct_runtime_stream_of(stream), CT_SIM_BAD_HANDLE);
    free_stream(stream);
    return CT_SIM_FINE;
}

ct_runtime_stream *ct_runtime_legacy_stream(void)
{
    return &legacy;
}

ct_runtime_stream *ct_runtime_own_stream(void)
{
    static bool has_key;
    has_key = has_key || pthread_key_create(&own_stream_key, free_stream) == 0;
    if (!pthread_getspecific(own_stream_key))
        pthread_setspecific(own_stream_key, make_stream(true));
    return pthread_getspecific(own_stream_key);
}

void ct_runtime_set_priority(ct_runtime_stream *stream, int priority)
{
    stream->priority = priority > CT_RUNTIME_LEAST_PRIORITY      ? CT_RUNTIME_LEAST_PRIORITY
                       : priority < CT_RUNTIME_GREATEST_PRIORITY ? CT_RUNTIME_GREATEST_PRIORITY
                                                                 : priority;
}

void ct_runtime_begin_issue(ct_runtime_stream *stream)
{
    if (stream->is_legacy)
        ct_runtime_clock_join(&stream->clock, &blocking_clock);
    else if (stream->is_blocking)
        ct_runtime_clock_join(&stream->clock, &legacy.clock);
}

void ct_runtime_end_issue(ct_runtime_stream *stream)
{
    if (stream->is_blocking)
        ct_runtime_clock_join(&blocking_clock, &stream->clock);
    ct_runtime_limit_waiting_work();
}

ct_sim_status ct_runtime_submit(ct_runtime_stream *stream, ct_runtime_operation operation)
{
    TRY(operation.status);
    const ct_sim_status status = ct_runtime_check_capture(stream);
    if (status != CT_SIM_FINE) {
        ct_runtime_release_operation(&operation);
        return status;
    }
    if (stream->capture)
        return ct_runtime_capture_operation(stream, operation);
    ct_runtime_begin_issue(stream);
    ct_runtime_enqueue(stream->queue, &stream->clock, operation);
    ct_runtime_end_issue(stream);
    return CT_SIM_FINE;
}

void ct_runtime_report_unjoined(ct_runtime_stream *stream, const char *joining_calls)
{
    if (!stream || ct_sim_device_checks()->reports.settings.is_off[CT_SIM_CHECK_STREAMS])
        return;
    ct_runtime_begin_issue(stream);
    ct_runtime_report_work_beyond(&stream->clock, joining_calls);
}

void ct_runtime_reset_streams(void)
{
    for (ct_runtime_stream *stream; (stream = ct_runtime_any_object(&streams));)
        free_stream(stream);
}
