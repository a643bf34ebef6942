// Launchers that leave something behind in the CUDA context.
#include <stdlib.h>

static __global__ void CT(store)(int32_t *out)
{
    *out = 2;
}

static __global__ void CT(store_late)(int32_t *out)
{
    for (const long long start = clock64(); clock64() - start < 4000000;) {
    }
    *out = 1;
}

static __global__ void CT(add_one)(const int32_t *from, int32_t *to)
{
    *to = *from + 1;
}

static cudaError_t CT(greedy)(int32_t *out, int opts_in, cudaStream_t stream)
{
    if (opts_in)
        cudaFuncSetAttribute(CT(store), cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
    CT(store)<<<1, 1, 65536, stream>>>(out);
    return cudaGetLastError();
}

static cudaError_t CT(opt_in_once)(int32_t *out, cudaStream_t stream)
{
    static const cudaError_t once =
        cudaFuncSetAttribute(CT(store), cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
    CT(store)<<<1, 1, 65536, stream>>>(out);
    if (cudaGetLastError() != cudaSuccess)
        exit(1);
    return once;
}

static cudaError_t CT(two_steps)(int32_t *between, int32_t *out, cudaStream_t stream)
{
    CT(store_late)<<<1, 1, 0, stream>>>(between);
    CT(add_one)<<<1, 1, 0, stream>>>(between, out);
    return cudaGetLastError();
}

// The copy on the side stream does not wait for the two steps.
static cudaError_t CT(race)(int32_t *between, int32_t *out, cudaStream_t stream)
{
    cudaStream_t side;
    cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
    cudaStreamSynchronize(stream);
    CT(two_steps)(between, between, stream);
    CT(add_one)<<<1, 1, 0, side>>>(between, out);
    cudaStreamSynchronize(side);
    return cudaStreamDestroy(side);
}

static cudaError_t CT(exit_on_error)(int32_t *out, int threads, cudaStream_t stream)
{
    CT(store)<<<1, threads, 0, stream>>>(out);
    if (cudaGetLastError() != cudaSuccess || cudaStreamSynchronize(stream) != cudaSuccess)
        exit(1);
    return cudaSuccess;
}
