#include "sim/runtime/streams.h"

#include "sim/runtime/capture.h"
#include "sim/runtime/handles.h"
#include "sim/runtime/properties.h"

#include <pthread.h>

struct CUstream_st ct_runtime_legacy_stream = {.queue = CT_RUNTIME_LEGACY_QUEUE, .id = 1};

static ct_runtime_handles streams;

/* The end of the work on all blocking streams, destroyed ones too. */
static ct_runtime_clock blocking_clock;

/* Holds a thread's own default stream. A reset of the device leaves it. */
static pthread_key_t own_stream_key;

static cudaStream_t new_stream(unsigned flags)
{
    static unsigned long long last_id = 1;
    cudaStream_t stream = ct_runtime_new(sizeof *stream);
    stream->queue = ct_runtime_claim_queue();
    stream->id = ++last_id;
    stream->flags = flags;
    return stream;
}

static void free_stream(void *argument)
{
    LOCK();
    cudaStream_t stream = argument;
    ct_runtime_leave_capture(stream);
    ct_runtime_remove_handle(&streams, stream);
    ct_runtime_release_queue(stream->queue);
    ct_runtime_clock_free(&stream->clock);
    free(stream);
}

static cudaStream_t own_stream(void)
{
    static bool has_key;
    has_key = has_key || pthread_key_create(&own_stream_key, free_stream) == 0;
    if (!pthread_getspecific(own_stream_key))
        pthread_setspecific(own_stream_key, new_stream(cudaStreamDefault));
    return pthread_getspecific(own_stream_key);
}

cudaError_t ct_runtime_find_stream(cudaStream_t *stream)
{
    if (*stream == cudaStreamPerThread || (!*stream && ct_runtime_thread.has_own_default))
        *stream = own_stream();
    else if (*stream == cudaStreamLegacy || !*stream)
        *stream = &ct_runtime_legacy_stream;
    else
        REQUIRE(ct_runtime_object_of(&streams, *stream), cudaErrorInvalidResourceHandle);
    return cudaSuccess;
}

void ct_runtime_begin_issue(cudaStream_t stream)
{
    if (stream == &ct_runtime_legacy_stream)
        ct_runtime_clock_join(&stream->clock, &blocking_clock);
    else if (!(stream->flags & cudaStreamNonBlocking))
        ct_runtime_clock_join(&stream->clock, &ct_runtime_legacy_stream.clock);
}

void ct_runtime_end_issue(cudaStream_t stream)
{
    if (!(stream->flags & cudaStreamNonBlocking))
        ct_runtime_clock_join(&blocking_clock, &stream->clock);
    ct_runtime_limit_waiting_work();
}

cudaError_t ct_runtime_submit(cudaStream_t stream, ct_runtime_operation operation)
{
    TRY(operation.error);
    cudaError_t error = ct_runtime_find_stream(&stream);
    if (error == cudaSuccess)
        error = ct_runtime_check_capture(stream);
    if (error != cudaSuccess) {
        ct_runtime_release_operation(&operation);
    } else if (stream->capture) {
        ct_runtime_capture_operation(stream, operation);
    } else {
        ct_runtime_begin_issue(stream);
        ct_runtime_enqueue(stream->queue, &stream->clock, operation);
        ct_runtime_end_issue(stream);
    }
    return error;
}

void ct_sim_report_unjoined(cudaStream_t stream)
{
    LOCK();
    if (ct_runtime_find_stream(&stream) != cudaSuccess ||
        ct_sim_checks.is_off[CT_SIM_CHECK_STREAMS])
        return;
    ct_runtime_begin_issue(stream);
    ct_runtime_report_work_beyond(&stream->clock);
}

void ct_runtime_reset_streams(void)
{
    for (cudaStream_t stream; (stream = ct_runtime_any_object(&streams));)
        free_stream(stream);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority)
{
    ENTER();
    REQUIRE(stream && !(flags & ~cudaStreamNonBlocking), cudaErrorInvalidValue);
    *stream = new_stream(flags);
    ct_runtime_add_handle(&streams, *stream, *stream);
    return cudaStreamSetAttribute(*stream, cudaLaunchAttributePriority,
                                  &(cudaLaunchAttributeValue){.priority = priority});
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags)
{
    return cudaStreamCreateWithPriority(stream, flags, 0);
}

