/* The host's types and Philox against the toolkit's, on a GPU. */
#include "elements/lane.h"
#include "elements/philox.h"
#include "near_ties.h"

#include <cuterion/cuterion.h>

#define TAGS "[data][toolkit]"
#define NARROW(X) X(ct_fp8_e4m3) X(ct_fp8_e5m2) X(ct_half) X(ct_bfloat16)

CT_KERNEL(measure, "layouts.cu", uint64_t *out);
CT_KERNEL(conjugate, "complex.cu", const T *in, T *out);
CT_KERNEL(widen, "narrow.cu", const T *in, float *out);
CT_KERNEL(round_to, "narrow.cu", const double *in, T *from_double, T *from_float);
CT_KERNEL(add, "hadd.cu", const T *a, const T *b, T *by_toolkit, T *by_cuterion);
CT_KERNEL(draw, "curand.cu", uint64_t seed, uint64_t subsequence, uint64_t block, uint32_t *out);

/* A NaN's payload is not specified, so this is bitwise for everything else. */
static void check_same(ct_buffer *actual, ct_buffer *expected)
{
    ct_check(actual, expected, .nan_equal = true);
    for (size_t index = 0; index < actual->count; ++index)
        if (isnan(ct_load(expected, index)))
            ct_set(expected, index, ct_get(actual, index));
    ct_check(actual, expected, .bitwise = true);
}

static ct_config one_thread_each(const ct_buffer *buffer)
{
    return ct_grid(buffer->count / 256, 256);
}

CT_TEST(toolkit, has_our_layouts, TAGS, CT_AXIS(T, CT_ALL), CT_RUNS(measure))
{
    ct_buffer *out = ct_alloc(CT_TYPE(uint64_t), 2);
    ct_launch(measure, ct_grid(1, 1), out);
    ct_check(out, ct_from(out->type, 2, (uint64_t[]){p->T->size, p->T->alignment}));
}

CT_TEST(toolkit, puts_the_real_part_first, TAGS, CT_AXIS(T, CT_COMPLEX), CT_RUNS(conjugate))
{
    ct_buffer *out = ct_alloc(p->T, 1);
    ct_launch(conjugate, ct_grid(1, 1), ct_constant(ct_number(p->T, 3), 1), out);
    ct_check(out, ct_from(CT_TYPE(double), 2, (double[]){3, -3}));
}

CT_TEST(toolkit, widens_every_pattern_as_we_do, TAGS, CT_AXIS(T, NARROW), CT_RUNS(widen))
{
    const size_t count = (size_t)1 << 8 * p->T->size;
    const ct_type *bits = p->T->size == 1 ? CT_TYPE(uint8_t) : CT_TYPE(uint16_t);
    ct_buffer *in = ct_from(p->T, count, ct_read(ct_counting(bits, count, count)));
    ct_buffer *out = ct_alloc(CT_TYPE(float), count), *expected = ct_alloc(out->type, count);
    for (size_t index = 0; index < count; ++index)
        ct_set(expected, index, ct_get(in, index));
    ct_launch(widen, one_thread_each(in), in, out);
    check_same(out, expected);
}

CT_TEST(toolkit, rounds_near_every_tie_as_we_do, TAGS, CT_AXIS(T, NARROW), CT_RUNS(round_to))
{
    const size_t count = (size_t)NEAR_TIES << 8 * p->T->size;
    const ct_narrow_format_ format = ct_scalar_narrow_format(p->T->lanes->scalar);
    ct_buffer *in = ct_alloc(CT_TYPE(double), count);
    ct_buffer *of_double = ct_alloc(p->T, count), *of_float = ct_alloc(p->T, count);
    for (size_t index = 0; index < count; ++index) {
        const double number = near_tie(format, index / NEAR_TIES, (int)(index % NEAR_TIES));
        ct_store(in, index, number);
        ct_store(of_double, index, number);
        ct_store(of_float, index, (float)number);
    }
    ct_buffer *from_double = ct_alloc(p->T, count), *from_float = ct_alloc(p->T, count);
    ct_launch(round_to, one_thread_each(in), in, from_double, from_float);
    check_same(from_double, of_double);
    check_same(from_float, of_float);
}

/* Random bits mostly differ too much in size to round, so half the samples are of one size. */
CT_TEST(toolkit, adds_as_we_do, TAGS, CT_AXIS(T, ct_half, ct_bfloat16), CT_RUNS(add))
{
    enum { COUNT = 1 << 18, BITS = 0, NEAR, EDGES };
    CT_FOR_VALUES(kind, BITS, NEAR, EDGES) {
        ct_buffer *terms[2];
        for (int side = 0; side < 2; ++side)
            terms[side] = kind == BITS   ? ct_random(p->T, COUNT)
                          : kind == NEAR ? ct_random_between(p->T, COUNT, -100, 100)
                                         : ct_edges(p->T, COUNT, true);
        ct_buffer *by_toolkit = ct_alloc(p->T, COUNT), *by_cuterion = ct_alloc(p->T, COUNT);
        ct_launch(add, one_thread_each(terms[0]), terms[0], terms[1], by_toolkit, by_cuterion);

        ct_buffer *on_host = ct_copy(terms[0]);
        char *sums = ct_write(on_host);
        for (size_t index = 0; index < COUNT; ++index)
            ct_fold((ct_value){p->T, sums + index * p->T->size}, CT_SUM, ct_get(terms[1], index));
        check_same(by_toolkit, on_host);
        check_same(by_cuterion, on_host);
    }
}

CT_TEST(toolkit, draws_what_our_philox_does, TAGS, CT_RUNS(draw))
{
    CT_FOR_SEEDS(seed, 20) {
        const uint64_t *drawn = ct_read(ct_random(CT_TYPE(uint64_t), 3));
        /* The first start crosses the carry between the counter's words. */
        const uint64_t key = drawn[0], subsequence = drawn[1];
        const uint64_t start = seed ? drawn[2] / 8 : UINT32_MAX - 4;
        ct_uint128 blocks[16];
        for (unsigned block = 0; block < 16; ++block)
            blocks[block] = ct_philox(key, subsequence, start + block);
        ct_buffer *out = ct_alloc(CT_TYPE(uint32_t), 64);
        ct_launch(draw, ct_grid(1, 1), key, subsequence, start, out);
        ct_check(out, ct_from(out->type, 64, blocks));
    }
}
