/* Each case here fails, or reads the file that test_views.py names. */
#include "views.h"
#include "packed_types.h"

#include <stdlib.h>

CT_TEST(views, past_a_slice, "", CT_RUNS(move), CT_AXIS(COUNT, 30, MANY))
{
    ct_buffer *in = ct_random(FLOAT, 11), *out = ct_alloc(FLOAT, p->COUNT);
    ct_launch(move, ct_grid(1, 32), in, 1, ct_slice(out, 7, 17), 0, 1, 11);
}

CT_TEST(views, in_a_gap, "", CT_RUNS(move))
{
    ct_buffer *out = ct_strides(ct_shape(ct_alloc(FLOAT, 12), 3, 4), 6, 1);
    ct_launch(move, ct_grid(1, 32), ct_random(FLOAT, 5), 1, out, 6, 1, 5);
}

CT_TEST(views, from_a_gap, "", CT_RUNS(move))
{
    ct_buffer *in = ct_strides(ct_constant(ct_number(FLOAT, 1), 4), 2), *out = ct_alloc(FLOAT, 4);
    ct_launch(move, ct_grid(1, 32), in, 1, out, 0, 1, 4);
    ct_check(out, in);
}

CT_TEST(views, past_a_pointee, "", CT_RUNS(number_rows))
{
    ct_buffer *rows = ct_pointers(2, (ct_buffer *[]){ct_alloc(FLOAT, 6), ct_alloc(FLOAT, 5)});
    ct_launch(number_rows, ct_grid(2, 32), rows, 6);
}

CT_TEST(views, floats_for_pointers, "", CT_RUNS(number_rows))
{
    ct_launch(number_rows, ct_grid(1, 32), ct_random(FLOAT, 2), 1);
}

CT_TEST(views, touched, "", CT_RUNS(move))
{
    ct_buffer *out = ct_alloc(FLOAT, 9);
    ct_launch(move, ct_grid(1, 32), ct_random_between(FLOAT, 6, 1, 2), 1, out, 0, 1, 6);
    ct_check_untouched(ct_slice(out, 4, 9));
}

CT_TEST(views, unwritten_slice, "", CT_RUNS(move))
{
    ct_buffer *in = ct_random_between(FLOAT, 6, 1, 2), *out = ct_alloc(FLOAT, 9);
    ct_launch(move, ct_grid(1, 32), in, 1, out, 0, 1, 5);
    ct_check(ct_slice(out, 2, 6), ct_slice(in, 2, 6));
}

CT_TEST(views, one_wrong_in_any_order, "")
{
    ct_buffer *expected = ct_counting(CT_TYPE(int), 518, 1000);
    ct_buffer *out = ct_gather(expected, ct_sort_order(expected, true));
    ct_store(out, 17, 3);
    ct_check(out, expected, .any_order = true);
}

CT_TEST(views, wrong_value, "")
{
    ct_check_value(ct_number(CT_TYPE(int64_t), 0x1p60L + 1), ct_number(CT_TYPE(int64_t), 0x1p60L));
}

CT_TEST(views, worst_among_slight, "", CT_AXIS(COUNT, 100, MANY))
{
    ct_buffer *out = ct_copy(ct_constant(ct_number(FLOAT, 1.001), p->COUNT));
    ct_store(out, 50, 1000);
    ct_store(out, 60, NAN);
    ct_store(out, 70, INFINITY);
    ct_check(out, ct_constant(ct_number(FLOAT, 1), p->COUNT), .absolute = 1e-4);
}

CT_TEST(views, last_column, "")
{
    ct_buffer *expected = ct_counting(FLOAT, 24, 100), *out = ct_shape(ct_copy(expected), 3, 8);
    for (size_t row = 0; row < 3; ++row)
        ct_store(out, ct_at(out, row, 7), -1);
    ct_check(out, expected);
}

CT_TEST(views, dropped_term, "")
{
    ct_buffer *expected = ct_sums(1);
    for (int term = 0; term < 100; ++term)
        ct_accumulate(expected, 0, 1);
    ct_check(ct_constant(ct_number(FLOAT, 99), 1), expected, .summed_in = FLOAT);
}

CT_TEST(views, named_loops, "")
{
    CT_FOR_LAYOUTS(layout)
        CT_FOR_PATTERNS(pattern, CT_PATTERN_SUBNORMAL)
            cr_assert(layout != CT_LAYOUT_PADDED || pattern != CT_PATTERN_LARGE_MEAN);
}

CT_TEST(views, overlapping_strides, "")
{
    ct_strides(ct_shape(ct_alloc(FLOAT, 12), 3, 4), 3, 1);
}

/* Fails against a buffer of other data, so that --dump saves what was read. */
CT_TEST(golden, reads, "",
        CT_AXIS(T, bool, int16_t, uint64_t, ct_half, ct_bfloat16, float, float2, ct_padded,
                int4_pair, header))
{
    ct_buffer *read = ct_from_npy(p->T, getenv("GOLDEN") ? getenv("GOLDEN") : "absent.npy");
    ct_check(read, ct_constant(ct_number(p->T, 1), read->count), .bitwise = true);
}
