#include "sim/runtime/capture.h"

static ct_runtime_capture *captures;

ct_runtime_capture *ct_runtime_capture_numbered(unsigned long long id)
{
    ct_runtime_capture *capture = captures;
    while (capture && capture->id != id)
        capture = capture->next;
    return capture;
}

bool ct_runtime_is_any_stream_captured(void)
{
    return captures != NULL;
}

cudaError_t ct_runtime_spoil_capture(ct_runtime_capture *capture, cudaError_t error)
{
    capture->is_spoiled = true;
    return ct_runtime_error(error);
}

static bool has_blocking_stream(const ct_runtime_capture *capture)
{
    for (cudaStream_t stream = capture->streams; stream; stream = stream->next_captured)
        if (!(stream->flags & cudaStreamNonBlocking))
            return true;
    return false;
}

cudaError_t ct_runtime_check_capture(cudaStream_t stream)
{
    REQUIRE(!stream->capture || !stream->capture->is_spoiled, cudaErrorStreamCaptureInvalidated);
    cudaError_t error = cudaSuccess;
    if (stream == &ct_runtime_legacy_stream)
        for (ct_runtime_capture *capture = captures; capture; capture = capture->next)
            if (has_blocking_stream(capture))
                error = ct_runtime_spoil_capture(capture, cudaErrorStreamCaptureImplicit);
    return error;
}

cudaError_t ct_runtime_refuse_if_captured(cudaStream_t stream)
{
    if (stream->capture)
        return ct_runtime_spoil_capture(stream->capture, cudaErrorStreamCaptureUnsupported);
    return ct_runtime_check_capture(stream);
}

cudaError_t ct_runtime_refuse_during_any_capture(void)
{
    cudaError_t error = cudaSuccess;
    for (ct_runtime_capture *capture = captures; capture; capture = capture->next)
        error = ct_runtime_spoil_capture(capture, cudaErrorStreamCaptureUnsupported);
    return error;
}

static bool forbids_unsafe_calls(const ct_runtime_capture *capture)
{
    const enum cudaStreamCaptureMode mode = ct_runtime_thread.capture_mode;
    if (capture->thread == &ct_runtime_thread)
        return mode != cudaStreamCaptureModeRelaxed &&
               capture->mode != cudaStreamCaptureModeRelaxed;
    return mode == cudaStreamCaptureModeGlobal && capture->mode == cudaStreamCaptureModeGlobal;
}

cudaError_t ct_runtime_refuse_if_unsafe(void)
{
    cudaError_t error = cudaSuccess;
    for (ct_runtime_capture *capture = captures; capture; capture = capture->next)
        if (forbids_unsafe_calls(capture))
            error = ct_runtime_spoil_capture(capture, cudaErrorStreamCaptureUnsupported);
    return error;
}

void ct_runtime_capture_operation(cudaStream_t stream, ct_runtime_operation operation)
{
    ct_runtime_nodes *frontier = &stream->frontier;
    cudaGraphNode_t node =
        ct_runtime_add_node(stream->capture->graph, frontier->items, frontier->count, operation);
    frontier->count = 0;
    ct_runtime_nodes_append(frontier, node);
}

static void enter(ct_runtime_capture *capture, cudaStream_t stream)
{
    stream->capture = capture;
    stream->next_captured = capture->streams;
    capture->streams = stream;
}

cudaError_t ct_runtime_join_capture(cudaStream_t stream, unsigned long long id,
                                    const ct_runtime_nodes *nodes)
{
    ct_runtime_capture *capture = ct_runtime_capture_numbered(id);
    REQUIRE(capture, cudaErrorInvalidValue);
    if (stream == &ct_runtime_legacy_stream)
        return ct_runtime_spoil_capture(capture, cudaErrorStreamCaptureImplicit);
    if (stream->capture && stream->capture != capture) {
        capture->is_spoiled = true;
        return ct_runtime_spoil_capture(stream->capture, cudaErrorStreamCaptureMerge);
    }
    if (!stream->capture)
        enter(capture, stream);
    ct_runtime_nodes_merge(&stream->frontier, nodes->items, nodes->count);
    return cudaSuccess;
}

static void remove_stream(ct_runtime_capture *capture, cudaStream_t stream)
{
    cudaStream_t *link = &capture->streams;
    while (*link != stream)
        link = &(*link)->next_captured;
    *link = stream->next_captured;
    stream->capture = NULL;
    free(stream->frontier.items);
    stream->frontier = (ct_runtime_nodes){0};
}

static void end(ct_runtime_capture *capture, bool keeps_graph)
{
    while (capture->streams)
        remove_stream(capture, capture->streams);
    ct_runtime_capture **link = &captures;
    while (*link != capture)
        link = &(*link)->next;
    *link = capture->next;
    capture->graph->is_being_captured = false;
    if (!keeps_graph && capture->owns_graph)
        ct_runtime_free_graph(capture->graph);
    free(capture);
}

void ct_runtime_leave_capture(cudaStream_t stream)
{
    if (stream->capture && stream->capture->origin == stream)
        end(stream->capture, false);
    else if (stream->capture)
        remove_stream(stream->capture, stream);
}

void ct_runtime_reset_captures(void)
{
    while (captures)
        end(captures, false);
}

