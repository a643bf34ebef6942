#include "sim/runtime/capture.h"

#include "sim/runtime/status.h"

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

ct_sim_status ct_runtime_invalidate(ct_runtime_capture *capture, ct_sim_status status)
{
    capture->is_invalidated = true;
    return status;
}

static bool has_blocking_stream(const ct_runtime_capture *capture)
{
    for (ct_runtime_stream *stream = capture->streams; stream; stream = stream->next_captured)
        if (stream->is_blocking)
            return true;
    return false;
}

ct_sim_status ct_runtime_check_capture(ct_runtime_stream *stream)
{
    REQUIRE(stream, CT_SIM_BAD_HANDLE);
    REQUIRE(!stream->capture || !stream->capture->is_invalidated, CT_SIM_CAPTURE_INVALIDATED);
    ct_sim_status status = CT_SIM_FINE;
    if (stream->is_legacy)
        for (ct_runtime_capture *capture = captures; capture; capture = capture->next)
            if (has_blocking_stream(capture))
                status = ct_runtime_invalidate(capture, CT_SIM_CAPTURE_IMPLICIT);
    return status;
}

ct_sim_status ct_runtime_refuse_if_captured(ct_runtime_stream *stream)
{
    if (stream && stream->capture)
        return ct_runtime_invalidate(stream->capture, CT_SIM_CAPTURE_FORBIDS);
    return ct_runtime_check_capture(stream);
}

ct_sim_status ct_runtime_refuse_during_any_capture(void)
{
    ct_sim_status status = CT_SIM_FINE;
    for (ct_runtime_capture *capture = captures; capture; capture = capture->next)
        status = ct_runtime_invalidate(capture, CT_SIM_CAPTURE_FORBIDS);
    return status;
}

static bool forbids_unsafe_calls(const ct_runtime_capture *capture)
{
    const ct_runtime_capture_mode mode = ct_runtime_thread.capture_mode;
    if (capture->thread == &ct_runtime_thread)
        return mode != CT_RUNTIME_RELAXED && capture->mode != CT_RUNTIME_RELAXED;
    return mode == CT_RUNTIME_GLOBAL && capture->mode == CT_RUNTIME_GLOBAL;
}

ct_sim_status ct_runtime_refuse_if_unsafe(void)
{
    ct_sim_status status = CT_SIM_FINE;
    for (ct_runtime_capture *capture = captures; capture; capture = capture->next)
        if (forbids_unsafe_calls(capture))
            status = ct_runtime_invalidate(capture, CT_SIM_CAPTURE_FORBIDS);
    return status;
}

ct_sim_status ct_runtime_capture_operation(ct_runtime_stream *stream,
                                           ct_runtime_operation operation)
{
    ct_runtime_nodes *frontier = &stream->frontier;
    ct_runtime_node *node;
    TRY(ct_runtime_add_node(stream->capture->graph, frontier->items, frontier->count, operation,
                            &node));
    const bool overlaps = operation.kind == CT_RUNTIME_KERNEL && operation.may_start_early;
    for (size_t index = 0; overlaps && index < frontier->count; ++index)
        if (frontier->items[index]->operation.kind == CT_RUNTIME_KERNEL)
            ct_runtime_nodes_append(&node->overlapped, frontier->items[index]);
    frontier->count = 0;
    ct_runtime_nodes_append(frontier, node);
    return CT_SIM_FINE;
}

static void enter(ct_runtime_capture *capture, ct_runtime_stream *stream)
{
    assert(!stream->capture && !stream->is_legacy && stream->frontier.count == 0);
    stream->capture = capture;
    stream->next_captured = capture->streams;
    capture->streams = stream;
}

ct_sim_status ct_runtime_join_capture(ct_runtime_stream *stream, unsigned long long id,
                                      const ct_runtime_nodes *nodes)
{
    ct_runtime_capture *capture = ct_runtime_capture_numbered(id);
    REQUIRE(capture, CT_SIM_BAD_VALUE);
    if (stream->is_legacy)
        return ct_runtime_invalidate(capture, CT_SIM_CAPTURE_IMPLICIT);
    if (stream->capture && stream->capture != capture) {
        capture->is_invalidated = true;
        return ct_runtime_invalidate(stream->capture, CT_SIM_CAPTURE_MERGE);
    }
    if (!stream->capture)
        enter(capture, stream);
    ct_runtime_nodes_merge(&stream->frontier, nodes->items, nodes->count);
    return CT_SIM_FINE;
}

