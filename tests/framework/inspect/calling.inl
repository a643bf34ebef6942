#include <cuterion/device_assert.h>

__global__ void CT(count_calls)(int *calls, const int *limit)
{
    ct_assert(limit, !=, (const int *)0);
    ct_assert(++*calls, <=, *limit);
}

static cudaError_t CT(call_twice)(int *calls, const int *limit, cudaStream_t stream)
{
    CT(count_calls)<<<1, 1, 0, stream>>>(calls, limit);
    CT(count_calls)<<<1, 1, 0, stream>>>(calls, limit);
    return cudaGetLastError();
}
