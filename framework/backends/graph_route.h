/* CT_ROUTE_GRAPH, for the backends that have CUDA's runtime. */
#ifndef CT_BACKENDS_GRAPH_ROUTE_H
#define CT_BACKENDS_GRAPH_ROUTE_H

#include <cuda_runtime_api.h>

/* Ends a stream's capture, and launches the graph on that stream. `captured` is the status of the
 * work that was captured; the capture must end even if that failed. */
static inline cudaError_t ct_launch_captured(cudaStream_t stream, cudaError_t captured)
{
    cudaGraph_t graph = NULL;
    cudaGraphExec_t executable = NULL;
    cudaError_t status = cudaStreamEndCapture(stream, &graph);
    if (captured != cudaSuccess)
        status = captured;
    if (status == cudaSuccess)
        status = cudaGraphInstantiateWithFlags(&executable, graph, 0);
    if (status == cudaSuccess)
        status = cudaGraphLaunch(executable, stream);
    if (executable)
        cudaGraphExecDestroy(executable);
    if (graph)
        cudaGraphDestroy(graph);
    return status;
}

#endif
