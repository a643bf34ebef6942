#include "../look_back.h"

static __global__ void CT(sum_tiles)(unsigned long long *statuses, unsigned *ticket, int32_t *sums)
{
    sum_earlier_tiles(statuses, ticket, sums, NULL);
}

/* `scratch` has a word for each tile and one for the ticket. */
static cudaError_t CT(tile_sums)(void *scratch, int32_t *sums, int tiles, cudaStream_t stream)
{
    if (tiles < 0)
        return cudaErrorInvalidValue;
    unsigned long long *statuses = (unsigned long long *)scratch;
    cudaError_t error = cudaMemsetAsync(statuses, 0, (tiles + 1) * sizeof *statuses, stream);
    if (error != cudaSuccess)
        return error;
    dim3 block = {64, 1, 1};
    CT(sum_tiles)<<<tiles, block, 0, stream>>>(statuses, (unsigned *)&statuses[tiles], sums);
    return cudaGetLastError();
}
