__global__ void CT(strided)(const float *in, float *out, int stride)
{
    out[threadIdx.x] = in[threadIdx.x * stride];
}

/* It keeps more values than the 64 registers that 1,024 threads leave each. */
__global__ void __launch_bounds__(1024) CT(crowded)(const float *in, float *out, int rounds)
{
    float kept[80];
#pragma unroll
    for (int i = 0; i < 80; ++i)
        kept[i] = in[80 * threadIdx.x + i];
    for (int round = 0; round < rounds; ++round) {
#pragma unroll
        for (int i = 0; i < 80; ++i)
            kept[i] *= kept[(i + 1) % 80];
    }
#pragma unroll
    for (int i = 0; i < 80; ++i)
        out[i] = kept[i];
}

/* The last line reads neighbours, which ptxas can merge. The store above has none. */
__global__ void CT(paired)(float *out)
{
    __shared__ float items[64];
    for (int half = 0; half < 2; ++half) {
        items[2 * threadIdx.x + (half ^ (blockIdx.x & 1))] = (float)half;
        __syncthreads();
    }
    out[threadIdx.x] = items[2 * threadIdx.x] + items[2 * threadIdx.x + 1];
}
