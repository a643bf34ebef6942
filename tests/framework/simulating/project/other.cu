#include <cstdio>

__device__ int offset = 100;

static __device__ __noinline__ int scale()
{
    return 63;
}

__device__ int mirrored(int index)
{
    if (index == 0)
        printf("in other.cu\n");
    return scale() - index;
}
