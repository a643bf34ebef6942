/* It has no guard, on purpose. */
static __device__ int thrice(int value)
{
    return 3 * value;
}
