/* CUDA's arithmetic intrinsics for a C compiler. The fast ones take a GPU's steps, with the C
 * library in place of its approximating instructions. */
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

/* A GPU's float arithmetic has one NaN. */
CT_BUILTIN_ float ct_one_nan_(float value)
{
    return value == value ? value : CT_BIT_CAST_(unsigned, float, 0x7fffffff);
}

/* The compiler cannot fuse the operation that made `value` with the next. */
CT_BUILTIN_ float ct_rounded_(float value)
{
    volatile float stored = value;
    return ct_one_nan_(stored);
}

/* A GPU first turns radians into revolutions, in a float that it rounds toward zero. */
CT_BUILTIN_ double ct_fast_angle_(float angle)
{
    const double exact = (double)angle * 0.15915494F;
    const float nearest = (float)exact;
    const double turns = fabs((double)nearest) > fabs(exact) ? nextafterf(nearest, 0) : nearest;
    return (turns - rint(turns)) * 6.283185307179586;
}

/* It multiplies by the reciprocal, which is zero where that would be subnormal. */
CT_BUILTIN_ float ct_fast_divide_(float left, float right)
{
    return ct_one_nan_(fabsf(right) > 0x1p126F ? left * copysignf(0, right) : left / right);
}

CT_BUILTIN_ float ct_saturate_(float value)
{
    return value > 1 ? 1 : value > 0 ? value : 0;
}

#define rsqrtf(value) ct_one_nan_((float)(1 / sqrt((double)(float)(value))))
#define rsqrt(value) _Generic((value), float : ct_rsqrt_float_, default : ct_rsqrt_double_)(value)
CT_BUILTIN_ float ct_rsqrt_float_(float value)
{
    return rsqrtf(value);
}

CT_BUILTIN_ double ct_rsqrt_double_(double value)
{
    return 1 / sqrt(value);
}

#define __expf(value) ct_one_nan_(exp2f((float)(value)*1.44269504F))
#define __exp10f(value) ct_one_nan_(exp2f((float)(value)*3.32192809F))
#define __log2f(value) ct_one_nan_(log2f(value))
#define __logf(value) ct_one_nan_(log2f(value) * 0.693147181F)
#define __log10f(value) ct_one_nan_(log2f(value) * 0.301029996F)
#define __powf(base, exponent) ct_one_nan_(exp2f((float)(exponent)*log2f(base)))
#define __sinf(angle) ct_one_nan_((float)sin(ct_fast_angle_(angle)))
#define __cosf(angle) ct_one_nan_((float)cos(ct_fast_angle_(angle)))
#define __tanf(angle) ct_one_nan_((float)tan(ct_fast_angle_(angle)))
#define __saturatef(value) ct_saturate_(value)
#define __fdividef(left, right) ct_fast_divide_(left, right)
#define __fadd_rn(left, right) ct_rounded_(ct_rounded_(left) + ct_rounded_(right))
#define __fsub_rn(left, right) ct_rounded_(ct_rounded_(left) - ct_rounded_(right))
#define __fmul_rn(left, right) ct_rounded_((float)(left) * (float)(right))
#define __fdiv_rn(left, right) ct_rounded_((float)(left) / (float)(right))
#define __frcp_rn(value) __fdiv_rn(1, value)
#define __fsqrt_rn(value) ct_one_nan_(sqrtf(value))
#define __fmaf_rn(left, right, addend) ct_one_nan_(fmaf(left, right, addend))

// NOLINTEND(bugprone-reserved-identifier)

#endif
