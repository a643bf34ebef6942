// Each of these says where it was launched from.
static __global__ void CT(describe)(int32_t *out, T offset)
{
    extern __shared__ int32_t sizes[];
    unsigned bytes;
    asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(bytes));
    if (threadIdx.x + threadIdx.y + blockIdx.x + blockIdx.z == 0) {
        sizes[bytes / sizeof *sizes - 1] = (int32_t)offset;
        out[0] = gridDim.x * 1000 + gridDim.z * 100 + blockDim.x * 10 + blockDim.y;
        out[1] = bytes + sizes[bytes / sizeof *sizes - 1];
    }
}

static __global__ void CT(store)(int32_t *out, int32_t value)
{
    *out = value;
}

static CT_FROM_DEVICE cudaError_t CT(locate)(void *scratch, size_t *scratch_bytes, int32_t *out,
                                             int index, cudaStream_t stream)
{
#ifdef __CUDA_ARCH__
    const int32_t is_on_device = 1;
#else
    const int32_t is_on_device = 0;
#endif
    if (!scratch) {
        *scratch_bytes = 100;
        return cudaSuccess;
    }
    if (index < 0 || *scratch_bytes != 100)
        return cudaErrorNotSupported;
    CT(store)<<<1, 1, 0, stream>>>(out + index, is_on_device);
    return cudaGetLastError();
}

static CT_FROM_DEVICE cudaError_t CT(peek)(const int *on_host, cudaStream_t)
{
    return *on_host ? cudaSuccess : cudaErrorInvalidValue;
}
