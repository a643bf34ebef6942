#include "kernels.h"

#include <cstdio>

extern __device__ int offset;
__device__ int mirrored(int index);

/* other.cu has a function of this name too, and a string. */
static __device__ __noinline__ int scale()
{
    return 1;
}

__global__ void reverse_kernel(int *out, bool has_barrier)
{
    __shared__ int tile[64];
    tile[threadIdx.x] = (int)threadIdx.x * scale() + offset; /* the write */
    if (has_barrier)
        __syncthreads();
    out[threadIdx.x] = atomicAdd(&tile[mirrored((int)threadIdx.x)], 0); /* in a header */
    if (threadIdx.x == 0)
        printf("in kernels.cu\n");
}

int reverse(bool has_barrier)
{
    int *out, last = 0;
    cudaMalloc(&out, 64 * sizeof *out);
    reverse_kernel<<<1, 64>>>(out, has_barrier);
    cudaMemcpy(&last, out + 63, sizeof last, cudaMemcpyDeviceToHost);
    cudaFree(out);
    return last;
}
