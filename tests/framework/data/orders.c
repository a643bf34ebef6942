/* The order of values, exact lanes, traits and the full list of vectors. */
#include <cuterion/cuterion.h>

#include "orders.h"

CT_KERNEL(compare, "orders.cu", const T *items, int *signs);

static ct_buffer *indices(size_t count, const uint64_t *values)
{
    return ct_from(CT_TYPE(uint64_t), count, values);
}

CT_TEST(order, puts_floats_as_a_radix_sort_does, "")
{
    ct_buffer *keys = ct_from(CT_TYPE(float), 7, (float[]){0, NAN, -0.0F, -NAN, INFINITY, -1, 0});
    ct_check(ct_sort_order(keys, false), indices(7, (uint64_t[]){3, 5, 0, 2, 6, 4, 1}));
    ct_check(ct_sort_order(keys, true), indices(7, (uint64_t[]){1, 4, 0, 2, 6, 5, 3}));
}

CT_TEST(order, takes_bits_across_lanes, "")
{
    ct_buffer *keys = ct_from(CT_TYPE(short2), 2, (short2[]){{0x12, 0x3456}, {-1, -1}});
    ct_check(ct_key_bits(keys, 8, 20), indices(2, (uint64_t[]){0x2b4, 0xf7f}));
}

CT_TEST(order, sorts_every_type, "", CT_AXIS(T, CT_ALL, by_second))
{
    ct_buffer *keys = ct_random(p->T, 50);
    ct_buffer *sorted = ct_gather(keys, ct_sort_order(keys, false));
    for (size_t i = 1; i < sorted->count; ++i)
        cr_assert(ct_compare(ct_get(sorted, i - 1), ct_get(sorted, i)) <= 0);
    cr_assert_eq(ct_compare(ct_get(sorted, 49), ct_get(sorted, 0)), 1);
    ct_check(sorted, keys, .any_order = true);
}

CT_TEST(order, follows_an_override, "")
{
    ct_buffer *keys = ct_from(CT_TYPE(by_second), 3, (by_second[]){{2, 5}, {9, 1}, {1, 5}});
    ct_check(ct_sort_order(keys, false), indices(3, (uint64_t[]){1, 0, 2}));
}

/* nvcc also holds each vector to the toolkit's layout. */
CT_TEST(order, is_the_same_in_kernels, "", CT_RUNS(compare),
        CT_AXIS(T, CT_ALL_VECTORS, ct_padded, by_second, nested_order))
{
    ct_buffer *items = ct_random_between(p->T, 201, 0, 1.5), *signs = ct_alloc(CT_TYPE(int), 200);
    ct_buffer *expected = ct_alloc(signs->type, 200);
    for (size_t i = 0; i < 200; ++i)
        ct_store(expected, i, ct_compare(ct_get(items, i), ct_get(items, i + 1)));
    ct_launch(compare, ct_grid(1, 200), items, signs);
    ct_check(signs, expected);
}

CT_TEST(lanes, are_exact, "")
{
    ct_buffer *pairs = ct_from(CT_TYPE(ct_key_value), 1, &(ct_key_value){1, UINT64_MAX - 1});
    cr_assert_eq(ct_as(uint64_t, ct_lane_of(ct_get(pairs, 0), 1)), UINT64_MAX - 1);
}

CT_TEST(traits, hold_for_every_lane, "")
{
    const ct_traits half = ct_traits_of(CT_TYPE(ct_half2)),
                    mixed = ct_traits_of(CT_TYPE(ct_padded));
    cr_assert(half.is_float && half.is_signed && half.digits == 11 && half.highest == 65504);
    cr_assert(half.epsilon == 0x1p-10 && half.smallest_normal == 0x1p-14);
    cr_assert(!mixed.is_float && !mixed.is_integer && mixed.lowest == 0 && mixed.highest == 255);
}

CT_TEST(segments, are_numbered_from_offsets, "")
{
    ct_buffer *offsets = ct_from(CT_TYPE(int), 4, (int[]){0, 2, 2, 5});
    ct_check(ct_segment_numbers(CT_TYPE(float), offsets),
             ct_from(CT_TYPE(float), 5, (float[]){0, 0, 2, 2, 2}));
}
