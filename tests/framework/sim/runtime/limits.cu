// What a GPU has room for.
#include "scenario.cuh"

#include <cuda_occupancy.h>

template <int COUNT> __device__ __forceinline__ void churn(double *values, int steps)
{
    double state[COUNT];
#pragma unroll
    for (int index = 0; index < COUNT; ++index)
        state[index] = values[index];
    for (int step = 0; step < steps; ++step)
#pragma unroll
        for (int index = 0; index < COUNT; ++index)
            state[index] = state[index] * state[(index + 7) % COUNT] + 1;
#pragma unroll
    for (int index = 0; index < COUNT; ++index)
        values[COUNT * (1 + threadIdx.x) + index] = state[index];
}

template <int COUNT> __global__ void hungry(double *values, int steps)
{
    churn<COUNT>(values, steps);
}

__global__ void __launch_bounds__(1024) bounded(double *values, int steps)
{
    churn<40>(values, steps);
}

FAULTY(registers) // \d+ registers a thread[\s\S]*__launch_bounds__\(1024\)
{
    double *values = (double *)zeros(DEVICE, 2 * 40 * 1025);
    (faulty ? hungry<40> : bounded)<<<1, 1024>>>(values, 1); // <here>
    CHECK(cudaGetLastError() == (faulty ? cudaErrorLaunchOutOfResources : cudaSuccess));
}

// The toolkit's own calculator is the oracle.
QUIET(occupancy)
{
    cudaDeviceProp properties;
    CHECK(!cudaGetDeviceProperties(&properties, 0));
    const cudaOccDeviceProp device(properties);
    const cudaOccDeviceState state;
    int fewer_registers = 0;
    for (auto kernel : {hungry<8>, hungry<17>, hungry<40>, hungry<70>}) {
        cudaFuncAttributes attributes;
        CHECK(!cudaFuncGetAttributes(&attributes, kernel) && attributes.numRegs > fewer_registers);
        fewer_registers = attributes.numRegs;
        cudaOccFuncAttributes function(attributes);
        function.maxThreadsPerBlock = 1024;
        for (int threads = 1; threads <= 1024; threads += 31) {
            cudaOccResult expected;
            int blocks;
            CHECK(!cudaOccMaxActiveBlocksPerMultiprocessor(&expected, &device, &function, &state,
                                                           threads, 900));
            CHECK(!cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, 900));
            CHECK(blocks == expected.activeBlocksPerMultiprocessor);
            CHECK(!blocks == (threads > attributes.maxThreadsPerBlock));
        }
    }
}

__device__ __noinline__ int descend(int depth)
{
    volatile int padding[32];
    padding[depth % 32] = depth;
    return depth ? descend(depth - 1) + (padding[depth % 32] == depth) : 0;
}

__global__ void recurse(int *out, int depth)
{
    *out = descend(depth);
}

FAULTY(stack) // a thread has 1024. Raise cudaLimitStackSize[\s\S]*descend\(depth - 1\)
{
    int *out = zeros(MANAGED);
    recurse<<<1, 1>>>(out, 4);
    CHECK(!cudaDeviceSynchronize() && *out == 4);
    if (!faulty)
        cudaDeviceSetLimit(cudaLimitStackSize, 8192);
    recurse<<<1, 1>>>(out, 20);
    CHECK(cudaDeviceSynchronize() || *out == 20);
}

__device__ __noinline__ int large_frame(int index)
{
    volatile int padding[2000];
    padding[index] = index;
    return padding[index];
}

__global__ void call_large(int *out, int index)
{
    *out = large_frame(index);
}

QUIET(stack_that_ptxas_can_bound)
{
    cudaFuncAttributes attributes;
    CHECK(!cudaFuncGetAttributes(&attributes, call_large) && attributes.localSizeBytes >= 8000);
    call_large<<<1, 1>>>(zeros(DEVICE), 5);
    CHECK(!cudaDeviceSynchronize());
}

__global__ void allocate(int **pieces, size_t bytes, bool frees)
{
    int *piece = pieces[threadIdx.x] = (int *)malloc(bytes);
    *piece = 1;
    if (frees)
        free(piece);
}

FAULTY(heap) // null pointer[\s\S]*heap full[\s\S]*malloc\(bytes\)[\s\S]*cudaLimitMallocHeapSize
{
    if (!faulty)
        cudaDeviceSetLimit(cudaLimitMallocHeapSize, 10 << 20);
    int **pieces = (int **)zeros(DEVICE);
    for (int round = 0; round < 2; ++round)
        allocate<<<1, 9>>>(pieces, 1 << 20, true);
    cudaDeviceSynchronize();
}

FAULTY(heap_in_a_copy) // the host cannot copy
{
    int **pieces = (int **)zeros(MANAGED), value;
    allocate<<<1, 1>>>(pieces, 4, false);
    cudaDeviceSynchronize();
    const void *from = faulty ? (void *)*pieces : pieces;
    CHECK(cudaMemcpy(&value, from, 4, cudaMemcpyDefault) == (int)faulty); // <here>
}

FAULTY(heap_resized_late) // before the first such launch
{
    allocate<<<1, 1>>>((int **)zeros(DEVICE), 4, false);
    if (!faulty)
        cudaDeviceReset();
    CHECK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20) == (int)faulty); // <here>
}

__global__ void meet(unsigned *arrived)
{
    atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) < gridDim.x)
        continue;
}

FAULTY(residence) // no room for more of its blocks: it holds (\d+) of
{
    int each, multiprocessors;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, meet, 1, 40 << 10);
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    meet<<<each * multiprocessors + faulty, 1, 40 << 10>>>((unsigned *)zeros(DEVICE));
    cudaDeviceSynchronize();
}

__global__ void poll_and_count(volatile int *flag, int *count)
{
    int polls = 0;
    while (!*flag)
        ++polls;
    *count = polls;
}

__global__ void poll_a_while(volatile int *flag, int *count, int most)
{
    int polls = 0;
#pragma unroll 1
    while (!*flag && polls < most)
        ++polls;
    *count = polls;
}

FAULTY(poll_with_no_bound) // cannot end: it loops, and nothing changes
{
    int *flag = zeros(DEVICE), *count = zeros(MANAGED);
    if (faulty)
        poll_and_count<<<1, 1>>>(flag, count);
    else
        poll_a_while<<<1, 1>>>(flag, count, 5000000);
    CHECK(cudaDeviceSynchronize() || *count == 5000000);
}
