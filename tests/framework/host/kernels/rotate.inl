/* Moves every word of a block's tile one place, through both kinds of shared memory. The atomic
 * between the steps is where the host changes block. */
static __global__ void CT(rotate)(const uint32_t *in, uint32_t *out, uint32_t *arrivals, int count)
{
    __shared__ __align__(16) uint32_t first[4];
    extern __shared__ uint32_t tile[];
    in += blockIdx.x * count;
    out += blockIdx.x * count;
    for (unsigned i = threadIdx.x; i < count; i += blockDim.x)
        *(i == 0 ? first : &tile[i]) = __ldg(&in[i]);
    atomicAdd(arrivals, 1);
    __syncthreads();
    for (unsigned i = threadIdx.x; i < count; i += blockDim.x)
        out[i] = i + 1 < count ? tile[i + 1] : first[0];
}
