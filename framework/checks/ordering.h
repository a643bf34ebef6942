/* Sorting by the order that <cuterion/order.h> describes. */
#ifndef CT_CHECKS_ORDERING_H
#define CT_CHECKS_ORDERING_H

#include <cuterion/types.h>

typedef int ct_ordering(const ct_type *type, const void *a, const void *b);

/* Lane by lane, with no override. The second also puts -0 before 0. */
ct_ordering ct_order_by_lanes, ct_order_by_bits;

/* Fills `indices` with the order of `count` elements. Those that tie keep theirs. */
void ct_sort_indices(const ct_type *type, const char *elements, size_t count, ct_ordering *order,
                     bool descending, uint64_t *indices);

#endif
