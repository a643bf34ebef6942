/* Streams and events. */
#include "sim/fronts/cudart/call.h"
#include "sim/runtime/waits.h"

#include <string.h>

enum { HINT_BYTES = (cudaLaunchAttributeMemSyncDomain + 1) * sizeof(cudaLaunchAttributeValue) };

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority)
{
    ENTER();
    REQUIRE(stream && !(flags & ~cudaStreamNonBlocking), cudaErrorInvalidValue);
    *stream = (cudaStream_t)ct_runtime_new_stream(flags == cudaStreamDefault, priority);
    return cudaSuccess;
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
    return ct_cudart_error(ct_runtime_destroy_stream(ct_runtime_stream_of(stream)));
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    ENTER();
    return ct_cudart_error(ct_runtime_wait_for_stream(ct_cudart_stream(stream), false));
}

cudaError_t cudaStreamQuery(cudaStream_t stream)
{
    ENTER();
    return ct_cudart_polled(ct_runtime_wait_for_stream(ct_cudart_stream(stream), true));
}

static cudaError_t check_question(cudaStream_t stream, const void *answer)
{
    REQUIRE(answer, cudaErrorInvalidValue);
    REQUIRE(ct_cudart_stream(stream), cudaErrorInvalidResourceHandle);
    return cudaSuccess;
}

/* A graph may be launched on any stream, so a captured one has no answer. */
static cudaError_t check_uncaptured_question(cudaStream_t handle, const void *answer)
{
    TRY(check_question(handle, answer));
    ct_runtime_stream *stream = ct_cudart_stream(handle);
    return stream->capture ? ct_cudart_error(ct_runtime_refuse_if_captured(stream)) : cudaSuccess;
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags)
{
    ENTER();
    TRY(check_uncaptured_question(stream, flags));
    *flags = ct_cudart_stream(stream)->is_blocking ? cudaStreamDefault : cudaStreamNonBlocking;
    return cudaSuccess;
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority)
{
    ENTER();
    TRY(check_question(stream, priority));
    *priority = ct_cudart_stream(stream)->priority;
    return cudaSuccess;
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *id)
{
    ENTER();
    TRY(check_uncaptured_question(stream, id));
    *id = ct_cudart_stream(stream)->id;
    return cudaSuccess;
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *device)
{
    ENTER();
    TRY(check_uncaptured_question(stream, device));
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

static cudaLaunchAttributeValue *hints_of(ct_runtime_stream *stream)
{
    if (!stream->hints)
        stream->hints = ct_runtime_new(HINT_BYTES);
    return stream->hints;
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaLaunchAttributeID id,
                                   cudaLaunchAttributeValue *value)
{
    ENTER();
    TRY(check_question(stream, value));
    REQUIRE(is_stream_attribute(id), cudaErrorInvalidValue);
    *value = hints_of(ct_cudart_stream(stream))[id];
    return id == cudaLaunchAttributePriority ? cudaStreamGetPriority(stream, &value->priority)
                                             : cudaSuccess;
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaLaunchAttributeID id,
                                   const cudaLaunchAttributeValue *value)
{
    ENTER();
    TRY(check_question(stream, value));
    REQUIRE(is_stream_attribute(id), cudaErrorInvalidValue);
    hints_of(ct_cudart_stream(stream))[id] = *value;
    if (id == cudaLaunchAttributePriority)
        ct_runtime_set_priority(ct_cudart_stream(stream), value->priority);
    return cudaSuccess;
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from)
{
    ENTER();
    ct_runtime_stream *target = ct_cudart_stream(to), *source = ct_cudart_stream(from);
    REQUIRE(target && source, cudaErrorInvalidResourceHandle);
    memmove(hints_of(target), hints_of(source), HINT_BYTES);
    target->priority = source->priority;
    return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    ENTER();
    const unsigned known = cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess;
    REQUIRE(event && !(flags & ~known), cudaErrorInvalidValue);
    REQUIRE(!(flags & cudaEventInterprocess) || (flags & cudaEventDisableTiming),
            cudaErrorInvalidValue);
    *event = (cudaEvent_t)ct_runtime_new_event(!(flags & cudaEventDisableTiming));
    return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    ENTER();
    return ct_cudart_error(ct_runtime_destroy_event(ct_runtime_event_of(event)));
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags)
{
    ENTER();
    REQUIRE(!(flags & ~cudaEventRecordExternal), cudaErrorInvalidValue);
    return ct_cudart_error(
        ct_runtime_record_event(ct_runtime_event_of(event), ct_cudart_stream(stream), flags));
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags)
{
    ENTER();
    REQUIRE(!(flags & ~cudaEventWaitExternal), cudaErrorInvalidValue);
    return ct_cudart_error(
        ct_runtime_wait_in_stream(ct_runtime_event_of(event), ct_cudart_stream(stream), flags));
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    ENTER();
    return ct_cudart_error(ct_runtime_wait_for_event(ct_runtime_event_of(event), false));
}

cudaError_t cudaEventQuery(cudaEvent_t event)
{
    ENTER();
    return ct_cudart_polled(ct_runtime_wait_for_event(ct_runtime_event_of(event), true));
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end)
{
    ENTER();
    REQUIRE(milliseconds, cudaErrorInvalidValue);
    double seconds;
    TRY(ct_runtime_seconds_between(ct_runtime_event_of(start), ct_runtime_event_of(end), &seconds));
    *milliseconds = (float)(1e3 * seconds);
    return cudaSuccess;
}
