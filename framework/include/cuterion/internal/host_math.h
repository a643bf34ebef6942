/* CUDA's arithmetic intrinsics for a C compiler. The fast, approximate ones are the C library's. */
#ifndef CUTERION_INTERNAL_HOST_MATH_H
#define CUTERION_INTERNAL_HOST_MATH_H

#include <cuterion/internal/host_calls.h>

#include <math.h>

// NOLINTBEGIN(bugprone-reserved-identifier): these are the names that CUDA has.

/* Bits */

#define __popc(bits) __builtin_popcount(bits)
#define __popcll(bits) __builtin_popcountll(bits)
#define __ffs(bits) __builtin_ffs(bits)
#define __ffsll(bits) __builtin_ffsll(bits)
#define __clz(bits) (ct_leading_zeros_((unsigned)(bits)) - 32)
#define __clzll(bits) ct_leading_zeros_(bits)
#define __brev(bits) ((unsigned)(ct_reverse_bits_((unsigned)(bits)) >> 32))
#define __brevll(bits) ct_reverse_bits_(bits)

CT_BUILTIN_ int ct_leading_zeros_(unsigned long long bits)
{
    return bits ? __builtin_clzll(bits) : 64;
}

CT_BUILTIN_ unsigned long long ct_reverse_bits_(unsigned long long bits)
{
    bits = (bits & 0x5555555555555555) << 1 | (bits >> 1 & 0x5555555555555555);
    bits = (bits & 0x3333333333333333) << 2 | (bits >> 2 & 0x3333333333333333);
    bits = (bits & 0x0f0f0f0f0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f0f0f0f0f);
    return __builtin_bswap64(bits);
}

#define __mulhi(left, right) ((int)((int64_t)(int)(left) * (int)(right) >> 32))
#define __umulhi(left, right) ((unsigned)((uint64_t)(unsigned)(left) * (unsigned)(right) >> 32))

// clang-format off
#define CT_BIT_CAST_(From, To, value) ((union { From from_; To to_; }){.from_ = (value)}.to_)
// clang-format on
#define __float_as_int(value) CT_BIT_CAST_(float, int, value)
#define __float_as_uint(value) CT_BIT_CAST_(float, unsigned, value)
#define __int_as_float(bits) CT_BIT_CAST_(int, float, bits)
#define __uint_as_float(bits) CT_BIT_CAST_(unsigned, float, bits)
#define __double_as_longlong(value) CT_BIT_CAST_(double, long long, value)
#define __longlong_as_double(bits) CT_BIT_CAST_(long long, double, bits)

#define __ldg(pointer) ((void)0, *(pointer))

/* min and max. As on a GPU, a NaN loses to a number and -0 is less than +0. */

#define CT_PICK_(first, second, right_wins)                             \
    __extension__({                                                     \
        __auto_type ct_first_ = (first);                                \
        __auto_type ct_second_ = (second);                              \
        __typeof__(ct_first_ + ct_second_) ct_left_ = ct_first_;        \
        __typeof__(ct_left_) ct_right_ = ct_second_;                    \
        isnan((double)ct_left_) || (right_wins) ? ct_right_ : ct_left_; \
    })
#define CT_BELOW_(low, high) ((low) < (high) || ((low) == (high) && signbit((double)(low))))
#define min(left, right) CT_PICK_(left, right, CT_BELOW_(ct_right_, ct_left_))
#define max(left, right) CT_PICK_(left, right, CT_BELOW_(ct_left_, ct_right_))

/* Floating point */

#define rsqrt(value) (1.0 / sqrt(value))
#define rsqrtf(value) ((float)rsqrt((double)(float)(value)))
#define __expf(value) expf(value)
#define __exp10f(value) powf(10.0F, value)
#define __logf(value) logf(value)
#define __log2f(value) log2f(value)
#define __log10f(value) log10f(value)
#define __powf(base, exponent) powf(base, exponent)
#define __sinf(angle) sinf(angle)
#define __cosf(angle) cosf(angle)
#define __tanf(angle) tanf(angle)
#define __saturatef(value) fminf(fmaxf(value, 0.0F), 1.0F)
#define __fdividef(left, right) __fdiv_rn(left, right)
#define __fadd_rn(left, right) ((float)(left) + (float)(right))
#define __fsub_rn(left, right) ((float)(left) - (float)(right))
#define __fmul_rn(left, right) ((float)(left) * (float)(right))
#define __fdiv_rn(left, right) ((float)(left) / (float)(right))
#define __frcp_rn(value) __fdiv_rn(1, value)
#define __fsqrt_rn(value) sqrtf(value)
#define __fmaf_rn(left, right, addend) fmaf(left, right, addend)

// NOLINTEND(bugprone-reserved-identifier)

#endif
