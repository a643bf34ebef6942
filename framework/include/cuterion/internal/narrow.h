/* Conversions between double and the bits of a 16- or 8-bit float, equal to the toolkit's. */
#ifndef CUTERION_INTERNAL_NARROW_H
#define CUTERION_INTERNAL_NARROW_H

#include <cuterion/internal/common.h>

#include <math.h>
#include <string.h>

typedef struct ct_narrow_format_ {
    int exponent_bits, fraction_bits;
    /* The bits of the largest finite value, and of what a larger one becomes: fp8 saturates. */
    unsigned highest, overflow;
    /* e4m3 has none, and uses those bits for numbers. */
    bool has_infinity;
} ct_narrow_format_;

#define CT_NARROW_FORMAT_(name, ...)               \
    CT_INLINE ct_narrow_format_ name(void)         \
    {                                              \
        const ct_narrow_format_ f = {__VA_ARGS__}; \
        return f;                                  \
    }
CT_NARROW_FORMAT_(ct_half_format_, 5, 10, 0x7bff, 0x7c00, true)
CT_NARROW_FORMAT_(ct_bfloat16_format_, 8, 7, 0x7f7f, 0x7f80, true)
CT_NARROW_FORMAT_(ct_fp8_e4m3_format_, 4, 3, 0x7e, 0x7e, false)
CT_NARROW_FORMAT_(ct_fp8_e5m2_format_, 5, 2, 0x7b, 0x7b, true)
#undef CT_NARROW_FORMAT_

CT_INLINE double ct_narrow_decode_(ct_narrow_format_ format, unsigned bits)
{
    const unsigned sign = 1U << (format.exponent_bits + format.fraction_bits);
    const unsigned magnitude = bits & (sign - 1), one = 1U << format.fraction_bits;
    const int bias = (1 << (format.exponent_bits - 1)) - 1;
    double value;
    if (magnitude > format.highest) {
        value = format.has_infinity && magnitude == format.highest + 1 ? INFINITY : NAN;
    } else {
        const int exponent = (int)(magnitude >> format.fraction_bits);
        const unsigned significand = exponent ? one | (magnitude & (one - 1)) : magnitude;
        const int power = (exponent ? exponent : 1) - bias - format.fraction_bits;
        const uint64_t unit = (uint64_t)(1023 + power) << 52;
        memcpy(&value, &unit, sizeof value);
        value *= significand;
    }
    return bits & sign ? -value : value;
}

/* Rounds to nearest, ties to even. */
CT_INLINE unsigned ct_narrow_encode_(ct_narrow_format_ format, double value)
{
    const unsigned sign = 1U << (format.exponent_bits + format.fraction_bits);
    if (isnan(value))
        return sign - 1;
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    const unsigned result_sign = bits >> 63 ? sign : 0;
    const int bias = (1 << (format.exponent_bits - 1)) - 1;
    const int exponent = (int)((bits >> 52) & 0x7ff) - 1023 + bias;
    const int dropped = 52 - format.fraction_bits + (exponent < 1 ? 1 - exponent : 0);
    if (dropped > 54)
        return result_sign;
    const uint64_t significand = (bits & ((UINT64_C(1) << 52) - 1)) | UINT64_C(1) << 52;
    const uint64_t is_odd = (significand >> dropped) & 1;
    const uint64_t kept = (significand + (UINT64_C(1) << (dropped - 1)) - 1 + is_odd) >> dropped;
    /* The leading 1 of `kept` adds one to the exponent, as does a carry from rounding. */
    const uint64_t magnitude =
        kept + ((uint64_t)(exponent < 1 ? 0 : exponent - 1) << format.fraction_bits);
    return result_sign | (magnitude > format.highest ? format.overflow : (unsigned)magnitude);
}

#endif
