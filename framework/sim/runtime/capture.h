/* Stream capture, which records work in a graph and does not run it. */
#ifndef CT_SIM_RUNTIME_CAPTURE_H
#define CT_SIM_RUNTIME_CAPTURE_H

#include "sim/runtime/streams.h"

typedef struct ct_runtime_capture {
    unsigned long long id;
    cudaGraph_t graph;
    /* False if the program gave the graph. */
    bool owns_graph;
    /* The stream that began it, and all that are part of it. */
    cudaStream_t origin, streams;
    enum cudaStreamCaptureMode mode;
    const ct_runtime_thread_state *thread;
    bool is_spoiled;
    struct ct_runtime_capture *next;
} ct_runtime_capture;

/* NULL if it has ended. */
ct_runtime_capture *ct_runtime_capture_numbered(unsigned long long id);

bool ct_runtime_is_any_stream_captured(void);

/* Makes the capture end in failure, and notes the error. */
cudaError_t ct_runtime_spoil_capture(ct_runtime_capture *capture, cudaError_t error);

/* Whether captures let work be put on the stream. */
cudaError_t ct_runtime_check_capture(cudaStream_t stream);

/* For a call on a stream that cannot be recorded, such as a wait on the host. */
cudaError_t ct_runtime_refuse_if_captured(cudaStream_t stream);
cudaError_t ct_runtime_refuse_during_any_capture(void);

/* For a call such as cudaMalloc, which only a relaxed capture allows. */
cudaError_t ct_runtime_refuse_if_unsafe(void);

void ct_runtime_capture_operation(cudaStream_t stream, ct_runtime_operation operation);

/* Makes the stream wait for some nodes of a capture, and so become part of it. */
cudaError_t ct_runtime_join_capture(cudaStream_t stream, unsigned long long id,
                                    const ct_runtime_nodes *nodes);

/* For a stream that is being destroyed. */
void ct_runtime_leave_capture(cudaStream_t stream);

void ct_runtime_reset_captures(void);

#endif
