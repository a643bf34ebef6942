/* The listed types and a project's own: descriptors, operators and values. */
#include "own_types.h"
#include "sizes.h"

#include <math.h>

#define TAGS "[data][types]"
#define EVERY_TYPE(X) CT_ALL(X) OWN_TYPES(X)

CT_KERNEL(operate, "operators.inl", const T *a, const T *b, T *out, int count);

/* On a GPU the narrow floats are the toolkit's, so this holds the host's arithmetic to that. */
CT_TYPED_TEST(operators, agree_in_kernels_and_bodies, TAGS, "operators_body.inl",
              CT_AXIS(T, EVERY_TYPE), CT_RUNS(operate));

CT_TEST(operators, wrap_integers, TAGS, CT_AXIS(T, CT_INTEGERS))
{
    const ct_value total = ct_identity(p->T, CT_MIN);
    ct_fold(total, CT_SUM, ct_number(p->T, 1));
    ct_check(ct_constant(total, 1), ct_constant(ct_identity(p->T, CT_MAX), 1));
}

CT_TEST(operators, work_lane_by_lane, TAGS)
{
    const short2 a = {1, -2}, b = {-5, 7};
    const short2 results[] = {ct_add(short2, a, b), ct_sub(short2, a, b), ct_min(short2, a, b),
                              ct_max(short2, a, b), ct_zero(short2),      ct_lowest(short2)};
    const int16_t lanes[] = {-4, 5, 6, -9, -5, -2, 1, 7, 0, 0, INT16_MIN, INT16_MIN};
    cr_assert_arr_eq(results, lanes, sizeof lanes);

    cell left = ct_zero(cell), right = ct_highest(cell);
    left.members[1].flags[1][2] = 3;
    const cell sum = ct_add(cell, left, right);
    cr_assert(sum.members[1].flags[1][2] == 2 && sum.members[1].flags[1][1] == UINT16_MAX);
    cr_assert(sum.members[0].alive && sum.members[0].position.z == FLT_MAX);
    cr_assert_eq(ct_cast(float, ct_half, sum.mass), 65504);
}

CT_TEST(types, list_their_lanes, TAGS)
{
    const ct_type *type = CT_TYPE(cell);
    cr_assert(type->size == sizeof(cell) && type->alignment == 16 && type->lane_count == 21);
    cr_assert_str_eq(type->lanes[12].name, ".members[1].position.z");
    cr_assert_str_eq(type->lanes[16].name, ".members[1].flags[1][0]");
    cr_assert_eq(type->lanes[16].offset, offsetof(cell, members[1].flags[1][0]));
    cr_assert(type->lanes[19].scalar == CT_BOOL && type->lanes[20].scalar == CT_HALF);
    cr_assert_str_eq(CT_TYPE(ct_half2)->name, "half2");
    cr_assert(CT_TYPE(ct_huge)->size >= 1024 && CT_TYPE(ct_over_aligned)->alignment == 64);
}

CT_TEST(overrides, replace_the_operators, TAGS, CT_AXIS(T, residue), CT_RUNS(operate))
{
    ct_buffer *out = ct_alloc(p->T, 7);
    ct_launch(operate, ct_grid(1, 1), ct_from(p->T, 1, &(residue){5}),
              ct_from(p->T, 1, &(residue){9}), out, 1);
    ct_check(out, ct_from(p->T, 7, (int32_t[]){2, 9, 5, 8, 12, 12, 1}), .bitwise = true);
}

CT_TEST(overrides, of_operators_reach_into_outer_structs, TAGS)
{
    const tally a = {{{11}, {2}}, 11}, sum = ct_add(tally, a, a);
    cr_assert(sum.counts[0].value == 10 && sum.counts[1].value == 4 && sum.total == 22);
}

CT_TEST(overrides, shape_random_values, TAGS, CT_AXIS(T, residue, tally), BOTH_SIZES)
{
    CT_FOR_VALUES(with_edges, false, true) {
        const size_t count = count_for(p->T, p->SIZE);
        ct_buffer *in = with_edges ? ct_edges(p->T, count, false) : ct_random(p->T, count);
        uint64_t seen = 0;
        for (size_t index = 0; index < count; ++index)
            seen |= UINT64_C(1) << ((int64_t)ct_load(in, index * p->T->lane_count) & 63);
        cr_assert_eq(seen, with_edges ? 0x1004 : 0x1554, "%#" PRIx64, seen);
    }
}

CT_TEST(overrides, decide_what_is_equal, TAGS, CT_AXIS(T, residue, tally), BOTH_SIZES)
{
    ct_buffer *hours = ct_counting(p->T, count_for(p->T, p->SIZE), 12), *later = ct_copy(hours);
    ct_store(later, 7 * p->T->lane_count, 7 + 24);
    ct_check(later, hours);
}

static double converted(const ct_type *to, const ct_type *from, long double number)
{
    return ct_load(ct_constant(ct_convert(to, ct_number(from, number)), 1), to->lane_count - 1);
}

CT_TEST(values, convert_as_c_does, TAGS)
{
    cr_assert_eq(converted(CT_TYPE(int32_t), CT_TYPE(int8_t), 200), -56);
    cr_assert_eq(converted(CT_TYPE(uint16_t), CT_TYPE(ct_int128), -1), 65535);
    cr_assert_eq(converted(CT_TYPE(int32_t), CT_TYPE(float), -2.75), -2);
    cr_assert_eq(converted(CT_TYPE(bool), CT_TYPE(int32_t), 256), 1);
    cr_assert_eq(converted(CT_TYPE(ct_half2), CT_TYPE(int2), 2049), 2048);
    cr_assert_eq(converted(CT_TYPE(ct_fp8_e4m3), CT_TYPE(double), 1e9), 448);
    cr_assert(isinf(converted(CT_TYPE(ct_half), CT_TYPE(float), 65520)));
    /* Through a double, this would round to the tie and then to even. */
    cr_assert_eq(converted(CT_TYPE(float), CT_TYPE(int64_t), 0x1p60L + 0x1p36L + 1),
                 0x1p60 + 0x1p37);
}

CT_TEST(values, fold_in_the_type_of_the_total, TAGS)
{
    const ct_value wide = ct_identity(CT_TYPE(int32_t), CT_SUM);
    const ct_value narrow = ct_identity(CT_TYPE(uint8_t), CT_SUM);
    for (int item = 0; item < 260; ++item) {
        ct_fold(wide, CT_SUM, ct_number(CT_TYPE(uint8_t), 1));
        ct_fold(narrow, CT_SUM, ct_number(CT_TYPE(int32_t), 1));
    }
    cr_assert(*(int32_t *)wide.bytes == 260 && *(uint8_t *)narrow.bytes == 4);
}
