__global__ void CT(doubles)(T value, T *out)
{
    *out = ct_add(T, value, value);
}
