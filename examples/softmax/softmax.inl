/* Softmax in float, a row to a block. BLOCK is a power of two. */

static __device__ float CT(reduce)(float value, bool is_sum)
{
    __shared__ float partial[BLOCK];
    const unsigned self = threadIdx.x;
    partial[self] = value;
    __syncthreads();
    for (unsigned stride = BLOCK / 2; stride > 0; stride /= 2) {
        if (self < stride) {
            const float other = partial[self + stride];
            partial[self] = is_sum ? partial[self] + other : fmaxf(partial[self], other);
        }
        __syncthreads();
    }
    value = partial[0];
    __syncthreads();
    return value;
}

__global__ void CT(softmax)(const T *in, T *out, int columns)
{
    /* NOMUTATE(width): it takes 2^31 items, which is too many for an example. */
    in += (size_t)blockIdx.x * columns;
    out += (size_t)blockIdx.x * columns;

    float most = -FLT_MAX;
    for (int i = threadIdx.x; i < columns; i += BLOCK)
        most = fmaxf(most, ct_cast(float, T, in[i]));
    most = CT(reduce)(most, false);

    float sum = 0;
    for (int i = threadIdx.x; i < columns; i += BLOCK)
        sum += expf(ct_cast(float, T, in[i]) - most);
    sum = CT(reduce)(sum, true);

    for (int i = threadIdx.x; i < columns; i += BLOCK)
        out[i] = ct_cast(T, float, expf(ct_cast(float, T, in[i]) - most) / sum);
}
