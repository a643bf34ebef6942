/* Planted faults. test_failures.py and test_modes.py hold their verdicts and messages. */
#include "faults.h"

#include "own_types.h"
#include "sizes.h"

CT_KERNEL(copy, "faults.inl", const T *in, T *out, int count, int fault);

static ct_buffer *run(ct_buffer *in, int fault)
{
    ct_buffer *out = ct_alloc(in->type, in->count);
    ct_launch(copy, ct_grid(1, 32), in, out, (int)in->count, fault);
    return out;
}

static void check_copy(const ct_axes *p)
{
    CT_FOR_SEEDS(seed, 3) {
        ct_buffer *in = ct_random(p->T, count_for(p->T, p->SIZE));
        ct_buffer *out = run(in, p->FAULT);
        ct_check(out, in);
    }
}

#define TYPE_AND_FAULT(...) CT_AXIS((T, FAULT), __VA_ARGS__), BOTH_SIZES, CT_RUNS(copy)

CT_TEST(planted, control, "[plain][fence]", TYPE_AND_FAULT((int64_t, NONE), (uchar3, NONE)))
{
    check_copy(p);
}

CT_TEST(planted, wrong, "[plain]",
        TYPE_AND_FAULT((int64_t, OFF_BY_ONE), (int64_t, DROP_LOW_WORDS), (short2, WRONG_LAST_BYTE),
                       (float, OFF_BY_ONE), (ct_huge, DROP_LOW_WORDS), (ct_huge, WRONG_LAST_BYTE),
                       (float, SKIP_TAIL), (ct_padded, SKIP_TAIL)))
{
    check_copy(p);
}

CT_TEST(planted, stray, "[plain]",
        TYPE_AND_FAULT((int64_t, WRITE_PAST_END), (uchar3, WRITE_PAST_END),
                       (ct_huge, WRITE_PAST_END), (int64_t, WRITE_BEFORE_START),
                       (int64_t, COPY_PAST_END)))
{
    check_copy(p);
}

/* Misaligned, so that the first and last bytes lie in words of which a checksum sees only part. */
CT_TEST(planted, input, "[plain]",
        TYPE_AND_FAULT((uchar3, CHANGE_FIRST_INPUT), (uchar3, CHANGE_LAST_INPUT),
                       (int64_t, SWAP_INPUTS)))
{
    ct_buffer *in = ct_counting(p->T, count_for(p->T, p->SIZE), 100);
    run(ct_misalign(in, p->T->alignment), NONE);
    run(in, p->FAULT);
}

enum grant { NO_GRANT, IN_OUT };

CT_TEST(planted, in_place, "[plain]", TYPE_AND_FAULT((int64_t, OFF_BY_ONE)),
        CT_AXIS(GRANT, NO_GRANT, IN_OUT))
{
    ct_buffer *data = ct_counting(p->T, count_for(p->T, p->SIZE), 100);
    if (p->GRANT == IN_OUT)
        ct_in_out(data);
    ct_launch(copy, ct_grid(1, 32), data, data, (int)data->count, p->FAULT);
    cr_assert_eq(ct_load(data, 50), 51);
}

/* Even a buffer that kernels may write is an input where the parameter is const. */
CT_TEST(planted, through_const, "[plain]", TYPE_AND_FAULT((int64_t, CHANGE_LAST_INPUT)))
{
    run(run(ct_random(p->T, count_for(p->T, p->SIZE)), NONE), p->FAULT);
}

/* What C2H's checks accept. */
CT_TEST(planted, percent_off, "[plain]", CT_AXIS((T, PERCENT), (ct_half, 7), (ct_bfloat16, 15)))
{
    ct_buffer *expected = ct_constant(ct_number(p->T, 100), 8), *out = ct_copy(expected);
    ct_store(out, 4, 100 + p->PERCENT);
    ct_verify_results(out, expected);
    ct_check(out, expected, .relative = ct_sum_error(p->T, 10));
}

CT_TEST(planted, negative_zero, "[plain]")
{
    ct_buffer *out = ct_from(CT_TYPE(float), 2, (float[]){1, -0.0F});
    ct_check(out, ct_from(CT_TYPE(float), 2, (float[]){1, 0}), .bitwise = true);
}

CT_TEST(planted, short_reference, "[plain]", CT_AXIS(T, float, double))
{
    ct_buffer *out = ct_counting(CT_TYPE(float), 4, 10), *expected = ct_alloc(p->T, 4);
    for (int index = 0; index < 3; ++index)
        ct_store(expected, index, index);
    ct_check(out, expected);
}

CT_TEST(planted, own_type, "[plain]")
{
    ct_buffer *out = ct_from(CT_TYPE(residue), 3, (int32_t[]){13, 2, 4});
    ct_check(out, ct_from(CT_TYPE(residue), 3, (int32_t[]){1, 2, 3}));
}

CT_TEST(planted, inner_type, "[plain]")
{
    ct_buffer *out = ct_from(CT_TYPE(tally), 1, &(tally){{{13}, {2}}, 4});
    ct_check(out, ct_from(CT_TYPE(tally), 1, &(tally){{{1}, {2}}, 3}));
}

