/* What declarations expand to. test_cases.py reads this file's list of cases too. */

// %PARAM% LEFT,RIGHT pair low=1,2:high=30,40

#include "sides.h"

#include <cuterion/cuterion.h>

#define BITS(X) X(0) X(1)
#define WIDENING(X) X(int8_t, int32_t, 4) X(float, double, 2)

enum colour { COLOUR_RED = 3, COLOUR_GREEN, COLOUR_BLUE = COLOUR_RED << 2 };
#define COLOURS(X) X(COLOUR_RED) X(COLOUR_GREEN) X(COLOUR_BLUE)

CT_KERNEL(describe, "describe.inl", int64_t *facts);
CT_SPECIALIZE(describe_blue_double, describe, T = double, COLOUR = COLOUR_BLUE);

CT_TEST(stamp, no_axes, "[stamp]")
{
    cr_assert_eq(RIGHT, VAR_IDX == 0 ? 2 : 40);
}

CT_TEST(stamp, nine_axes, "[stamp]", CT_AXIS(A, BITS), CT_AXIS(B, BITS), CT_AXIS(C, BITS),
        CT_AXIS(D, BITS), CT_AXIS(E, BITS), CT_AXIS(F, BITS), CT_AXIS(G, BITS), CT_AXIS(H, BITS),
        CT_AXIS(I, -1, 1), CT_WHERE(A + B + C + D + E + F + G + H == 7))
{
    cr_assert_eq(p->A + p->B + p->C + p->D + p->E + p->F + p->G + p->H, 7);
    cr_assert_eq(p->I * p->I, 1);
}

CT_TEST(stamp, tuples, "[stamp]", CT_AXIS((IN, OUT, RATIO), WIDENING))
{
    cr_assert_eq(p->OUT->size, p->IN->size * p->RATIO);
}

CT_TEST(stamp, wide_values, "[stamp]", CT_AXIS(WIDE, INT64_C(1) << 40))
{
    cr_assert_eq(p->WIDE >> 40, 1);
}

CT_TEST(stamp, traits, "[stamp]", CT_AXIS(T, CT_ALL),
        CT_WHERE(ct_is_float(T) && ct_lane_count(T) == 2 && sizeof(T) > 4 && T != float2))
{
    cr_assert(p->T->lane_count == 2 && p->T->size > 4);
}

static void check_facts(ct_buffer *facts, int64_t size, int64_t colour)
{
    const int64_t expected[] = {size, colour, colour == COLOUR_BLUE, LEFT};
    ct_check(facts, ct_from(CT_TYPE(int64_t), 4, expected));
}

/* Fails if a case runs another's kernel, or another variant's. */
CT_TEST(stamp, own_kernel, "[stamp]", CT_RUNS(describe, describe_blue_double),
        CT_AXIS(T, bool, int, uchar3, ct_padded), CT_AXIS(COLOUR, COLOURS))
{
    ct_buffer *facts = ct_alloc(CT_TYPE(int64_t), 4);
    ct_launch(describe, ct_grid(1, 1), facts);
    check_facts(facts, (int64_t)p->T->size, p->COLOUR);
    ct_launch(describe_blue_double, ct_grid(1, 1), facts);
    check_facts(facts, sizeof(double), COLOUR_BLUE);
    cr_log_info("axes.c %d", LEFT);
}

CT_KERNEL(measure, "late_header.inl", int32_t *out);

CT_TEST(stamp, late_header, "[stamp]", CT_RUNS(measure), CT_AXIS(SIDE, SIDE_NEAR, SIDE_FAR))
{
    ct_buffer *out = ct_alloc(CT_TYPE(int32_t), 1);
    ct_launch(measure, ct_grid(1, 1), out);
    cr_assert_eq(ct_load(out, 0), p->SIDE == SIDE_FAR ? 16 : 5);
}

CT_TYPED_TEST(stamp, typed, "[stamp]", "typed_body.inl", CT_AXIS(T, CT_SIGNED), CT_AXIS(N, 1, 100));

CT_TEST(stamp, pairs, "[stamp]", CT_AXIS(A, 0, 1, 2), CT_AXIS(B, 0, 1, 2), CT_AXIS(C, 0, 1, 2),
        CT_AXIS(D, 0, 1, 2), CT_WHERE(A != 0 || B != 0), CT_PAIRWISE)
{
    cr_assert(p->A != 0 || p->B != 0);
}
