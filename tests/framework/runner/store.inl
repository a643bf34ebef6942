__global__ void CT(store)(int *out, int index)
{
    out[index] = 1;
}
