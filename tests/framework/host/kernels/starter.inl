#include "../planted.h"

#include <stdlib.h>

static __global__ void CT(mark)(int32_t *out, int index)
{
    out[index] = 1;
}

static cudaError_t CT(starter)(int32_t *out, int threads, int index, int ending,
                               cudaStream_t stream)
{
    if (threads < 0)
        return cudaErrorInvalidValue;
    CT(mark)<<<1, threads, 0, stream>>>(out, index);
    if (ending == IGNORES || cudaGetLastError() == cudaSuccess)
        return cudaSuccess;
    if (ending == EXITS)
        exit(1);
    if (ending == ABORTS)
        abort();
    return cudaSuccess;
}
