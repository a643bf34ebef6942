#ifndef CT_SIM_RUNTIME_STREAMS_H
#define CT_SIM_RUNTIME_STREAMS_H

#include "sim/runtime/graph.h"
#include "sim/runtime/queue.h"

enum { CT_RUNTIME_STREAM_ATTRIBUTES = cudaLaunchAttributeMemSyncDomain + 1 };

struct CUstream_st {
    uint32_t queue;
    /* The end of its work, and of the events that it waits for. */
    ct_runtime_clock clock;
    unsigned long long id;
    unsigned flags;
    cudaLaunchAttributeValue attributes[CT_RUNTIME_STREAM_ATTRIBUTES];
    /* While it is captured: the nodes that its next one depends on, and the next such stream. */
    struct ct_runtime_capture *capture;
    ct_runtime_nodes frontier;
    cudaStream_t next_captured;
};

extern struct CUstream_st ct_runtime_legacy_stream;

/* Replaces a handle, which may stand for a default stream, with the stream. */
cudaError_t ct_runtime_find_stream(cudaStream_t *stream);

/* Puts an operation on the stream, or in its capture. */
cudaError_t ct_runtime_submit(cudaStream_t stream, ct_runtime_operation operation);

/* Work that a stream which is not captured does between these two starts after `stream->clock`. The
 * default stream and the blocking ones wait for each other. */
void ct_runtime_begin_issue(cudaStream_t stream);
void ct_runtime_end_issue(cudaStream_t stream);

void ct_runtime_reset_streams(void);

#endif
