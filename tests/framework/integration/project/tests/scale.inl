#include <library/scale.h>

__global__ void CT(scale)(int *out)
{
    out[threadIdx.x] = LIBRARY_SCALE(threadIdx.x, FACTOR);
}
