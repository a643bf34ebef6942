static __global__ void CT(entry)(int64_t *out)
{
    *out = V;
}
