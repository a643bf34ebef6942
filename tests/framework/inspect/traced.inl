/* Each warp sums `count` items for each of its threads. Thread `wrong` of the grid adds 1. */
__global__ void CT(sum)(const float *in, float *out, int *arrivals, int count, int wrong)
{
    __shared__ float totals[64];
    const int thread = threadIdx.y * 32 + threadIdx.x, index = blockIdx.x * 64 + thread;
    float total = 0;
    for (int step = 0; step < count; ++step)
        total += in[step];
    total += __shfl_xor_sync(0xffffffff, total + thread, 1);
    totals[thread] = total;
    const int odd = __syncthreads_count(thread % 2);
    atomicAdd(&arrivals[index], odd);
    out[index] = totals[thread ^ 1] - (float)thread + (float)(index == wrong);
}
