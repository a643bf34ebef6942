#include <cuterion/device_assert.h>

__global__ void CT(gather)(const T *in, const int *from, T *out, int count)
{
    const int index = blockIdx.x * blockDim.x + threadIdx.x;
    ct_assert(from[index], <, count);
    ct_assert(from[index] >= 0);
    const T value = in[from[index]];
    ct_assert(value, !=, (T)-1.5);
    __syncthreads();
    out[index] = value;
}
