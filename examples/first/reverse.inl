__global__ void CT(reverse)(const T *in, T *out, int count)
{
    for (int i = threadIdx.x; i < count; i += BLOCK)
        out[i] = in[count - 1 - i];
}
