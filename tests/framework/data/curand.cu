#include <curand_kernel.h>

static __global__ void CT(draw)(uint64_t seed, uint64_t subsequence, uint64_t block, uint32_t *out)
{
    curandStatePhilox4_32_10_t state;
    curand_init(seed, subsequence, 4 * block, &state);
    for (int i = 0; i < 64; i += 4) {
        const uint4 words = curand4(&state);
        out[i] = words.x, out[i + 1] = words.y, out[i + 2] = words.z, out[i + 3] = words.w;
    }
}
