static __global__ void CT(fill)(T *out, T value)
{
    *out = value;
}
