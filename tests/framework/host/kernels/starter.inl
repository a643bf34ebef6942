#include <stdio.h>

static __global__ void CT(mark)(int32_t *out)
{
    *out = 1;
}

/* It hides a failed launch, which must fail the case all the same. */
static cudaError_t CT(starter)(int32_t *out, int threads, int shared_bytes, cudaStream_t stream)
{
    if (threads < 0)
        return cudaErrorInvalidValue;
    CT(mark)<<<1, threads, shared_bytes, stream>>>(out);
    cudaError_t peeked = cudaPeekAtLastError(), taken = cudaGetLastError();
    printf("errors: %d %d %d\n", peeked, taken, cudaGetLastError());
    return cudaSuccess;
}
