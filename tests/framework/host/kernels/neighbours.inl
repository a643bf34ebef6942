/* Kernels that could disturb a later case, or be disturbed by the machine. */

static __global__ void CT(fill)(int32_t *out, int first, int end)
{
    for (int index = first; index < end; ++index)
        ((volatile int32_t *)out)[index] = -1;
}

static __device__ int zeroed, seven = 7;

static __global__ void CT(count_calls)(int32_t *out, int is_zeroed)
{
    *out = is_zeroed ? ++zeroed : ++seven - 7;
}

static __global__ void CT(gather)(uint32_t *arrivals)
{
    __syncthreads();
    if (threadIdx.x == 0)
        atomicAdd(arrivals, 1);
    while (threadIdx.x == 0 && ct_load_acquire(arrivals) < gridDim.x)
        ;
    __syncthreads();
}

static __global__ void CT(third)(float *out, float one)
{
    *out = one / 3;
}
