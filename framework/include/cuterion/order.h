/* An exact order on values, and sorting by it for references.
 *
 * Values are ordered by their first lane, then by their second, and so on, unless the type
 * overrides `less`. Floats are ordered as a radix sort has them: -0 ties with 0, and a NaN lies
 * beyond the infinity of its sign. */
#ifndef CUTERION_ORDER_H
#define CUTERION_ORDER_H

#include <cuterion/buffer.h>

CT_BEGIN_C_

/** -1, 0 or 1 as `a` comes before `b`, ties with it or comes after it. Both have one type.
 *
 *     if (ct_compare(ct_get(in, i), ct_get(in, best)) > 0)
 */
int ct_compare(ct_value a, ct_value b);
#define ct_compare(...) CT_CALL_(ct_compare(__VA_ARGS__))

/** The indices that sort `keys`, as `uint64_t`. Keys that tie keep their order, also if
 * `descending`: `ct_buffer *order = ct_sort_order(keys, false);`. */
ct_buffer *ct_sort_order(ct_buffer *keys, bool descending);
#define ct_sort_order(...) CT_CALL_(ct_sort_order(__VA_ARGS__))

/** The bits [begin_bit, end_bit) of each key as a radix sort sees them, as unsigned integers. Bit 0
 * is the lowest of the last lane, and a range holds at most 128.
 *
 *     ct_buffer *order = ct_sort_order(ct_key_bits(keys, 8, 24), false);
 */
ct_buffer *ct_key_bits(ct_buffer *keys, int begin_bit, int end_bit);
#define ct_key_bits(...) CT_CALL_(ct_key_bits(__VA_ARGS__))

/** A new buffer whose element i is `buffer[indices[i]]`. The indices may have any integer type.
 *
 *     ct_check(sorted_values, ct_gather(values, order));
 */
ct_buffer *ct_gather(ct_buffer *buffer, ct_buffer *indices);
#define ct_gather(...) CT_CALL_(ct_gather(__VA_ARGS__))

CT_END_C_

#endif
