/* The doubles that try a narrow float's rounding, for each of its bit patterns. */
#ifndef NEAR_TIES_H
#define NEAR_TIES_H

#include <cuterion/internal/narrow.h>

enum { NEAR_TIES = 7 };

/* The pattern's value; the tie between it and the next, with that tie's neighbours among doubles
 * and among floats; and a value that may overflow. */
static inline double near_tie(ct_narrow_format_ format, unsigned bits, int which)
{
    const double value = ct_narrow_decode_(format, bits),
                 next = ct_narrow_decode_(format, bits + 1);
    if (!isfinite(value))
        return value;
    const double gap = isfinite(next) ? next - value : value - ct_narrow_decode_(format, bits - 1);
    const double tie = value + gap / 2;
    const double numbers[NEAR_TIES] = {value,
                                       tie,
                                       nextafter(tie, -INFINITY),
                                       nextafter(tie, INFINITY),
                                       nextafterf((float)tie, -INFINITY),
                                       nextafterf((float)tie, INFINITY),
                                       value * 3.1};
    return numbers[which];
}

#endif
