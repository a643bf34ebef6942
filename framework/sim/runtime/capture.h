/* Stream capture, which records work in a graph and does not run it. */
#ifndef CT_SIM_RUNTIME_CAPTURE_H
#define CT_SIM_RUNTIME_CAPTURE_H

#include "sim/runtime/graph.h"
#include "sim/runtime/stream.h"

typedef struct ct_runtime_capture {
    unsigned long long id;
    ct_runtime_graph *graph;
    /* False if the program gave the graph. */
    bool owns_graph;
    /* The stream that began it, and all that are part of it. */
    ct_runtime_stream *origin, *streams;
    ct_runtime_capture_mode mode;
    const ct_runtime_thread_state *thread;
    bool is_invalidated;
    struct ct_runtime_capture *next;
} ct_runtime_capture;

/* Records into `graph` after the dependencies, or with NULL into a new graph. */
ct_sim_status ct_runtime_begin_capture(ct_runtime_stream *stream, ct_runtime_capture_mode mode,
                                       ct_runtime_graph *graph,
                                       ct_runtime_node *const *dependencies, size_t count);

/* With no place for it, the graph is dropped. */
ct_sim_status ct_runtime_end_capture(ct_runtime_stream *stream, ct_runtime_graph **graph);

/* Whether the program may ask if the stream is captured. */
ct_sim_status ct_runtime_check_capture_query(const ct_runtime_stream *stream);

/* Adds to the nodes that the stream's next one depends on, or replaces them. */
ct_sim_status ct_runtime_set_frontier(ct_runtime_stream *stream, ct_runtime_node *const *nodes,
                                      size_t count, bool adds);

/* NULL if it has ended. */
ct_runtime_capture *ct_runtime_capture_numbered(unsigned long long id);

bool ct_runtime_is_any_stream_captured(void);

/* Makes the capture end in failure, and gives the status back. */
ct_sim_status ct_runtime_invalidate(ct_runtime_capture *capture, ct_sim_status status);

/* Whether captures let work be put on the stream. */
ct_sim_status ct_runtime_check_capture(ct_runtime_stream *stream);

/* For a call on a stream that cannot be recorded, such as a wait on the host. */
ct_sim_status ct_runtime_refuse_if_captured(ct_runtime_stream *stream);
ct_sim_status ct_runtime_refuse_during_any_capture(void);

/* For a call such as an allocation, which only a relaxed capture allows. */
ct_sim_status ct_runtime_refuse_if_unsafe(void);

ct_sim_status ct_runtime_capture_operation(ct_runtime_stream *stream,
                                           ct_runtime_operation operation);

/* Makes the stream wait for some nodes of a capture, and so become part of it. */
ct_sim_status ct_runtime_join_capture(ct_runtime_stream *stream, unsigned long long id,
                                      const ct_runtime_nodes *nodes);

/* For a stream that is being destroyed. */
void ct_runtime_leave_capture(ct_runtime_stream *stream);

void ct_runtime_reset_captures(void);

#endif
