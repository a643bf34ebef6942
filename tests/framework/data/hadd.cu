#include <cuda_bf16.h>
#include <cuda_fp16.h>

static __global__ void CT(add)(const T *a, const T *b, T *by_toolkit, T *by_cuterion)
{
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    by_toolkit[i] = __hadd(a[i], b[i]);
    by_cuterion[i] = ct_add(T, a[i], b[i]);
}