static void remove_stream(ct_runtime_capture *capture, ct_runtime_stream *stream)
{
    ct_runtime_stream **link = &capture->streams;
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

void ct_runtime_leave_capture(ct_runtime_stream *stream)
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

ct_sim_status ct_runtime_begin_capture(ct_runtime_stream *stream, ct_runtime_capture_mode mode,
                                       ct_runtime_graph *graph,
                                       ct_runtime_node *const *dependencies, size_t count)
{
    static unsigned long long last_id;
    assert(graph || count == 0);
    REQUIRE(stream, CT_SIM_BAD_HANDLE);
    if (graph)
        TRY(ct_runtime_check_dependencies(graph, dependencies, count));
    REQUIRE((unsigned)mode <= CT_RUNTIME_RELAXED, CT_SIM_BAD_VALUE);
    REQUIRE(!stream->is_legacy, CT_SIM_CAPTURE_FORBIDS);
    REQUIRE(!stream->capture, CT_SIM_BAD_STATE);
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
    ct_runtime_nodes_merge(&stream->frontier, dependencies, count);
    return CT_SIM_FINE;
}

/* Whether the first stream waits for the last node of every other. */
static bool is_joined(const ct_runtime_capture *capture)
{
    const ct_runtime_nodes *ends = &capture->origin->frontier;
    for (ct_runtime_stream *stream = capture->streams; stream; stream = stream->next_captured)
        for (size_t index = 0; index < stream->frontier.count; ++index) {
            ct_runtime_node *node = stream->frontier.items[index];
            if (node->dependents.count == 0 && !ct_runtime_nodes_hold(ends, node))
                return false;
        }
    return true;
}

ct_sim_status ct_runtime_end_capture(ct_runtime_stream *stream, ct_runtime_graph **graph)
{
    REQUIRE(stream, CT_SIM_BAD_HANDLE);
    if (graph)
        *graph = NULL;
    ct_runtime_capture *capture = stream->capture;
    REQUIRE(capture, CT_SIM_BAD_STATE);
    if (capture->origin != stream)
        return ct_runtime_invalidate(capture, CT_SIM_CAPTURE_UNMATCHED);
    ct_sim_status status = CT_SIM_FINE;
    if (capture->mode != CT_RUNTIME_RELAXED && capture->thread != &ct_runtime_thread)
        status = CT_SIM_CAPTURE_WRONG_THREAD;
    else if (capture->is_invalidated)
        status = CT_SIM_CAPTURE_INVALIDATED;
    else if (!is_joined(capture))
        status = CT_SIM_CAPTURE_UNJOINED;
    else if (graph)
        *graph = capture->graph;
    end(capture, graph && *graph);
    return status;
}

ct_sim_status ct_runtime_check_capture_query(const ct_runtime_stream *stream)
{
    REQUIRE(stream, CT_SIM_BAD_HANDLE);
    for (const ct_runtime_capture *capture = captures; capture; capture = capture->next)
        REQUIRE(!stream->is_legacy || !has_blocking_stream(capture), CT_SIM_CAPTURE_IMPLICIT);
    return CT_SIM_FINE;
}

ct_sim_status ct_runtime_set_frontier(ct_runtime_stream *stream, ct_runtime_node *const *nodes,
                                      size_t count, bool adds)
{
    REQUIRE(stream, CT_SIM_BAD_HANDLE);
    REQUIRE(stream->capture, CT_SIM_BAD_STATE);
    TRY(ct_runtime_check_dependencies(stream->capture->graph, nodes, count));
    /* The program may pass back the very list that it was shown. */
    ct_runtime_nodes frontier = {0};
    if (adds)
        ct_runtime_nodes_merge(&frontier, stream->frontier.items, stream->frontier.count);
    ct_runtime_nodes_merge(&frontier, nodes, count);
    free(stream->frontier.items);
    stream->frontier = frontier;
    return CT_SIM_FINE;
}
