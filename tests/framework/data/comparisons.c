/* What the checks accept and refuse. */
#include "complaints.h"
#include "elements/lane.h"
#include "elements/type.h"
#include "sizes.h"

#include <stdio.h>

#define TAGS "[data][checks]"

/* These go through ct_get and ct_set, which leave a large buffer on the device. */
static void flip_bit(ct_buffer *buffer, size_t index, size_t bit)
{
    const ct_value element = ct_convert(buffer->type, ct_get(buffer, index));
    ((uint8_t *)element.bytes)[bit / 8] ^= 1U << bit % 8;
    ct_set(buffer, index, element);
}

static ct_buffer *ending_in(const ct_axes *p, const ct_type *type, double rest, double last)
{
    const size_t count = count_for(p->T, p->SIZE);
    ct_buffer *buffer = ct_constant(ct_number(type, rest), count);
    const ct_value element = ct_number(type, rest);
    const ct_lane *lane = &type->lanes[type->lane_count - 1];
    ct_lane_store(lane->scalar, (char *)element.bytes + lane->offset,
                  ct_lane_from_number(lane->scalar, last));
    ct_set(buffer, count - 1, element);
    return buffer;
}

static ct_buffer *ones_and(const ct_axes *p, double last)
{
    return ending_in(p, p->T, 1, last);
}

CT_TEST(bitwise, finds_any_flipped_bit, TAGS, CT_AXIS(T, CT_ALL), BOTH_SIZES)
{
    const size_t count = count_for(p->T, p->SIZE);
    CT_FOR_SEEDS(seed, p->SIZE == LARGE ? 2 : 20) {
        const uint32_t *drawn = ct_read(ct_random(CT_TYPE(uint32_t), 3));
        const size_t index = seed == 0 ? count - 1 : drawn[0] % count;
        const ct_lane *lane = &p->T->lanes[drawn[1] % p->T->lane_count];
        ct_buffer *expected = ct_random(p->T, count), *out = ct_copy(expected);
        ct_misalign(out, seed % 2 ? p->T->alignment : 0);
        cr_assert(ACCEPTS(out, expected, .bitwise = true) && ACCEPTS(out, expected));
        flip_bit(out, index, 8 * lane->offset + drawn[2] % (8 * ct_scalar_size(lane->scalar)));
        cr_assert_not(ACCEPTS(out, expected, .bitwise = true));
        require_said("out: 1 of %zu %s differs", count, p->T->name);
        require_said("> [%zu]%s ", index, lane->name);
    }
}

CT_TEST(bitwise, ignores_padding, TAGS, CT_AXIS(T, ct_padded, ct_over_aligned), BOTH_SIZES)
{
    ct_buffer *expected = ct_random(p->T, count_for(p->T, p->SIZE)), *out = ct_copy(expected);
    flip_bit(out, 3, 8 * p->T->size - 1);
    cr_assert(ACCEPTS(out, expected, .bitwise = true) && ACCEPTS(out, expected));
}

CT_TEST(exact, counts_every_mismatch, TAGS, CT_AXIS(T, uint8_t, float, ct_padded), BOTH_SIZES)
{
    const size_t count = count_for(p->T, p->SIZE);
    CT_FOR_DRAWS(modulus, 4, 2, 50) {
        cr_assert_not(ACCEPTS(ct_counting(p->T, count, modulus), ct_counting(p->T, count, 1)));
        require_said("%zu of %zu", count - (count + modulus - 1) / modulus, count);
        require_said("> [%zu]", (count - 1) % modulus ? count - 1 : count - 2);
    }
}

CT_TEST(exact, treats_zeros_and_nan_as_asked, TAGS, CT_AXIS(T, CT_FLOATS), BOTH_SIZES)
{
    cr_assert(ACCEPTS(ones_and(p, -0.0), ones_and(p, 0)));
    cr_assert_not(ACCEPTS(ones_and(p, -0.0), ones_and(p, 0), .bitwise = true));
    cr_assert_not(ACCEPTS(ones_and(p, NAN), ones_and(p, NAN)));
    cr_assert(ACCEPTS(ones_and(p, NAN), ones_and(p, NAN), .bitwise = true));
    cr_assert(ACCEPTS(ones_and(p, NAN), ones_and(p, -NAN), .nan_equal = true));
    cr_assert_not(ACCEPTS(ones_and(p, NAN), ones_and(p, 1), .nan_equal = true, .relative = 0.5));
    cr_assert_not(ACCEPTS(ones_and(p, 1), ones_and(p, NAN), .nan_equal = true, .ulps = 2));
}

CT_TEST(bounds, never_cover_an_infinity, TAGS, CT_AXIS(T, ct_half, float), BOTH_SIZES)
{
    const double most = p->T->size == 2 ? 65504 : FLT_MAX;
    cr_assert(ACCEPTS(ones_and(p, INFINITY), ones_and(p, INFINITY), .relative = 0.1));
    cr_assert_not(ACCEPTS(ones_and(p, INFINITY), ones_and(p, most), .ulps = 4));
    cr_assert_not(ACCEPTS(ones_and(p, most), ones_and(p, INFINITY), .relative = 0.1));
}

