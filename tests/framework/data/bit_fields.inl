static __global__ void CT(widen)(const int4_pair *in, int32_t *out, int count)
{
    for (int i = (int)threadIdx.x; i < count; i += (int)blockDim.x) {
        out[2 * i] = in[i].low;
        out[2 * i + 1] = in[i].high;
    }
}

static __global__ void CT(swap)(const int4_pair *in, int4_pair *out, int count)
{
    for (int i = (int)threadIdx.x; i < count; i += (int)blockDim.x) {
        out[i].low = in[i].high;
        out[i].high = in[i].low;
    }
}
