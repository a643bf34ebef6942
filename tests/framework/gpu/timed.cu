// Kernels whose time is known.
static __global__ void CT(wait)(int32_t *count, int cycles)
{
    for (const long long start = clock64(); clock64() - start < cycles;) {
    }
    // Only the first run from a given state counts to 1, and any other takes twice as long.
    for (const long long start = clock64(); *count != 0 && clock64() - start < cycles;) {
    }
    *count += 1;
}

static __global__ void CT(copy)(const uint4 *in, uint4 *out)
{
    const size_t index = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    out[index] = in[index];
}
