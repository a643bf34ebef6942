static __global__ void CT(count)(T *sum)
{
    atomicAdd(sum, ct_add(T, ct_zero(T), 1));
}