/* Makes a graph if it is given none. */
static cudaError_t begin(cudaStream_t stream, cudaGraph_t graph, enum cudaStreamCaptureMode mode)
{
    static unsigned long long last_id;
    REQUIRE((unsigned)mode <= cudaStreamCaptureModeRelaxed, cudaErrorInvalidValue);
    REQUIRE(stream != &ct_runtime_legacy_stream, cudaErrorStreamCaptureUnsupported);
    REQUIRE(!stream->capture, cudaErrorIllegalState);
    ct_runtime_capture *capture = ct_runtime_new(sizeof *capture);
    *capture = (ct_runtime_capture){.id = ++last_id,
                                    .graph = graph ? graph : ct_runtime_new_graph(),
                                    .owns_graph = !graph,
                                    .origin = stream,
                                    .mode = mode,
                                    .thread = &ct_runtime_thread,
                                    .next = captures};
    capture->graph->is_being_captured = true;
    captures = capture;
    enter(capture, stream);
    return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode)
{
    ENTER();
    TRY(ct_runtime_find_stream(&stream));
    return begin(stream, NULL, mode);
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t *dependencies,
                                          const cudaGraphEdgeData *edges, size_t count,
                                          enum cudaStreamCaptureMode mode)
{
    ENTER();
    TRY(ct_runtime_find_stream(&stream));
    TRY(ct_runtime_check_dependencies(graph, dependencies, edges, count));
    TRY(begin(stream, graph, mode));
    ct_runtime_nodes_merge(&stream->frontier, dependencies, count);
    return cudaSuccess;
}

/* Whether the first stream waits for the last node of every other. */
static bool is_joined(const ct_runtime_capture *capture)
{
    const ct_runtime_nodes *ends = &capture->origin->frontier;
    for (cudaStream_t stream = capture->streams; stream; stream = stream->next_captured)
        for (size_t index = 0; index < stream->frontier.count; ++index) {
            cudaGraphNode_t node = stream->frontier.items[index];
            if (node->dependents.count == 0 && !ct_runtime_nodes_hold(ends, node))
                return false;
        }
    return true;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph)
{
    ENTER();
    TRY(ct_runtime_find_stream(&stream));
    if (graph)
        *graph = NULL;
    ct_runtime_capture *capture = stream->capture;
    REQUIRE(capture, cudaErrorIllegalState);
    if (capture->origin != stream)
        return ct_runtime_spoil_capture(capture, cudaErrorStreamCaptureUnmatched);
    cudaError_t error = cudaSuccess;
    if (capture->mode != cudaStreamCaptureModeRelaxed && capture->thread != &ct_runtime_thread)
        error = cudaErrorStreamCaptureWrongThread;
    else if (capture->is_spoiled)
        error = cudaErrorStreamCaptureInvalidated;
    else if (!is_joined(capture))
        error = cudaErrorStreamCaptureUnjoined;
    else if (graph)
        *graph = capture->graph;
    end(capture, graph && *graph);
    return ct_runtime_error(error);
}

cudaError_t SINCE_13(cudaStreamGetCaptureInfo, _v3)(cudaStream_t stream,
                                                    enum cudaStreamCaptureStatus *status,
                                                    unsigned long long *id, cudaGraph_t *graph,
                                                    const cudaGraphNode_t **dependencies,
                                                    const cudaGraphEdgeData **edges, size_t *count)
{
    ENTER();
    REQUIRE(status, cudaErrorInvalidValue);
    TRY(ct_runtime_find_stream(&stream));
    for (const ct_runtime_capture *other = captures; other; other = other->next)
        REQUIRE(stream != &ct_runtime_legacy_stream || !has_blocking_stream(other),
                cudaErrorStreamCaptureImplicit);
    const ct_runtime_capture *capture = stream->capture;
    *status = !capture              ? cudaStreamCaptureStatusNone
              : capture->is_spoiled ? cudaStreamCaptureStatusInvalidated
                                    : cudaStreamCaptureStatusActive;
    if (*status != cudaStreamCaptureStatusActive)
        return cudaSuccess;
    if (id)
        *id = capture->id;
    if (graph)
        *graph = capture->graph;
    if (dependencies)
        *dependencies = stream->frontier.items;
    if (edges)
        *edges = ct_runtime_plain_edges(stream->frontier.count);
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
    TRY(ct_runtime_find_stream(&stream));
    REQUIRE(flags <= cudaStreamSetCaptureDependencies, cudaErrorInvalidValue);
    REQUIRE(stream->capture, cudaErrorIllegalState);
    TRY(ct_runtime_check_dependencies(stream->capture->graph, dependencies, edges, count));
    /* The program may pass back the very list that it was shown. */
    ct_runtime_nodes frontier = {0};
    if (flags == cudaStreamAddCaptureDependencies)
        ct_runtime_nodes_merge(&frontier, stream->frontier.items, stream->frontier.count);
    ct_runtime_nodes_merge(&frontier, dependencies, count);
    free(stream->frontier.items);
    stream->frontier = frontier;
    return cudaSuccess;
}

cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode)
{
    REQUIRE(mode && (unsigned)*mode <= cudaStreamCaptureModeRelaxed, cudaErrorInvalidValue);
    const enum cudaStreamCaptureMode before = ct_runtime_thread.capture_mode;
    ct_runtime_thread.capture_mode = *mode;
    *mode = before;
    return cudaSuccess;
}
