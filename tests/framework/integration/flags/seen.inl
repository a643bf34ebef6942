#include "seen.h"

__global__ void CT(copy_seen)(int *out)
{
    const int seen[] = {SEEN};
    out[threadIdx.x] = seen[threadIdx.x];
}
