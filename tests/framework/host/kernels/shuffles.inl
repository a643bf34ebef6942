static __global__ void CT(shuffles)(const T *in, T *out)
{
    unsigned lane = threadIdx.x;
    out[lane] = ct_shfl(0xffffffff, in[lane], 5);
    out[32 + lane] = ct_shfl_up(0xffffffff, in[lane], 2);
    out[64 + lane] = ct_shfl_down(0xffffffff, in[lane], 2);
    out[96 + lane] = ct_shfl_xor(0xffffffff, in[lane], 9);
}
