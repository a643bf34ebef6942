/* What every call of libcudart does: take the core's lock, and keep errors as CUDA does. */
#ifndef CT_SIM_FRONTS_CUDART_CALL_H
#define CT_SIM_FRONTS_CUDART_CALL_H

#include "sim/fronts/cudart/toolkit.h"

#include "sim/fronts/standalone.h"
#include "sim/runtime/streams.h"

/* Takes an error or a status of the core, and returns it unless all is well. */
#define TRY(call)                           \
    do {                                    \
        const int tried_ = (int)(call);     \
        if (tried_)                         \
            return ct_cudart_error(tried_); \
    } while (0)

#define REQUIRE(condition, error)          \
    do {                                   \
        if (!(condition))                  \
            return ct_cudart_error(error); \
    } while (0)

/* Starts a call that needs a working device. */
#define ENTER()                \
    LOCK();                    \
    ct_standalone_start();     \
    ct_cudart_was_used = true; \
    TRY(ct_runtime_device_status())

extern _Thread_local cudaError_t ct_cudart_last_error;

/* By this thread, since the driver's front last looked. That makes the primary context current. */
extern _Thread_local bool ct_cudart_was_used;

/* Gives the error for a status of the core, and notes it for cudaGetLastError. An error is itself.
 */
static inline cudaError_t ct_cudart_error(int status)
{
    if (status == CT_SIM_FINE)
        return cudaSuccess;
    /* CUDA 13 no longer tells a bad shape from other bad arguments. */
    const bool is_vague = CUDART_VERSION >= 13000 && status == CT_SIM_BAD_SHAPE;
    return ct_cudart_last_error = is_vague ? cudaErrorInvalidValue : (cudaError_t)status;
}

/* The same for a poll: work that is not ready is no error to note. */
cudaError_t ct_cudart_polled(ct_sim_status status);

cudaError_t ct_cudart_lacks(const char *feature);

/* The stream behind a handle, which may stand for a default stream; NULL if there is none. */
ct_runtime_stream *ct_cudart_stream(cudaStream_t handle);

/* The handles of nodes are the core's pointers. */
static inline ct_runtime_node *const *ct_cudart_nodes(const cudaGraphNode_t *handles)
{
    return (ct_runtime_node *const *)handles;
}

/* `edges` may be NULL. Each must be ordinary; or, for the second, programmatic. */
cudaError_t ct_cudart_check_edges(const cudaGraphEdgeData *edges, size_t count);
cudaError_t ct_cudart_check_graph_edges(const cudaGraphEdgeData *edges, size_t count);
bool ct_cudart_is_programmatic(const cudaGraphEdgeData *edges, size_t index);

#endif
