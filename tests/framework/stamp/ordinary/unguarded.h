/* It has no guard, on purpose. */
static __device__ int twice(int value)
{
    return 2 * value;
}
