/* C as people write it. Each test holds what the stamp concluded to what the compiler says. */

#include <cuterion/cuterion.h>

#include <limits.h>

typedef float real;
typedef real single;
typedef struct {
    char tag;
    double weight;
} unlisted;

enum { SMALL = 32, LARGE = sizeof(unlisted) * 16, LETTER = 'x', ROWS = 3 };

#if 0
enum { SMALL = 1 };
#endif

CT_STRUCT(grid, real cells[ROWS]; _Alignas(double) char unsigned flag; long long total;);

#define SIZES(X) X(1) X(2)
#define WIDE(X) X(int64_t) X(double)

CT_KERNEL(entry, "value.inl", int64_t out[]);
CT_KERNEL(count, "count.inl", T *sum);
CT_FUNCTION(report, "host_pointer.inl", CT_HOST const T *in, CT_HOST T *out);

static int64_t value_in_kernel(void)
{
    ct_buffer *out = ct_alloc(CT_TYPE(long int), 1);
    ct_launch(entry, (ct_config){.grid = {1, 1}, .block = {1, 1}}, out);
    return *(const int64_t *)ct_read(out);
}

CT_TEST(ordinary, constants, "[stamp]", CT_RUNS(entry),
        CT_AXIS((V, AT), (~0U >> 1, 0), ('a', 1), (INT64_MIN, 2), ((uint8_t)300, 3), (LARGE, 4),
                (SMALL, 5), (-1 < 0U, 6), (offsetof(grid, total), 7), (LETTER, 8), (true, 9)))
{
    const int64_t expected[] = {INT_MAX, 97, INT64_MIN, 44, 256, 32, 0, 24, 120, 1};
    cr_assert(p->V == expected[p->AT] && value_in_kernel() == p->V);
}

Test(ordinary, a_local_enum_changes_no_axis)
{
    enum { LARGE = 8 };
    cr_assert_eq(LARGE, 8);
}

CT_TEST(ordinary, type_names, "[stamp]",
        CT_AXIS((T, SAME), (single, float), (long unsigned int, uint64_t), (signed, int32_t),
                (short int signed, int16_t), (uint_least8_t, unsigned char), (long long, int64_t)))
{
    cr_assert(p->T == p->SAME);
}

CT_TEST(ordinary, descriptors, "[stamp]")
{
    cr_assert(CT_TYPE(size_t) == CT_TYPE(uint64_t) && CT_TYPE(single) == CT_TYPE(float));
    cr_assert(CT_TYPE(unsigned long long) == CT_TYPE(uint64_t) && CT_TYPE(_Bool) == CT_TYPE(bool));
    cr_assert(CT_TYPE(char) != CT_TYPE(signed char));
    cr_assert(CT_TYPE(grid)->lane_count == 5 && CT_TYPE(grid)->lanes[3].offset == 16);
}

CT_TEST(ordinary, atomics, "[stamp]", CT_RUNS(count), CT_AXIS(T, unsigned, unsigned long long))
{
    ct_buffer *sum = ct_in_out(ct_constant(ct_number(p->T, 0), 1));
    ct_launch(count, ct_grid(1, 32), sum);
    cr_assert(ct_load(sum, 0) == 32);
}

CT_TEST(ordinary, both_longs, "[stamp]", CT_AXIS(T, WIDE, long long, int), CT_WHERE(sizeof(T) == 8))
{
    cr_assert_eq(p->T->size, 8);
}

CT_TEST(ordinary, lists_first, "[stamp]", CT_AXIS(N, 0, SIZES, 7))
{
    cr_assert(p->N <= 2 || p->N == 7);
}

CT_TEST(ordinary, conditions, "[stamp]", CT_AXIS(N, -1, 0, 1, 256), CT_AXIS(T, int, float, char),
        CT_WHERE(N - 1U > 9 && T != real), CT_WHERE((uint8_t)N == 0 && sizeof(T[2]) == 8))
{
    cr_assert((p->N == 0 || p->N == 256) && p->T == CT_TYPE(int));
}

CT_TEST(ordinary, host_pointer, "[stamp]", CT_RUNS(report), CT_AXIS(T, int32_t))
{
    const int32_t in = 6;
    int32_t out = 0;
    ct_launch(report, ct_via(CT_ROUTE_DEFAULT_STREAM), &in, &out);
    cr_assert_eq(out, 7);
}

CT_TEST(ordinary, loop_names, "[stamp]")
{
    int64_t sum = 0;
    CT_FOR_VALUES(next, 1, 2)
        CT_FOR_VALUES(values, 10, 20)
            sum += next * values;
    cr_assert_eq(sum, 90);
}

/* Pasted without a mark between them, these two tests' names would be the same. */
CT_TEST(ordinary, a_b, "[stamp]", CT_AXIS(N, 1))
{
    cr_assert_eq(p->N, 1);
}

CT_TEST(ordinary_a, b, "[stamp]", CT_AXIS(N, 2))
{
    cr_assert_eq(p->N, 2);
}

CT_KERNEL(keys, "two_kernels.inl", K *out);
CT_KERNEL(pairs, "two_kernels.inl", K *out, W *more);

CT_TEST(ordinary, keys, "[stamp]", CT_RUNS(keys), CT_AXIS(K, int16_t, int32_t))
{
    ct_buffer *out = ct_alloc(p->K, 1);
    ct_launch(keys, ct_grid(1, 1), out);
    cr_assert(ct_load(out, 0) == p->K->size);
}

CT_TEST(ordinary, pairs, "[stamp]", CT_RUNS(pairs), CT_AXIS(K, int32_t), CT_AXIS(W, float, double),
        CT_AXIS(STEP, 2, 3))
{
    ct_buffer *out = ct_alloc(p->K, 1), *more = ct_alloc(p->W, 1);
    ct_launch(pairs, ct_grid(1, 1), out, more);
    cr_assert(ct_load(out, 0) == 4 && ct_load(more, 0) == p->W->size * p->STEP);
}

CT_KERNEL(headers, "headers.inl", int32_t *out);

CT_TEST(ordinary, headers, "[stamp]", CT_RUNS(headers), CT_AXIS(BLOCK, 32, 256, 16))
{
    const int32_t is_small = p->BLOCK <= 32;
    const int32_t expected[] = {is_small, is_small ? 1 : 4, 64, 14, 9};
    ct_buffer *out = ct_alloc(CT_TYPE(int32_t), 5);
    ct_launch(headers, ct_grid(1, 1), out);
    ct_check(out, ct_from(CT_TYPE(int32_t), 5, expected));
}
