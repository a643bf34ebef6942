/* Copies the elements [first, end), and leaves the rest of `out` alone. */
static __global__ void CT(copy)(const T *in, T *out, size_t first, size_t end)
{
    for (size_t i = first + threadIdx.x; i < end; i += blockDim.x)
        out[i] = in[i];
}
