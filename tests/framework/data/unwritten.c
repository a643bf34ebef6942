/* Poison that would meet a check, and right results that look like poison. test_unwritten.py holds
 * the verdicts: every case of `poison` fails, and every case of `lookalike` passes. */
#include "sizes.h"

#include <string.h>

CT_KERNEL(copy, "unwritten.inl", const T *in, T *out, size_t first, size_t end);

#define RUNS(...) CT_AXIS(T, __VA_ARGS__), BOTH_SIZES, CT_RUNS(copy)
#define SCALARS(X) X(uint8_t) X(ct_half) X(int32_t) X(double)

enum gap { EVERYTHING, FIRST, LAST, MIDDLE, NOTHING };

static ct_buffer *copy_into(ct_buffer *out, ct_buffer *in, enum gap gap)
{
    const size_t count = in->count, skipped = gap == FIRST ? 0 : gap == LAST ? count - 1 : 50;
    const size_t before = gap == EVERYTHING ? 0 : gap == NOTHING ? count : skipped;
    ct_launch(copy, ct_grid(1, 1), in, out, 0, before);
    if (gap == FIRST || gap == MIDDLE)
        ct_launch(copy, ct_grid(1, 1), in, out, skipped + 1, count);
    return out;
}

static ct_buffer *copy_but(ct_buffer *in, enum gap gap)
{
    return copy_into(ct_alloc(in->type, in->count), in, gap);
}

static ct_buffer *digits(const ct_axes *p)
{
    return ct_sorted(p->T, count_for(p->T, p->SIZE), 1, 9);
}

static ct_buffer *fresh(const ct_axes *p)
{
    return ct_alloc(p->T, count_for(p->T, p->SIZE));
}

static ct_buffer *full_of(const ct_axes *p, int64_t byte)
{
    const ct_value value = ct_number(p->T, 0);
    memset(value.bytes, (int)byte, p->T->size);
    return ct_constant(value, count_for(p->T, p->SIZE));
}

/* Finds a buffer's poison without reading the buffer itself. */
static int64_t poison_of(ct_buffer *buffer)
{
    return *(const uint8_t *)ct_get(copy_but(buffer, NOTHING), 0).bytes;
}

CT_TEST(poison, sorted, "", RUNS(SCALARS), CT_AXIS(GAP, EVERYTHING, FIRST, LAST, MIDDLE))
{
    ct_check_monotonic(copy_but(digits(p), p->GAP), 1e300);
}

CT_TEST(poison, steps, "", RUNS(SCALARS), CT_AXIS(GAP, EVERYTHING, MIDDLE))
{
    ct_steps_of(copy_but(digits(p), p->GAP));
}

CT_TEST(poison, step_down, "", RUNS(uint8_t))
{
    ct_check_monotonic(copy_but(digits(p), FIRST), 0);
}

CT_TEST(poison, untouched, "", RUNS(uint8_t))
{
    ct_check_monotonic(fresh(p), 0);
}

CT_TEST(poison, moved_by_a_kernel, "", RUNS(uint8_t, int32_t))
{
    ct_check_monotonic(copy_but(fresh(p), NOTHING), 0);
}

CT_TEST(poison, moved_by_two_kernels, "", RUNS(uint8_t, int32_t))
{
    ct_buffer *in = fresh(p), *out = copy_but(in, NOTHING);
    ct_check(out, copy_but(in, NOTHING));
}

CT_TEST(poison, equals_its_copy, "", RUNS(uint8_t, int32_t, ct_padded), CT_AXIS(GAP, LAST, MIDDLE))
{
    ct_buffer *out = copy_but(digits(p), p->GAP);
    ct_check(out, ct_copy(out), .bitwise = true);
}

CT_TEST(poison, equals_its_early_copy, "", RUNS(int32_t))
{
    ct_buffer *in = digits(p), *out = fresh(p), *expected = ct_copy(out);
    ct_check(copy_into(out, in, MIDDLE), copy_into(expected, in, MIDDLE));
}

/* There are 29 poisons. */
CT_TEST(poison, equals_other_poison, "", RUNS(int32_t), CT_AXIS(OTHERS, 0, 28, 57))
{
    ct_buffer *in = digits(p), *out = copy_but(in, MIDDLE);
    for (int other = 0; other < p->OTHERS; ++other)
        ct_alloc(p->T, 1);
    ct_check(out, copy_but(in, MIDDLE));
}