cudaError_t cudaStreamCreate(cudaStream_t *stream)
{
    return cudaStreamCreateWithPriority(stream, cudaStreamDefault, 0);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    ENTER();
    REQUIRE(ct_runtime_object_of(&streams, stream), cudaErrorInvalidResourceHandle);
    free_stream(stream);
    return cudaSuccess;
}

/* The host's wait for the default stream is one for the blocking streams too. */
static cudaError_t prepare_to_wait(cudaStream_t *stream)
{
    TRY(ct_runtime_find_stream(stream));
    TRY(ct_runtime_refuse_if_captured(*stream));
    TRY(ct_runtime_refuse_if_unsafe());
    if (*stream == &ct_runtime_legacy_stream)
        ct_runtime_begin_issue(*stream);
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    ENTER();
    TRY(prepare_to_wait(&stream));
    return ct_runtime_wait_for(&stream->clock);
}

cudaError_t cudaStreamQuery(cudaStream_t stream)
{
    ENTER();
    TRY(prepare_to_wait(&stream));
    return ct_runtime_poll(&stream->clock);
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data)
{
    ENTER();
    return ct_runtime_submit(
        stream, ct_runtime_host_operation(&(struct cudaHostNodeParams){function, data}));
}

cudaError_t cudaStreamAddCallback(cudaStream_t handle, cudaStreamCallback_t callback, void *data,
                                  unsigned flags)
{
    ENTER();
    REQUIRE(callback && flags == 0, cudaErrorInvalidValue);
    cudaStream_t stream = handle;
    TRY(ct_runtime_find_stream(&stream));
    TRY(ct_runtime_refuse_if_captured(stream));
    ct_runtime_operation operation = ct_runtime_new_operation(cudaGraphNodeTypeHost);
    operation.host.parameters.userData = data;
    operation.host.callback = callback;
    operation.host.stream = handle;
    return ct_runtime_submit(handle, operation);
}

static cudaError_t prepare_to_answer(cudaStream_t *stream, const void *answer)
{
    REQUIRE(answer, cudaErrorInvalidValue);
    return ct_runtime_find_stream(stream);
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags)
{
    ENTER();
    TRY(prepare_to_answer(&stream, flags));
    *flags = stream->flags;
    return cudaSuccess;
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority)
{
    ENTER();
    TRY(prepare_to_answer(&stream, priority));
    *priority = stream->attributes[cudaLaunchAttributePriority].priority;
    return cudaSuccess;
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *id)
{
    ENTER();
    TRY(prepare_to_answer(&stream, id));
    *id = stream->id;
    return cudaSuccess;
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *device)
{
    ENTER();
    TRY(prepare_to_answer(&stream, device));
    *device = 0;
    return cudaSuccess;
}

/* Each is a hint, which changes no result. */
static bool is_stream_attribute(cudaLaunchAttributeID id)
{
    return id == cudaLaunchAttributeAccessPolicyWindow ||
           id == cudaLaunchAttributeSynchronizationPolicy || id == cudaLaunchAttributePriority ||
           id == cudaLaunchAttributeMemSyncDomainMap || id == cudaLaunchAttributeMemSyncDomain;
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaLaunchAttributeID id,
                                   cudaLaunchAttributeValue *value)
{
    ENTER();
    TRY(prepare_to_answer(&stream, value));
    REQUIRE(is_stream_attribute(id), cudaErrorInvalidValue);
    *value = stream->attributes[id];
    return cudaSuccess;
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaLaunchAttributeID id,
                                   const cudaLaunchAttributeValue *value)
{
    ENTER();
    TRY(ct_runtime_find_stream(&stream));
    REQUIRE(value && is_stream_attribute(id), cudaErrorInvalidValue);
    stream->attributes[id] = *value;
    int *priority = &stream->attributes[cudaLaunchAttributePriority].priority;
    if (*priority > CT_RUNTIME_LEAST_PRIORITY)
        *priority = CT_RUNTIME_LEAST_PRIORITY;
    if (*priority < CT_RUNTIME_GREATEST_PRIORITY)
        *priority = CT_RUNTIME_GREATEST_PRIORITY;
    return cudaSuccess;
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from)
{
    ENTER();
    TRY(ct_runtime_find_stream(&to));
    TRY(ct_runtime_find_stream(&from));
    for (int id = 0; id < CT_RUNTIME_STREAM_ATTRIBUTES; ++id)
        to->attributes[id] = from->attributes[id];
    return cudaSuccess;
}
