/* What the block-scan and device-scan suites share with their kernels. */
#ifndef SCAN_H
#define SCAN_H

#include <cuterion/internal/common.h>

#ifdef __CUDACC__
/* CUB asks for less alignment than an over-aligned type has, and nvcc rightly ignores that. */
#pragma nv_diag_suppress 1160
#endif

/* An instantiation uses only some of a template's functions. */
#define DEVICE_INLINE static __device__ __forceinline__ __attribute__((unused))

enum scan_mode { MODE_INCLUSIVE, MODE_EXCLUSIVE };
#define MODES(X) X(MODE_INCLUSIVE) X(MODE_EXCLUSIVE)

/* The first three are ct_operator's. */
enum scan_operator { OP_SUM, OP_MIN, OP_MAX, OP_ALTERNATE };
#define OPERATORS(X) X(OP_SUM) X(OP_MIN) X(OP_MAX) X(OP_ALTERNATE)

/* An operator on any type that is associative, not commutative, and forgets nothing: each byte of
 * `b` is added to an even byte of `a` and taken from an odd one. That is the dihedral group of
 * order 256, whose identity is 0. */
CT_INLINE void alternate(void *a, const void *b, size_t size)
{
    unsigned char *left = (unsigned char *)a;
    const unsigned char *right = (const unsigned char *)b;
    for (size_t byte = 0; byte < size; ++byte)
        left[byte] =
            (unsigned char)(left[byte] % 2 ? left[byte] - right[byte] : left[byte] + right[byte]);
}

#endif
