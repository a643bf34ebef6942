/* The bounds of `.summed_in`: wide enough for rounding, and narrow enough to show a lost tile. */
#ifndef CT_CHECKS_SUM_BOUNDS_H
#define CT_CHECKS_SUM_BOUNDS_H

#include "buffers/sums.h"
#include "elements/lane.h"

/* Each array has `count` items. */
typedef struct {
    size_t count;
    const ct_sum *sums;
    /* The type of the kernel's accumulators, and the one that it stores. */
    ct_scalar summed_in, result;
    const double *actual;
    /* The test's own `.absolute` and `.ulps`, which cover other errors than the sum's. */
    double own_bound, own_ulps;
    /* Holds the exact sums, and receives what `actual` is to be compared with. */
    double *expected;
    double *bounds;
} ct_sums_to_check;

typedef enum {
    /* The comparison with `expected` within `bounds` gives the verdict. */
    CT_SUMS_DECIDED,
    /* That comparison fails, but rounding in some rare order could lose as much as a tile. */
    CT_SUMS_IN_DOUBT,
    /* The output is a plain sum's, whose accumulator grew too large to take in its last tile. */
    CT_SUMS_STALLED
} ct_sums_outcome;

ct_sums_outcome ct_bound_sums(const ct_sums_to_check *check);

/* The unit roundoff of a float. */
double ct_roundoff(ct_scalar scalar);

/* The worst relative error after `depth` roundings; infinite if there is no such bound. */
double ct_worst_rounding(double roundoff, double depth);

#endif
