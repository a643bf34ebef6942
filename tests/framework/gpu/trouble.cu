// Kernels that go wrong in the ways that only a GPU can.

static __global__ void CT(misbehave)(int32_t *out, int how)
{
    unsigned long long start, now;
    asm volatile("mov.u64 %0, %globaltimer;" : "=l"(start));
    if (how == 1)
        *(volatile int32_t *)8 = 1;
    if (how == 2)
        __trap();
    // Longer than the case's time limit, and over in three seconds whatever happens.
    if (how == 3)
        do
            asm volatile("mov.u64 %0, %globaltimer;" : "=l"(now));
        while (now - start < 3000000000ULL);
    out[threadIdx.x] = (int32_t)threadIdx.x;
}

static cudaError_t CT(ignore_stream)(int32_t *out, cudaStream_t)
{
    CT(misbehave)<<<1, 32>>>(out, 0);
    return cudaSuccess;
}

static cudaError_t CT(free_memory)(size_t *bytes, cudaStream_t)
{
    size_t total;
    return cudaMemGetInfo(bytes, &total);
}
