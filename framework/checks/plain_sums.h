/* Sums as kernels commonly add them, with every rounding that they make. */
#ifndef CT_CHECKS_PLAIN_SUMS_H
#define CT_CHECKS_PLAIN_SUMS_H

#include "buffers/sums.h"
#include "elements/lane.h"

typedef struct {
    /* How many terms are added with one rounding: 1, or the k of a tensor core's instruction. */
    unsigned step;
    /* How many accumulators share the terms. They are added up exactly at the end. */
    unsigned parts;
    /* The accumulators take the terms in turn. Otherwise each takes one run, as in split-K. */
    bool is_interleaved;
    bool is_backwards;
    /* Each term is rounded before it is added, as without a fused multiply-add. */
    bool rounds_terms;
} ct_sum_order;

/* The first CT_SIMPLEST_ORDERS have one accumulator, and go forwards. */
enum { CT_SIMPLEST_ORDERS = 4, CT_SUM_ORDERS = 21 };
extern const ct_sum_order ct_sum_orders[CT_SUM_ORDERS];

/* The sum in `scalar` of the first `taken` of the kept terms. */
double ct_plain_sum(const ct_sum *sum, size_t taken, ct_sum_order order, ct_scalar scalar);

#endif
