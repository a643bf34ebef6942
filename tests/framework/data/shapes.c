/* Slices, pointers, strides, bounds and the generators of floats, used rightly. */
#include "views.h"

CT_TEST(slices, share_their_buffer, "", CT_RUNS(move))
{
    CT_FOR_VALUES(count, 30, MANY) {
        ct_buffer *in = ct_random_between(FLOAT, count, 1, 2), *out = ct_alloc(FLOAT, count);
        ct_launch(move, ct_grid(1, 64), ct_slice(in, 3, 13), 1, ct_slice(out, 7, 17), 0, 1, 10);
        ct_check(ct_slice(out, 7, 17), ct_slice(in, 3, 13));
        ct_check_untouched(ct_slice(out, 0, 7));
        ct_check_untouched(ct_slice(out, 17, count));
        ct_launch(move, ct_grid(1, 64), ct_slice(out, 7, 17), 1, ct_slice(out, 20, 30), 0, 1, 10);
        ct_check(ct_slice(out, 20, 30), ct_slice(out, 7, 17));
        ct_store(ct_slice(ct_slice(out, 2, 9), 1, 3), 1, 42);
        ct_check_value(ct_get(out, 4), ct_number(FLOAT, 42));
    }
}

CT_TEST(pointers, reach_buffers_slices_and_null, "", CT_RUNS(number_rows))
{
    ct_buffer *first = ct_alloc(FLOAT, 5), *wide = ct_alloc(FLOAT, 9);
    ct_buffer *rows = ct_pointers(3, (ct_buffer *[]){first, NULL, ct_slice(wide, 4, 9)});
    ct_launch(number_rows, ct_grid(3, 32), rows, 5);
    ct_check(first, ct_constant(ct_number(FLOAT, 0), 5));
    ct_check(ct_slice(wide, 4, 9), ct_constant(ct_number(FLOAT, 2), 5));
    ct_check_untouched(ct_slice(wide, 0, 4));
}

CT_TEST(strides, say_where_kernels_find_elements, "", CT_RUNS(move))
{
    CT_FOR_LAYOUTS(layout) {
        ct_buffer *in = ct_arrange(ct_shape(ct_counting(FLOAT, 35, 100), 5, 7), layout);
        ct_buffer *row = ct_alloc(FLOAT, 7), *column = ct_alloc(FLOAT, 5);
        ct_launch(move, ct_grid(1, 32), in, in->strides[1], row, 0, 1, 7);
        ct_launch(move, ct_grid(1, 32), in, in->strides[0], column, 0, 1, 5);
        ct_check(row, ct_counting(FLOAT, 7, 100));
        ct_check(column, ct_from(FLOAT, 5, (float[]){0, 7, 14, 21, 28}));

        ct_buffer *out = ct_arrange(ct_shape(ct_alloc(FLOAT, 35), 5, 7), layout);
        ct_launch(move, ct_grid(1, 32), row, 1, out, 2 * out->strides[0], out->strides[1], 7);
        ct_check(ct_slice(out, 14, 21), row);
        cr_assert_eq(ct_load(out, ct_at(out, 2, 6)), 6);
    }
}

CT_TEST(bounds, tell_how_much_was_used, "")
{
    CT_FOR_VALUES(count, 10, MANY) {
        ct_buffer *out = ct_copy(ct_constant(ct_number(CT_TYPE(ct_half), 8), count));
        ct_buffer *expected = ct_copy(ct_constant(ct_number(FLOAT, 8), count));
        ct_buffer *bounds = ct_copy(ct_constant(ct_number(CT_TYPE(double), 1), count));
        ct_store(expected, 7, 10);
        ct_store(bounds, 7, 8);
        cr_assert_eq(ct_check(out, expected, .bounds = bounds), 0.25);
    }
}

CT_TEST(normal, has_its_moments_and_tails, "")
{
    enum { COUNT = 200000 };
    const double *drawn = ct_read(ct_normal(CT_TYPE(double), COUNT, 5, 2));
    double mean = 0, variance = 0, tails = 0;
    for (int i = 0; i < COUNT; ++i) {
        mean += drawn[i] / COUNT;
        variance += pow(drawn[i] - 5, 2) / COUNT;
        tails += fabs(drawn[i] - 5) > 4;
    }
    /* Six standard errors. */
    cr_assert(fabs(mean - 5) < 0.027 && fabs(variance - 4) < 0.076, "%g %g", mean, variance);
    cr_assert(fabs(tails / COUNT - 0.0455) < 0.0028, "%g", tails / COUNT);
}

CT_TEST(patterns, are_what_they_are_called, "", CT_AXIS(T, ct_half, ct_bfloat16, double))
{
    const ct_traits traits = ct_traits_of(p->T);
    CT_FOR_PATTERNS(pattern, CT_PATTERN_NAN) {
        ct_buffer *in = ct_patterned(p->T, 2, 100, pattern);
        double least = INFINITY, most = -INFINITY, sum = 0, nans = 0, masked = 0;
        for (int i = 100; i < 200; ++i) {
            const double value = ct_load(in, i);
            least = fmin(least, value);
            most = fmax(most, value);
            sum += value;
            nans += isnan(value) != 0;
            masked += value == -INFINITY;
        }
        const bool is_met[] = {[CT_PATTERN_NORMAL] = least < -1 && most > 1 && most < 6,
                               [CT_PATTERN_EQUAL] = least == most && least != 0,
                               [CT_PATTERN_ZERO] = least == 0 && most == 0,
                               [CT_PATTERN_LARGE_MEAN] =
                                   least > 2 * (most - least) &&
                                   least<most, [CT_PATTERN_HUGE] = most> traits.highest / 2 &&
                                   least<traits.lowest / 2, [CT_PATTERN_OUTLIER] = most> 9000 &&
                                   sum < 11000,
                               [CT_PATTERN_CANCELLING] = sum == 0 && most > 30,
                               [CT_PATTERN_SUBNORMAL] = most > 0 && most < traits.smallest_normal,
                               [CT_PATTERN_MASKED] = ct_load(in, 149) < traits.lowest,
                               [CT_PATTERN_NAN] = isnan(sum)};
        cr_assert(is_met[pattern], "%g to %g", least, most);
        cr_assert_eq(nans, pattern == CT_PATTERN_NAN);
        cr_assert_eq(masked, pattern == CT_PATTERN_MASKED ? 50 : 0);
    }
}
