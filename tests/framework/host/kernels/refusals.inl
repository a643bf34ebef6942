#include "../refusals.h"

static __global__ void __launch_bounds__(64) CT(bounded)(int32_t *out)
{
    *out = 1;
}

static __global__ void CT(tiled)(int32_t *out)
{
    __shared__ volatile int32_t tile[10240];
    tile[threadIdx.x] = 1;
    *out = tile[threadIdx.x];
}

/* Tries a launch, and deals with its error. */
static cudaError_t CT(attempt)(int32_t *out, int what, int *errors, cudaStream_t stream)
{
    const dim3 no_rows = {1, 0, 1}, too_tall = {1, 65536, 1};
    if (what == AT_THE_BOUND || what == OVER_THE_BOUND)
        CT(bounded)<<<1, what == AT_THE_BOUND ? 64 : 65, 0, stream>>>(out);
    if (what == ALL_DYNAMIC || what == OVER_DYNAMIC)
        CT(bounded)<<<1, 1, what == ALL_DYNAMIC ? 49152 : 49153, stream>>>(out);
    if (what == ALL_SHARED || what == OVER_SHARED)
        CT(tiled)<<<1, 1, what == ALL_SHARED ? 8192 : 8193, stream>>>(out);
    if (what == NO_ROWS || what == TOO_TALL)
        CT(tiled)<<<what == NO_ROWS ? no_rows : too_tall, 1, 0, stream>>>(out);
    if (what == NO_BLOCKS || what == TOO_MANY_THREADS)
        CT(tiled)<<<what != NO_BLOCKS, what == NO_BLOCKS ? 1 : 1025, 0, stream>>>(out);
    if (what == MEMSET_OF_NULL)
        cudaMemsetAsync(NULL, 0, 4, stream);
    errors[0] = cudaPeekAtLastError();
    errors[1] = cudaGetLastError();
    errors[2] = cudaGetLastError();
    /* A refusal is not sticky. */
    CT(bounded)<<<1, 1, 0, stream>>>(out);
    return cudaGetLastError();
}
