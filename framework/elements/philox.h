/* Philox4x32-10: cuRAND's own on the GPU, and the same function in C on the host. */
#ifndef CT_ELEMENTS_PHILOX_H
#define CT_ELEMENTS_PHILOX_H

#include <cuterion/scalars.h>

#ifdef __CUDACC__
#include <curand_philox4x32_x.h>
#endif

/* Words 4 * block to 4 * block + 3 of what curand_init(seed, subsequence, 0) starts, the first in
 * the low bits. */
CT_INLINE ct_uint128 ct_philox(uint64_t seed, uint64_t subsequence, uint64_t block)
{
    uint32_t x = (uint32_t)block, y = (uint32_t)(block >> 32);
    uint32_t z = (uint32_t)subsequence, w = (uint32_t)(subsequence >> 32);
    uint32_t key_low = (uint32_t)seed, key_high = (uint32_t)(seed >> 32);
#ifdef __CUDA_ARCH__
    const uint4 words = curand_Philox4x32_10(make_uint4(x, y, z, w), make_uint2(key_low, key_high));
    x = words.x, y = words.y, z = words.z, w = words.w;
#else
#ifndef __CUDACC__
#pragma GCC unroll 10
#endif
    for (int round = 0; round < 10; ++round) {
        const uint64_t first = UINT64_C(0xd2511f53) * x, second = UINT64_C(0xcd9e8d57) * z;
        x = (uint32_t)(second >> 32) ^ y ^ key_low;
        y = (uint32_t)second;
        z = (uint32_t)(first >> 32) ^ w ^ key_high;
        w = (uint32_t)first;
        key_low += 0x9e3779b9;
        key_high += 0xbb67ae85;
    }
#endif
    return (ct_uint128)((uint64_t)w << 32 | z) << 64 | ((uint64_t)y << 32 | x);
}

#endif
