static __global__ void CT(widen)(const int4_pair *in, int32_t *out, int count)
{
    for (int i = (int)threadIdx.x; i < count; i += (int)blockDim.x) {
        out[2 * i] = (int32_t)in[i].low;
        out[2 * i + 1] = (int32_t)in[i].high;
    }
}

static __global__ void CT(swap)(const int4_pair *in, int4_pair *out, int count)
{
    for (int i = (int)threadIdx.x; i < count; i += (int)blockDim.x) {
        out[i].low = in[i].high;
        out[i].high = in[i].low;
    }
}

/* Each store reads the bits around its field, which nothing has written. */
static __global__ void CT(copy_fields)(const header *in, header *out, bool with_flag)
{
    out->version = in->version;
    __syncthreads();
    if (with_flag)
        out->flag = in->flag;
    __syncthreads();
    out->offset = in->offset;
    out->tail = in->tail;
    out->wide = in->wide;
    out->pairs[0] = in->pairs[0];
    out->pairs[1] = in->pairs[1];
    out->scale = in->scale;
}