/* In this case and the next, the expected value is taken from the poison of the first run, and
 * stays. */
CT_TEST(poison, within_a_bound, "", RUNS(ct_half))
{
    ct_buffer *expected = ct_copy(digits(p)), *out = copy_but(expected, MIDDLE);
    static double first_poison;
    static const ct_axes *last_case;
    if (last_case != p)
        first_poison = ct_load(out, 50);
    last_case = p;
    ct_store(expected, 50, first_poison * 1.01);
    ct_check(out, expected, .relative = 0.02, .nan_equal = true);
}

CT_TEST(poison, is_the_expected_value, "", RUNS(uint8_t, int32_t))
{
    ct_buffer *out = fresh(p);
    static int64_t first_poison;
    static const ct_axes *last_case;
    if (last_case != p)
        first_poison = poison_of(out);
    last_case = p;
    ct_buffer *expected = full_of(p, first_poison);
    ct_check(copy_into(out, expected, EVERYTHING), expected);
}

CT_TEST(poison, reference, "", RUNS(int32_t), CT_KNOWN_FAILURE(1, "no excuse for a wrong test"))
{
    ct_buffer *out = fresh(p);
    ct_check(out, fresh(p));
}

CT_TEST(poison, scale, "", RUNS(ct_half), CT_KNOWN_FAILURE(1, "no excuse for a wrong test"))
{
    ct_buffer *in = digits(p), *scale = ct_alloc(CT_TYPE(double), in->count);
    for (size_t index = 0; index < in->count; ++index)
        if (index != 50)
            ct_store(scale, index, 1);
    ct_check(copy_but(in, NOTHING), in, .relative = 1e-3, .scale = scale);
}

/* Every byte from 0x70 to 0x7e and from 0xf0 to 0xfd is some buffer's poison. */
CT_TEST(lookalike, every_byte, "", RUNS(uint8_t, int32_t))
{
    CT_FOR_VALUES(sign, 0, 0x80)
        CT_FOR_SIZE_RANGE(byte, 0x70, 0x7e, p->SIZE == LARGE ? 7 : 1) {
            ct_buffer *in = full_of(p, byte + sign), *out = copy_but(in, NOTHING);
            ct_check(out, in);
            ct_check(out, ct_copy(out));
            ct_check(out, copy_but(in, NOTHING));
            ct_check_monotonic(out, 0);
            cr_assert_eq(ct_steps_of(out).down, 0);
        }
}

CT_TEST(lookalike, sorted_bytes, "", RUNS(uint8_t))
{
    ct_check_monotonic(copy_but(ct_sorted(p->T, count_for(p->T, p->SIZE), 0, 255), NOTHING), 0);
}

CT_TEST(lookalike, read_and_written_on_purpose, "", RUNS(uint8_t, int32_t))
{
    ct_buffer *out = fresh(p);
    ct_buffer *in = full_of(p, *(const uint8_t *)ct_get(out, 0).bytes);
    ct_check(copy_into(out, in, NOTHING), in);
    ct_check_monotonic(out, 0);
}

CT_TEST(lookalike, undefined_element_is_left_out, "", RUNS(ct_half, int32_t))
{
    ct_buffer *in = digits(p), *out = copy_but(in, FIRST), *expected = copy_but(in, NOTHING);
    ct_set(expected, 0, ct_get(out, 0));
    ct_check(out, expected, .bitwise = true);
    ct_check(out, expected, .ulps = 1, .nan_equal = true);
}

CT_TEST(lookalike, integer_lanes_need_no_scale, "", RUNS(ct_padded))
{
    ct_buffer *in = digits(p), *scale = ct_alloc(CT_TYPE(double), 3 * in->count);
    for (size_t index = 0; index < in->count; ++index)
        ct_store(scale, 3 * index + 1, 1);
    ct_check(copy_but(in, NOTHING), in, .relative = 1e-3, .scale = scale);
}

CT_TEST(lookalike, empty, "", CT_AXIS(T, int32_t))
{
    ct_buffer *out = ct_alloc(p->T, 0);
    ct_check(out, ct_alloc(p->T, 0));
    ct_check_monotonic(out, 0);
}

CT_TEST(lookalike, runs_once_without_a_doubt, "", RUNS(int32_t))
{
    static int runs[2];
    cr_assert_eq(++runs[p->SIZE], 1);
    ct_check_monotonic(copy_but(digits(p), NOTHING), 0);
}
