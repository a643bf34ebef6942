__global__ void CT(add)(const T *a, const T *b, T *sums, int count)
{
    const int i = (int)(blockIdx.x * blockDim.x + threadIdx.x);
    if (i < count)
        sums[i] = ct_add(T, a[i], b[i]);
}
