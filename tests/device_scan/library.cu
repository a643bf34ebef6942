// What the CUB and Thrust subjects share: the operator as an object, and the size of a tile.
#include "forms.h"

#include <algorithm>
#include <cub/device/device_scan.cuh>

#define SCAN_TYPE ACC
#include "../scan/operator.inl"
#undef SCAN_TYPE

// CUB may call it on garbage beyond the end, so no operator here can trap.
struct CT(op) {
    __host__ __device__ ACC operator()(ACC a, ACC b) const
    {
        return CT(combine)(a, b);
    }
};

static cudaError_t CT(scan)(void *scratch, size_t *scratch_bytes, const T *in, OUT *out,
                            size_t count, ACC initial, const ACC *initial_on_device,
                            cudaStream_t stream);

// The tuning is private and varies by GPU, so this records a scan, never runs it, and reads how
// many blocks it would have had.
static cudaError_t CT(measure_tile)(size_t *items, cudaStream_t)
{
    const size_t count = 1 << 30;
    size_t bytes = SIZE_MAX / 2, node_count = 8;
    void *const nowhere = (void *)4096;
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphNode_t nodes[8];
    cudaStreamCreate(&stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);
    CT(scan)(nowhere, &bytes, (T *)nowhere, (OUT *)nowhere, count, ACC(), (ACC *)nowhere, stream);
    if (const cudaError_t status = cudaStreamEndCapture(stream, &graph))
        return status;
    cudaGraphGetNodes(graph, nodes, &node_count);
    size_t tiles = 1;
    for (size_t node = 0; node < node_count; ++node) {
        cudaKernelNodeParams kernel = {};
        if (const cudaError_t status = cudaGraphKernelNodeGetParams(nodes[node], &kernel))
            return status;
        tiles = std::max<size_t>(tiles, kernel.gridDim.x);
    }
    *items = (count + tiles - 1) / tiles;
    cudaGraphDestroy(graph);
    return cudaStreamDestroy(stream);
}
