/* Stream capture. */
#include "sim/fronts/cudart/call.h"

SAME(CT_RUNTIME_GLOBAL, cudaStreamCaptureModeGlobal);
SAME(CT_RUNTIME_THREAD_LOCAL, cudaStreamCaptureModeThreadLocal);
SAME(CT_RUNTIME_RELAXED, cudaStreamCaptureModeRelaxed);

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode)
{
    ENTER();
    return ct_cudart_error(ct_runtime_begin_capture(ct_cudart_stream(stream),
                                                    (ct_runtime_capture_mode)mode, NULL, NULL, 0));
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t *dependencies,
                                          const cudaGraphEdgeData *edges, size_t count,
                                          enum cudaStreamCaptureMode mode)
{
    ENTER();
    REQUIRE(ct_runtime_graph_of(graph), cudaErrorInvalidValue);
    TRY(ct_cudart_check_edges(edges, count));
    return ct_cudart_error(
        ct_runtime_begin_capture(ct_cudart_stream(stream), (ct_runtime_capture_mode)mode,
                                 ct_runtime_graph_of(graph), ct_cudart_nodes(dependencies), count));
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph)
{
    ENTER();
    return ct_cudart_error(
        ct_runtime_end_capture(ct_cudart_stream(stream), (ct_runtime_graph **)graph));
}

/* The data of ordinary edges, which lasts until the next call. */
static const cudaGraphEdgeData *plain_edges(size_t count)
{
    static _Thread_local cudaGraphEdgeData *edges;
    free(edges);
    return edges = ct_runtime_new(count * sizeof *edges);
}

cudaError_t SINCE_13(cudaStreamGetCaptureInfo, _v3)(cudaStream_t handle,
                                                    enum cudaStreamCaptureStatus *status,
                                                    unsigned long long *id, cudaGraph_t *graph,
                                                    const cudaGraphNode_t **dependencies,
                                                    const cudaGraphEdgeData **edges, size_t *count)
{
    ENTER();
    REQUIRE(status, cudaErrorInvalidValue);
    const ct_runtime_stream *stream = ct_cudart_stream(handle);
    TRY(ct_runtime_check_capture_query(stream));
    const ct_runtime_capture *capture = stream->capture;
    *status = !capture                  ? cudaStreamCaptureStatusNone
              : capture->is_invalidated ? cudaStreamCaptureStatusInvalidated
                                        : cudaStreamCaptureStatusActive;
    if (*status != cudaStreamCaptureStatusActive)
        return cudaSuccess;
    if (id)
        *id = capture->id;
    if (graph)
        *graph = (cudaGraph_t)capture->graph;
    if (dependencies)
        *dependencies = (const cudaGraphNode_t *)stream->frontier.items;
    if (edges)
        *edges = plain_edges(stream->frontier.count);
    if (count)
        *count = stream->frontier.count;
    return cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *status)
{
    return SINCE_13(cudaStreamGetCaptureInfo, _v3)(stream, status, NULL, NULL, NULL, NULL, NULL);
}

cudaError_t SINCE_13(cudaStreamUpdateCaptureDependencies,
                     _v2)(cudaStream_t stream, cudaGraphNode_t *dependencies,
                          const cudaGraphEdgeData *edges, size_t count, unsigned flags)
{
    ENTER();
    REQUIRE(flags <= cudaStreamSetCaptureDependencies, cudaErrorInvalidValue);
    TRY(ct_cudart_check_edges(edges, count));
    return ct_cudart_error(ct_runtime_set_frontier(ct_cudart_stream(stream),
                                                   ct_cudart_nodes(dependencies), count,
                                                   flags == cudaStreamAddCaptureDependencies));
}

cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode)
{
    REQUIRE(mode && (unsigned)*mode <= cudaStreamCaptureModeRelaxed, cudaErrorInvalidValue);
    const ct_runtime_capture_mode before = ct_runtime_thread.capture_mode;
    ct_runtime_thread.capture_mode = (ct_runtime_capture_mode)*mode;
    *mode = (enum cudaStreamCaptureMode)before;
    return cudaSuccess;
}
