// The toolkit's own conversions and sums, spelt without Cuterion's operators.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

static __global__ void CT(widen)(const T *in, float *out)
{
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = (float)in[i];
}

static __global__ void CT(round_to)(const double *in, T *from_double, T *from_float)
{
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    from_double[i] = T(in[i]);
    from_float[i] = T((float)in[i]);
}
