// The comments at the ends of lines are how test_mutation.py finds them.
#include <cuda_pipeline.h>

__global__ void scale(const float *in, float *out, int count)
{
    const int i = (int)(blockIdx.x * blockDim.x + threadIdx.x);
    if (i < count)                     // guard
        out[i] = in[i] * 1.1F + 1e-4F; // scale
}

__global__ void clamp(const int *in, int *out, int most, int *clamped)
{
    const int value = in[threadIdx.x] + 7; // raise
    if (value > 1000000)                   // large
        atomicAdd(clamped, 1);             // count
    out[threadIdx.x] = min(value, most);   // clamp
}

// nvcc unrolls this loop, with guards and a loop for the remainder, and inlines expf.
__global__ void sum_exponentials(const float *in, float *sum, int count)
{
    float total = 0;
    for (int i = (int)threadIdx.x; i < count; i += 32) // unrolled
        total += expf(in[i]);                          // exponential
#pragma unroll 1
    for (int distance = (int)blockDim.x / 2; distance > 0; distance >>= 1) // rolled
        total += __shfl_down_sync(~0U, total, distance);                   // shuffle
    if (threadIdx.x == 0)
        *sum = total;
}

// Each block swaps neighbours, and the last to end copies out what all have staged.
__global__ void gather(const int *in, int *staged, int *out, unsigned *ended)
{
    __shared__ int tile[64];
    __shared__ bool is_last;
    const size_t row = (size_t)blockIdx.x * blockDim.x; // row
    __pipeline_memcpy_async(&tile[threadIdx.x], &in[row + threadIdx.x], sizeof(int));
    __pipeline_commit();
    __pipeline_wait_prior(0); // wait
    __syncwarp();             // warp
    staged[row + threadIdx.x] = tile[threadIdx.x ^ 1];
    __threadfence(); // fence
    __syncthreads(); // block
    if (threadIdx.x == 0) {
        is_last = atomicAdd(ended, 1) == gridDim.x - 1; // ticket
        __threadfence();
    }
    __syncthreads();
    if (is_last)
        for (unsigned i = threadIdx.x; i < gridDim.x * blockDim.x; i += blockDim.x)
            out[i] = staged[i];
}

__global__ void cycle(const unsigned *in, unsigned *steps)
{
    unsigned value = in[threadIdx.x], count = 0;
    do {
        steps[threadIdx.x] = ++count;
        value = (value + 3) % 16; // cycle
    } while (value);
}

__global__ void excused(int *out)
{
    // NOMUTATE(barrier, fence): no thread reads what another wrote
    __syncthreads(); // needless
    out[threadIdx.x] = 1;
    __syncthreads(); /* NOMUTATE(store): another kind */
}

__global__ void misspelt(int *out)
{
    out[0] = 1; // NOMUTATE(stores): no such kind
    out[2] = 2; // NOMUTATE(store)
}

// clang-format off
__global__ void crowded(const int *in, int *out, int count)
{
	const int i = (int)threadIdx.x; /* i < 5 */ if (i < count) out[i] = in[i] - i; // crowded
}
// clang-format on