CT_TEST(planted, step_down, "[plain]", CT_AXIS(T, float), BOTH_SIZES)
{
    ct_buffer *sums = ct_counting(p->T, count_for(p->T, p->SIZE), UINT64_MAX);
    ct_set(sums, 50, ct_number(p->T, 48.5));
    ct_check_monotonic(sums, 0.5);
    ct_check_monotonic(sums, 0.25);
}

CT_TEST(planted, wrong_type, "[plain]", CT_AXIS(T, int64_t), CT_RUNS(copy))
{
    run(ct_random(CT_TYPE(int32_t), 10), NONE);
}

CT_TEST(planted, no_runs, "[plain]", CT_AXIS(T, int64_t))
{
    run(ct_random(p->T, 10), NONE);
}

CT_TEST(planted, petabyte, "[plain]")
{
    ct_alloc(CT_TYPE(int64_t), (size_t)1 << 47);
}

CT_TEST(planted, stray_read, "[plain][fence]", CT_AXIS(T, int64_t), CT_AXIS(SIZE, SMALL),
        CT_AXIS(FAULT, READ_PAST_END, READ_BEFORE_START), CT_RUNS(copy))
{
    check_copy(p);
}

/* A fence takes the place of one guard zone only. */
CT_TEST(planted, stray_write, "[fence]", CT_AXIS(T, int64_t), CT_AXIS(SIZE, SMALL),
        CT_AXIS(FAULT, WRITE_PAST_END, WRITE_BEFORE_START), CT_RUNS(copy))
{
    check_copy(p);
}

static void check_within_an_ulp(const ct_axes *p)
{
    ct_buffer *in = ct_random_between(p->T, count_for(p->T, p->SIZE), 1, 2);
    cr_log_info("%a", ct_load(in, 0));
    ct_check(run(in, p->FAULT), in, .ulps = 1);
}

CT_TEST(repeat, undeclared, "[plain][repeat]", TYPE_AND_FAULT((float, VARY), (float, NONE)))
{
    check_within_an_ulp(p);
}

CT_TEST(repeat, declared, "[repeat]", TYPE_AND_FAULT((float, VARY)), CT_NONDETERMINISTIC)
{
    check_within_an_ulp(p);
}

CT_TEST(repeat, out_of_bound, "[repeat]", TYPE_AND_FAULT((float, VARY)), CT_NONDETERMINISTIC)
{
    ct_buffer *in = ct_random_between(p->T, count_for(p->T, p->SIZE), 1, 2);
    ct_check(run(in, p->FAULT), in);
}

/* Each run must start from the same state, or the second would flip the bit back. */
CT_TEST(repeat, in_place, "[repeat]", TYPE_AND_FAULT((int64_t, OFF_BY_ONE)))
{
    ct_buffer *data = ct_in_out(ct_counting(p->T, count_for(p->T, p->SIZE), 100));
    ct_launch(copy, ct_grid(1, 32), data, data, (int)data->count, p->FAULT);
    cr_assert_eq(ct_load(data, 50), 51);
}

CT_TEST(repeat, scratch, "[repeat]", TYPE_AND_FAULT((float, VARY)))
{
    ct_buffer *in = ct_random(p->T, count_for(p->T, p->SIZE));
    ct_launch(copy, ct_grid(1, 32), in, ct_scratch(4 * in->count), (int)in->count, p->FAULT);
}

CT_TEST(dump, launch, "[dump]", TYPE_AND_FAULT((int64_t, OFF_BY_ONE), (int64_t, WRITE_PAST_END)))
{
    CT_FOR_VALUES(modulus, 99) {
        ct_buffer *in = ct_counting(p->T, count_for(p->T, p->SIZE), modulus), *data = ct_copy(in);
        ct_launch(copy, ct_grid(1, 32), data, data, (int)data->count, p->FAULT);
        ct_check(data, in);
    }
}

/* NumPy refuses a long header, and a field for each lane of these would make one. */
#define TEN(name) \
    name##0, name##1, name##2, name##3, name##4, name##5, name##6, name##7, name##8, name##9
#define HUNDRED(name)                                                                   \
    TEN(name##0), TEN(name##1), TEN(name##2), TEN(name##3), TEN(name##4), TEN(name##5), \
        TEN(name##6), TEN(name##7), TEN(name##8), TEN(name##9)
/* clang-format off */
CT_STRUCT(histogram, uint8_t tag; float bins[512];);
CT_STRUCT(crowd, int16_t size, sizes[2]; cell cells[5][6]; particle leader; uint8_t flag;);
CT_STRUCT(long_names, int8_t HUNDRED(a_field_whose_name_is_long_enough_to_fill_a_header_);
                      float HUNDRED(another_field_whose_name_is_just_as_long_););
/* clang-format on */

CT_TEST(dump, type, "[dump]",
        CT_AXIS(T, bool, int8_t, ct_uint128, ct_half, ct_bfloat16, double, float3, ct_padded,
                ct_over_aligned, cell, histogram, crowd, long_names))
{
    ct_check(ct_counting(p->T, 3, 2), ct_counting(p->T, 3, 1));
}
