__global__ void CT(compare)(const T *items, int *signs)
{
    const T a = items[threadIdx.x], b = items[threadIdx.x + 1];
    signs[threadIdx.x] = a == b ? (a != b) : a < b ? -1 : (a > b);
}
