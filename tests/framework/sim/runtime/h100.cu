/* Questions whose answers depend on the GPU. h100.txt has an H100's, with CUDA 13.0. */
#include <cstdio>

#define SHOW(...) printf("%s = %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))
#define ASK(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

__global__ void empty()
{
}

__global__ void with_shared_memory(int *out)
{
    __shared__ volatile char bytes[1008];
    bytes[threadIdx.x] = 1;
    *out = bytes[0];
}

static int attribute(cudaDeviceAttr which)
{
    int value = -1;
    cudaDeviceGetAttribute(&value, which, 0);
    return value;
}

static size_t limit(cudaLimit which)
{
    size_t value = 0;
    cudaDeviceGetLimit(&value, which);
    return value;
}

static size_t shared_bytes_to_spare(int blocks)
{
    size_t bytes = 0;
    cudaOccupancyAvailableDynamicSMemPerBlock(&bytes, with_shared_memory, blocks, 64);
    return bytes;
}

static cudaError_t launch(cudaLaunchAttribute attribute, cudaStream_t stream = nullptr)
{
    const cudaLaunchConfig_t config = {2, 1, 0, stream, &attribute, 1};
    return cudaLaunchKernelEx(&config, empty);
}

static cudaError_t launch_cluster(unsigned x, unsigned y, unsigned z)
{
    cudaLaunchAttribute cluster = {cudaLaunchAttributeClusterDimension};
    cluster.val.clusterDim = {x, y, z};
    return launch(cluster);
}

static void ask_about_a_programmatic_edge()
{
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaLaunchAttribute early = {cudaLaunchAttributeProgrammaticStreamSerialization};
    early.val.programmaticStreamSerializationAllowed = 1;
    cudaStreamCreate(&stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    empty<<<1, 1, 0, stream>>>();
    launch(early, stream);
    cudaStreamEndCapture(stream, &graph);

    cudaGraphNode_t from, to;
    cudaGraphEdgeData edge = {};
    size_t count = 1;
    ASK(cudaGraphGetEdges(graph, &from, &to, &edge, &count));
    SHOW(edge.type);
    SHOW(edge.from_port);
    ASK(cudaGraphGetEdges(graph, &from, &to, nullptr, &count));
}

int main()
{
    size_t value;
    cudaLaunchAttribute carveout_of_200 = {cudaLaunchAttributePreferredSharedMemoryCarveout};
    carveout_of_200.val.sharedMemCarveout = 200;
    SHOW(attribute(cudaDevAttrMultiProcessorCount));
    SHOW(attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin));
    SHOW(attribute(cudaDevAttrHostRegisterReadOnlySupported));
    SHOW(attribute(cudaDevAttrMemSyncDomainCount));
    SHOW(attribute(cudaDevAttrMaxAccessPolicyWindowSize));
    SHOW(attribute(cudaDevAttrL2CacheSize));
    SHOW(limit(cudaLimitPrintfFifoSize));
    SHOW(limit(cudaLimitPersistingL2CacheSize));
    ASK(cudaDeviceGetLimit(&value, cudaLimitDevRuntimeSyncDepth));
    SHOW(shared_bytes_to_spare(1));
    SHOW(shared_bytes_to_spare(5));
    SHOW(shared_bytes_to_spare(32));
    ASK(cudaLaunchCooperativeKernel((void *)empty, 108, 1024, nullptr));
    ASK(launch_cluster(0, 0, 0));
    ASK(launch_cluster(1, 0, 0));
    ASK(launch_cluster(1, 1, 1));
    ASK(launch(carveout_of_200));
    ask_about_a_programmatic_edge();
}
