/* Streams, events, and the capture of graphs. */
#include "sim/fronts/driver/call.h"

/* Early toolkits have no green contexts. */
struct CUgreenCtx_st;

CUresult cuStreamGetCtx_v2(CUstream stream, CUcontext *context, struct CUgreenCtx_st **green)
{
    ENTER_ON(stream);
    REQUIRE(ct_cudart_stream(stream), CUDA_ERROR_INVALID_HANDLE);
    REQUIRE(context || green, CUDA_ERROR_INVALID_VALUE);
    if (context)
        *context = ct_driver_context();
    if (green)
        *green = NULL;
    return CUDA_SUCCESS;
}

/* clang-format off */
#undef cuStreamGetCtx
TWIN(cuStreamGetCtx, (CUstream stream, CUcontext *context), LOCK(),
     cuStreamGetCtx_v2(stream, context, NULL))
TWIN(cuStreamCreate, (CUstream *stream, unsigned flags), ENTER(),
     cudaStreamCreateWithFlags(stream, flags))
TWIN(cuStreamCreateWithPriority, (CUstream *stream, unsigned flags, int priority), ENTER(),
     cudaStreamCreateWithPriority(stream, flags, priority))
TWIN(cuStreamDestroy, (CUstream stream), ENTER_DRIVER(), cudaStreamDestroy(stream))
TWIN(cuStreamSynchronize, (CUstream stream), ENTER_ON(stream), cudaStreamSynchronize(stream))
TWIN(cuStreamQuery, (CUstream stream), ENTER_ON(stream), cudaStreamQuery(stream))
TWIN(cuStreamGetFlags, (CUstream stream, unsigned *flags), ENTER_ON(stream),
     cudaStreamGetFlags(stream, flags))
TWIN(cuStreamGetPriority, (CUstream stream, int *priority), ENTER_ON(stream),
     cudaStreamGetPriority(stream, priority))
TWIN(cuStreamGetId, (CUstream stream, unsigned long long *id), ENTER_ON(stream),
     cudaStreamGetId(stream, id))
#if CUDART_VERSION >= 12080
TWIN(cuStreamGetDevice, (CUstream stream, CUdevice *device), ENTER_ON(stream),
     cudaStreamGetDevice(stream, device))
#endif
TWIN(cuStreamGetAttribute, (CUstream stream, CUstreamAttrID id, CUstreamAttrValue *value),
     ENTER_ON(stream),
     cudaStreamGetAttribute(stream, (cudaLaunchAttributeID)id, (cudaLaunchAttributeValue *)value))
TWIN(cuStreamSetAttribute, (CUstream stream, CUstreamAttrID id, const CUstreamAttrValue *value),
     ENTER_ON(stream),
     cudaStreamSetAttribute(stream, (cudaLaunchAttributeID)id, (const cudaLaunchAttributeValue *)value))
TWIN(cuStreamCopyAttributes, (CUstream to, CUstream from), ENTER_ON(to),
     cudaStreamCopyAttributes(to, from))
TWIN(cuStreamWaitEvent, (CUstream stream, CUevent event, unsigned flags), ENTER_ON(stream),
     cudaStreamWaitEvent(stream, event, flags))
TWIN(cuLaunchHostFunc, (CUstream stream, CUhostFn function, void *data), ENTER_ON(stream),
     cudaLaunchHostFunc(stream, function, data))
TWIN(cuStreamAddCallback, (CUstream stream, CUstreamCallback callback, void *data, unsigned flags),
     ENTER_ON(stream),
     cudaStreamAddCallback(stream, (cudaStreamCallback_t)(void (*)(void))callback, data, flags))

TWIN(cuEventCreate, (CUevent *event, unsigned flags), ENTER(),
     cudaEventCreateWithFlags(event, flags))
TWIN(cuEventDestroy, (CUevent event), ENTER_DRIVER(), cudaEventDestroy(event))
TWIN(cuEventRecord, (CUevent event, CUstream stream), ENTER_ON(stream),
     cudaEventRecord(event, stream))
TWIN(cuEventRecordWithFlags, (CUevent event, CUstream stream, unsigned flags), ENTER_ON(stream),
     cudaEventRecordWithFlags(event, stream, flags))
TWIN(cuEventSynchronize, (CUevent event), ENTER_DRIVER(), cudaEventSynchronize(event))
TWIN(cuEventQuery, (CUevent event), ENTER_DRIVER(), cudaEventQuery(event))
TWIN(cuEventElapsedTime, (float *milliseconds, CUevent start, CUevent end), ENTER_DRIVER(),
     cudaEventElapsedTime(milliseconds, start, end))

TWIN(cuStreamBeginCapture, (CUstream stream, CUstreamCaptureMode mode), ENTER_ON(stream),
     cudaStreamBeginCapture(stream, (enum cudaStreamCaptureMode)mode))
TWIN(cuStreamEndCapture, (CUstream stream, CUgraph *graph), ENTER_ON(stream),
     cudaStreamEndCapture(stream, graph))
TWIN(cuStreamIsCapturing, (CUstream stream, CUstreamCaptureStatus *status), ENTER_ON(stream),
     cudaStreamIsCapturing(stream, (enum cudaStreamCaptureStatus *)status))
TWIN(cuThreadExchangeStreamCaptureMode, (CUstreamCaptureMode *mode), ENTER_DRIVER(),
     cudaThreadExchangeStreamCaptureMode((enum cudaStreamCaptureMode *)mode))
#if CUDA_VERSION >= 12030
TWIN(cuStreamGetCaptureInfo_v3,
     (CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id, CUgraph *graph,
      const CUgraphNode **nodes, const CUgraphEdgeData **edges, size_t *count), ENTER_ON(stream),
     SINCE_13(cudaStreamGetCaptureInfo, _v3)(stream, (enum cudaStreamCaptureStatus *)status,
                                             (unsigned long long *)id, graph, nodes,
                                             (const cudaGraphEdgeData **)edges, count))
#endif
/* clang-format on */