/* Counting bit patterns is the model: each side of 0 has them in order of size. */
CT_TEST(bounds, count_ulps, TAGS, CT_AXIS(T, CT_FLOATS), BOTH_SIZES)
{
    const ct_scalar scalar = p->T->lanes->scalar;
    CT_FOR_DRAWS(ulps, p->SIZE == LARGE ? 1 : 20, 2, 9) {
        const ct_uint128 drawn = *(const ct_uint128 *)ct_read(ct_random(CT_TYPE(ct_uint128), 1));
        const ct_uint128 bits = drawn & ct_scalar_mask(scalar) & ~(ct_scalar_top_bit(scalar) / 2);
        const ct_uint128 near = bits & ~(ct_uint128)15;
        ct_buffer *expected = ones_and(p, ct_lane_decode(scalar, near));
        ct_buffer *out = ones_and(p, ct_lane_decode(scalar, near + ulps));
        cr_assert(ACCEPTS(out, expected, .ulps = ulps) && ACCEPTS(expected, out, .ulps = ulps));
        cr_assert_not(ACCEPTS(out, expected, .ulps = ulps - 1));
        require_said("  %d ULP, error", (int)ulps);
    }
    const double least = ct_lane_decode(scalar, 1);
    cr_assert(ACCEPTS(ones_and(p, -least), ones_and(p, least), .ulps = 2));
    cr_assert_not(ACCEPTS(ones_and(p, -least), ones_and(p, least), .ulps = 1));
}

CT_TEST(bounds, hold_lane_by_lane, TAGS, CT_AXIS(T, ct_half, double, float3, ct_complex_bfloat16),
        BOTH_SIZES)
{
    CT_FOR_DRAWS(error, p->SIZE == LARGE ? 1 : 20, 1, 30) {
        ct_buffer *expected = ending_in(p, p->T, 64, 128);
        ct_buffer *out = ending_in(p, p->T, 64, 128 + (double)(error % 2 ? error : -error));
        const double under = (double)error - 0.01;
        cr_assert(ACCEPTS(out, expected, .absolute = error));
        cr_assert_not(ACCEPTS(out, expected, .absolute = under));
        cr_assert(ACCEPTS(out, expected, .relative = error / 128.0));
        cr_assert_not(ACCEPTS(out, expected, .relative = under / 128));
        cr_assert(ACCEPTS(out, expected, .absolute = error / 2.0, .relative = error / 256.0));
    }
}

CT_TEST(bounds, take_a_wider_reference_and_a_scale, TAGS, CT_AXIS(T, ct_half, float3), BOTH_SIZES)
{
    const size_t lanes = count_for(p->T, p->SIZE) * p->T->lane_count;
    ct_buffer *exact = ct_constant(ct_number(CT_TYPE(double), 1), lanes), *scale = ct_copy(exact);
    ct_set(exact, lanes - 1, ct_number(exact->type, 1 + 0x1p-30));
    ct_buffer *out = ones_and(p, 1);
    cr_assert_not(ACCEPTS(out, exact));
    cr_assert(ACCEPTS(out, exact, .absolute = 0x1p-30));
    cr_assert_not(ACCEPTS(out, exact, .relative = 0x1p-32, .scale = scale));
    ct_set(scale, lanes - 1, ct_number(scale->type, 4));
    cr_assert(ACCEPTS(out, exact, .relative = 0x1p-32, .scale = scale));
}

CT_TEST(bounds, leave_integers_exact, TAGS, CT_AXIS(T, int64_t, short2, ct_padded), BOTH_SIZES)
{
    ct_buffer *out = ending_in(p, p->T, 10000, 10001), *expected = ending_in(p, p->T, 10000, 10000);
    cr_assert_not(ACCEPTS(out, expected, .ulps = 5, .absolute = 5, .relative = 0.1));
    require_said("off by +1");
    cr_assert_not(ACCEPTS(out, expected, .c2h = true));
}

CT_TEST(bounds, that_zeros_would_meet_are_errors, TAGS, CT_AXIS(T, ct_half, float2), BOTH_SIZES)
{
    ct_buffer *out = ones_and(p, 8), *expected = ones_and(p, 8);
    cr_assert(ACCEPTS(out, expected, .absolute = 7.9));
    cr_assert_not(ACCEPTS(out, expected, .absolute = 8));
    require_said("so wide that an output of zeros would pass");
    cr_assert_not(ACCEPTS(out, expected, .relative = 1));
    cr_assert_not(ACCEPTS(out, expected, .ulps = 1e10));
    cr_assert_not(ACCEPTS(out, expected, .relative = ct_sum_error(p->T, 1e9)));
    cr_assert(ACCEPTS(ending_in(p, p->T, 0, 0.5), ending_in(p, p->T, 0, 0), .absolute = 1));
}

