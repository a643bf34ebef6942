/* What ct_accumulate records of each sum, from which a check derives its bound. */
#ifndef CT_BUFFERS_SUMS_H
#define CT_BUFFERS_SUMS_H

#include <stddef.h>

struct ct_sum {
    double total;
    /* Sums of the terms' magnitudes, of their squares, and of the squares of the running totals. */
    double magnitudes, squares, running_squares;
    /* A term of 0 is added exactly, so only the others count as roundings. */
    size_t count, roundings;
    /* The terms in order, or NULL once there are too many to keep. */
    float *terms;
};
typedef struct ct_sum ct_sum;

/* Keeps the term too, if the sum then has no more than `most_kept`. */
void ct_sum_add(ct_sum *sum, double term, size_t most_kept);

#endif
