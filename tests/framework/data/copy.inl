/* Also tells where its buffers are. */
static __global__ void CT(copy)(const T *in, T *out, size_t count, uint64_t *addresses)
{
    for (size_t i = threadIdx.x; i < count; i += blockDim.x)
        out[i] = in[i];
    if (addresses && threadIdx.x < 2)
        addresses[threadIdx.x] = threadIdx.x == 0 ? (uintptr_t)in : (uintptr_t)out;
}
