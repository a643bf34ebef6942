#include "../planted.h"

/* Thread 0 copies a value that thread 1 or thread 32 has put in shared memory. */
static __global__ void CT(planted)(const int32_t *in, int32_t *out)
{
    __shared__ int32_t slots[FAULT == LARGEST_TILE ? 12288 : FAULT == TOO_LARGE_TILE ? 12289 : 2];
    if (threadIdx.x == 32)
        slots[0] = in[FAULT == READ_PAST_END];
    if (FAULT == DIVERGENT_BARRIER && threadIdx.x == 40)
        __syncthreads(); /* the stray barrier */
    if (FAULT != NO_SYNCTHREADS)
        __syncthreads();
    if (threadIdx.x == 1)
        slots[1] = slots[0];
    if (FAULT != NO_SYNCWARP)
        __syncwarp();
    if (threadIdx.x == 0)
        *out = slots[1];
}
