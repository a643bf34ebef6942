/* A warp to a row. It sums deviations from the row's first item, and then from its mean, so that a
 * large mean costs no digits. */
static __device__ float CT(warp_sum)(float value)
{
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_xor_sync(~0U, value, distance);
    return value;
}

__global__ void CT(layernorm)(const T *in, T *out, int columns)
{
    /* NOMUTATE(width): it takes 2^31 items, which is too many for an example. */
    in += (size_t)blockIdx.x * columns;
    out += (size_t)blockIdx.x * columns;
    const float first = ct_cast(float, T, in[0]);
    float sum = 0, squares = 0;
    for (int i = (int)threadIdx.x; i < columns; i += 32)
        sum += ct_cast(float, T, in[i]) - first;
    const float shift = CT(warp_sum)(sum) / (float)columns;
    for (int i = (int)threadIdx.x; i < columns; i += 32) {
        const float deviation = ct_cast(float, T, in[i]) - first - shift;
        squares += deviation * deviation;
    }
    const float scale = rsqrtf(CT(warp_sum)(squares) / (float)columns + 1e-5F);
    for (int i = (int)threadIdx.x; i < columns; i += 32)
        out[i] = ct_cast(T, float, (ct_cast(float, T, in[i]) - first - shift) * scale);
}
