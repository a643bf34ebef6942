/* Arithmetic for one thread. None of it branches, so that a compiler can turn a loop over a warp
 * into vector instructions. */
#ifndef CT_SIM_INSTRUCTIONS_BRANCHLESS_H
#define CT_SIM_INSTRUCTIONS_BRANCHLESS_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

/* Inlined, it is compiled for the vector instructions of its caller. */
#define INLINE static inline __attribute__((always_inline, unused))

#define SAME_BITS(name, to, from)  \
    INLINE to name(from value)     \
    {                              \
        union {                    \
            from given;            \
            to taken;              \
        } both = {.given = value}; \
        return both.taken;         \
    }

SAME_BITS(float_of, float, uint32_t)
SAME_BITS(bits_of_float, uint32_t, float)
SAME_BITS(double_of, double, uint64_t)
SAME_BITS(bits_of_double, uint64_t, double)

#define SIGN 0x80000000U
#define LEAST(a, b) ((a) < (b) ? (a) : (b))
#define MOST(a, b) ((a) > (b) ? (a) : (b))

INLINE uint32_t shifted_left(uint32_t a, uint32_t count)
{
    return (a << (count & 31)) & -(uint32_t)(count < 32);
}

INLINE uint32_t shifted_right(uint32_t a, uint32_t count)
{
    return (a >> (count & 31)) & -(uint32_t)(count < 32);
}

INLINE uint32_t low_mask(uint32_t count)
{
    return ~shifted_left(UINT32_MAX, count);
}

/* The low 32 bits of high:low >> count, for a count up to 32. */
INLINE uint32_t funnel(uint32_t low, uint32_t high, uint32_t count)
{
    return shifted_right(low, count) | shifted_left(high, 32 - count);
}

/* Working on the two rows as they lie saves weaving them into 64-bit elements. */
typedef struct {
    uint32_t low, high;
} halves;

INLINE halves sum_64(halves a, halves b)
{
    uint32_t low = a.low + b.low;
    return (halves){low, a.high + b.high + (low < a.low)};
}

INLINE halves difference_64(halves a, halves b)
{
    return (halves){a.low - b.low, a.high - b.high - (a.low < b.low)};
}

INLINE halves shifted_left_64(halves a, uint32_t count)
{
    return (halves){shifted_left(a.low, count), shifted_left(a.high, count) |
                                                    shifted_right(a.low, 32 - count) |
                                                    shifted_left(a.low, count - 32)};
}

INLINE halves shifted_right_64(halves a, uint32_t count, uint32_t fill)
{
    uint32_t low = a.low ^ fill, high = a.high ^ fill;
    return (halves){(funnel(low, high, count) | shifted_right(high, count - 32)) ^ fill,
                    shifted_right(high, count) ^ fill};
}

INLINE uint32_t sign_fill(uint32_t a)
{
    return (uint32_t)((int32_t)a >> 31);
}

/* `flip` is SIGN to compare with signs. */
INLINE bool is_less_64(halves a, halves b, uint32_t flip)
{
    return ((a.high ^ flip) < (b.high ^ flip)) | ((a.high == b.high) & (a.low < b.low));
}

INLINE halves chosen_64(bool takes_a, halves a, halves b)
{
    return (halves){takes_a ? a.low : b.low, takes_a ? a.high : b.high};
}

/* A double holds the quotient closely enough that its integer part is right. */
INLINE uint32_t quotient(uint32_t a, uint32_t b)
{
    return (uint32_t)((double)a / (double)MOST(b, 1U)) | -(uint32_t)(b == 0);
}

INLINE uint32_t with_sign(uint32_t a, uint32_t sign)
{
    return (a ^ sign_fill(sign)) - sign_fill(sign);
}

INLINE uint32_t signed_quotient(uint32_t a, uint32_t b)
{
    return with_sign(quotient(with_sign(a, a), with_sign(b, b)), a ^ b) | -(uint32_t)(b == 0);
}

INLINE uint32_t ones(uint32_t a)
{
    a -= a >> 1 & 0x55555555;
    a = (a & 0x33333333) + (a >> 2 & 0x33333333);
    a = (a + (a >> 4)) & 0x0f0f0f0f;
    a += a >> 8;
    return (a + (a >> 16)) & 63;
}

