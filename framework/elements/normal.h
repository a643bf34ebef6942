/* A normal distribution with the same bits on every processor. It uses only operations that IEEE
 * 754 rounds exactly, and leaves a compiler no product and sum to fuse. */
#ifndef CT_ELEMENTS_NORMAL_H
#define CT_ELEMENTS_NORMAL_H

#include "elements/philox.h"

/* By the series for 2 atanh((x - 1) / (x + 1)), with x near 1. */
CT_INLINE double ct_portable_log(double value)
{
    int exponent;
    double near_one = frexp(value, &exponent);
    if (near_one < 0x1.6a09e667f3bcdp-1) {
        near_one += near_one;
        exponent -= 1;
    }
    const double ratio = (near_one - 1) / (near_one + 1), square = ratio * ratio;
    double series = 0;
    for (int odd = 21; odd > 0; odd -= 2)
        series = fma(series, square, 2.0 / odd);
    return fma((double)exponent, 0x1.62e42fefa39efp-1, series * ratio);
}

/* Marsaglia's polar method. */
CT_INLINE double ct_standard_normal(uint64_t seed, uint64_t position)
{
    for (uint64_t attempt = 1;; ++attempt) {
        const ct_uint128 bits = ct_philox(seed, attempt, position);
        const double x = ldexp((double)((int64_t)bits >> 11), -52);
        const double y = ldexp((double)((int64_t)(bits >> 64) >> 11), -52);
        const double square = fma(x, x, y * y);
        if (square > 0 && square < 1)
            return x * sqrt(-2 * ct_portable_log(square) / square);
    }
}

#endif
