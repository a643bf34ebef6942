static __global__ void CT(shuffles)(const T *in, T *out)
{
    unsigned rank = threadIdx.x;
    out[rank] = ct_shfl(0xffffffff, in[rank], 5);
    out[32 + rank] = ct_shfl_up(0xffffffff, in[rank], 2);
    out[64 + rank] = ct_shfl_down(0xffffffff, in[rank], 2);
    out[96 + rank] = ct_shfl_xor(0xffffffff, in[rank], 9);
}