INLINE uint32_t leading_zeros(uint32_t a)
{
    a |= a >> 1;
    a |= a >> 2;
    a |= a >> 4;
    a |= a >> 8;
    return ones(~(a | a >> 16));
}

INLINE uint32_t reversed(uint32_t a)
{
    a = (a & 0x55555555) << 1 | (a >> 1 & 0x55555555);
    a = (a & 0x33333333) << 2 | (a >> 2 & 0x33333333);
    a = (a & 0x0f0f0f0f) << 4 | (a >> 4 & 0x0f0f0f0f);
    a = (a & 0x00ff00ff) << 8 | (a >> 8 & 0x00ff00ff);
    return a << 16 | a >> 16;
}

INLINE uint32_t blended(uint32_t mask, uint32_t where_set, uint32_t where_clear)
{
    return (where_set & mask) | (where_clear & ~mask);
}

INLINE uint32_t permuted_byte(uint32_t a, uint32_t b, uint32_t selectors, int place)
{
    uint32_t selector = selectors >> 4 * place;
    uint32_t raised = (selector & 4 ? b : a) << (24 - 8 * (selector & 3));
    return (selector & 8 ? sign_fill(raised) : raised) >> 24 << 8 * place;
}

INLINE float flushed(float a)
{
    uint32_t bits = bits_of_float(a);
    return float_of(bits & 0x7f800000 ? bits : bits & SIGN);
}

/* A result is flushed too if only a subnormal's coarse rounding made it normal. */
INLINE float unless_tiny(float result, float doubled)
{
    return fabsf(doubled) < 0x1p-125f ? float_of(bits_of_float(result) & SIGN) : result;
}

INLINE float saturated(float a)
{
    float positive = a > 0 ? a : 0;
    return positive < 1 ? positive : 1;
}

/* A NaN gives way to a number, and -0 is below +0. */
INLINE float lesser(float a, float b)
{
    float either = (a < b) | (b != b) ? a : b;
    return a == b ? float_of(bits_of_float(a) | bits_of_float(b)) : either;
}

INLINE float greater(float a, float b)
{
    return -lesser(-a, -b);
}

/* A NaN result is the first NaN among the sources, made quiet, or else the GPU's own. */
INLINE uint64_t passing_nan(double result, double first, double second, double third)
{
    uint64_t nan = third != third ? bits_of_double(third) : 0xfff8000000000000;
    nan = second != second ? bits_of_double(second) : nan;
    nan = first != first ? bits_of_double(first) : nan;
    return result != result ? nan | (uint64_t)1 << 51 : bits_of_double(result);
}

INLINE uint32_t truncated(float a)
{
    float within = (a > -0x1p31F) & (a < 0x1p31F) ? a : 0;
    return a >= 0x1p31F ? INT32_MAX : a <= -0x1p31F ? SIGN : (uint32_t)(int32_t)within;
}

INLINE float from_f16(uint32_t a)
{
    uint32_t magnitude = a & 0x7fff, raised = (magnitude << 13) + (112 << 23);
    uint32_t bits = magnitude < 0x400     ? bits_of_float((float)(int32_t)magnitude * 0x1p-24F)
                    : magnitude >= 0x7c00 ? raised | 0x7f800000
                                          : raised;
    return float_of(bits | (a << 16 & SIGN));
}

INLINE uint32_t to_f16(float a)
{
    uint32_t bits = bits_of_float(a), magnitude = bits & ~SIGN;
    /* Adding a half leaves the digits of a subnormal, rounded, in the low bits. */
    uint32_t small = bits_of_float(fabsf(a) + 0.5F) - bits_of_float(0.5F);
    uint32_t normal = (magnitude - (112 << 23) + 0xfff + (bits >> 13 & 1)) >> 13;
    uint32_t result = magnitude < 113 << 23 ? small : LEAST(normal, 0x7c00U);
    return a != a ? 0x7fff : result | (bits >> 16 & 0x8000);
}

INLINE uint32_t to_bf16(float a)
{
    uint32_t bits = bits_of_float(a);
    return a != a ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

#endif
