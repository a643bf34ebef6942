/* `out` takes seven arrays of `count`: the four operators' results, then the three constants. */
static __global__ void CT(operate)(const T *a, const T *b, T *out, int count)
{
    const int i = (int)threadIdx.x;
    out[i] = ct_add(T, a[i], b[i]);
    out[i + count] = ct_min(T, a[i], b[i]);
    out[i + 2 * count] = ct_max(T, a[i], b[i]);
    out[i + 3 * count] = ct_sub(T, a[i], b[i]);
    out[i + 4 * count] = ct_zero(T);
    out[i + 5 * count] = ct_highest(T);
    out[i + 6 * count] = ct_lowest(T);
}