CT_TEST(bounds, of_sums_follow_the_roundoff, TAGS)
{
    cr_assert_eq(ct_sum_error(CT_TYPE(ct_half), 1024), 1);
    cr_assert_eq(ct_sum_error(CT_TYPE(ct_bfloat162), 64), 1.0 / 3);
    cr_assert_eq(ct_sum_error(CT_TYPE(float), 1), 1.0 / (0x1p24 - 1));
    cr_assert_eq(ct_sum_error(CT_TYPE(int32_t), 100), 0);
}

CT_TEST(c2h, has_its_tolerances, TAGS, CT_AXIS(SIZE, SMALL),
        CT_AXIS((T, MILLIONTHS), (ct_half, 80000), (ct_half2, 80000), (ct_complex_half, 80000),
                (ct_bfloat16, 200000), (ct_bfloat162, 200000), (ct_complex_bfloat16, 200000),
                (float2, 10000), (float, 12), (double, 12), (ct_complex_float, 12)))
{
    ct_buffer *near = ones_and(p, 1 - 0.95e-6 * p->MILLIONTHS), *ones = ones_and(p, 1);
    ct_verify_results(near, ones);
    ct_verify_results_exact(ones, ones_and(p, 1));
    cr_assert_not(ACCEPTS(ones_and(p, 1 - 1.05e-6 * p->MILLIONTHS), ones, .c2h = true));
}

/* Above the expected value, a share of the larger value is the wider bound. */
CT_TEST(c2h, scales_scalars_by_the_expected_value, TAGS, BOTH_SIZES,
        CT_AXIS((T, INSIDE, OUTSIDE), (ct_half, 1079, 1085), (ct_bfloat16, 1184, 1240)))
{
    cr_assert(ACCEPTS(ones_and(p, p->INSIDE), ones_and(p, 1000), .c2h = true));
    cr_assert_not(ACCEPTS(ones_and(p, p->OUTSIDE), ones_and(p, 1000), .c2h = true));
    require_said("x |expected|");
}

CT_TEST(c2h, scales_doubles_by_the_expected_value, TAGS, CT_AXIS(SIZE, SMALL), CT_AXIS(T, double))
{
    const double tolerance = 100.0 * FLT_EPSILON;
    cr_assert(ACCEPTS(ones_and(p, 1 + tolerance), ones_and(p, 1), .c2h = true));
    cr_assert_not(ACCEPTS(ones_and(p, 1 + tolerance + 1e-12), ones_and(p, 1), .c2h = true));
}

/* Each pair is exactly the decimal tolerance apart, which is just over the `float` that C2H uses.
 */
CT_TEST(c2h, scales_pairs_by_the_larger_value, TAGS, CT_AXIS(SIZE, SMALL),
        CT_AXIS((T, LESSER), (ct_half2, 920), (ct_complex_half, 920), (float2, 990)))
{
    cr_assert(ACCEPTS(ones_and(p, 999.5), ones_and(p, p->LESSER), .c2h = true));
    cr_assert_not(ACCEPTS(ones_and(p, 1000), ones_and(p, p->LESSER), .c2h = true));
    cr_assert_not(ACCEPTS(ones_and(p, p->LESSER), ones_and(p, 1000), .c2h = true));
}

CT_TEST(c2h, is_all_but_exact_for_other_types, TAGS, CT_AXIS(SIZE, SMALL),
        CT_AXIS(T, ct_complex_double, double2))
{
    cr_assert_eq(ACCEPTS(ones_and(p, 1 + 99 * DBL_EPSILON), ones_and(p, 1), .c2h = true),
                 p->T == CT_TYPE(ct_complex_double));
    cr_assert_not(ACCEPTS(ones_and(p, 1 + 101 * DBL_EPSILON), ones_and(p, 1), .c2h = true));
}

CT_TEST(steps, are_counted_and_measured, TAGS, BOTH_SIZES,
        CT_AXIS(T, uint8_t, int64_t, ct_uint128, ct_half, double))
{
    const size_t count = count_for(p->T, p->SIZE);
    ct_buffer *saw = ct_misalign(ct_counting(p->T, count, 10), p->T->alignment);
    const ct_steps steps = ct_steps_of(saw);
    cr_assert(steps.down == (count - 1) / 10 && steps.first_down == 10);
    cr_assert(steps.smallest == -9 && steps.largest == 1);
    ct_check_monotonic(saw, 9);
    cr_assert_eq(ct_steps_of(ones_and(p, 0)).first_down, count - 1);
    cr_assert_eq(ct_steps_of(ct_random(p->T, 1)).largest, 0);
}

CT_TEST(steps, to_nan_count_as_down, TAGS, CT_AXIS(T, float), BOTH_SIZES)
{
    cr_assert_eq(ct_steps_of(ones_and(p, NAN)).down, 1);
    cr_assert_eq(ct_steps_of(ending_in(p, p->T, INFINITY, INFINITY)).down, 0);
}
