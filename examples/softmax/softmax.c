/* A floating-point kernel, held to a bound that follows from its arithmetic. */
#include <cuterion/cuterion.h>

#include <math.h>

enum { ROWS = 3, SPREAD = 8 };

CT_KERNEL(softmax, "softmax.inl", const T *in, T *out, int columns);

/* In double, whose own error is 2^29 times smaller than float's. */
static ct_buffer *reference(ct_buffer *in, size_t columns)
{
    ct_buffer *expected = ct_alloc(CT_TYPE(double), in->count);
    for (size_t row = 0; row < in->count; row += columns) {
        double sum = 0;
        for (size_t i = row; i < row + columns; ++i)
            sum += exp(ct_load(in, i));
        for (size_t i = row; i < row + columns; ++i)
            ct_store(expected, i, exp(ct_load(in, i)) / sum);
    }
    return expected;
}

/* Counts roundings of float. That of `x - most` grows by up to SPREAD in the exponential, and
 * expf adds 2 ULP, which is 4. Both sides of the division have these; the lower one also has a
 * thread's additions and the tree's. No term is negative, so all errors stay relative. */
static double relative_bound(const ct_axes *p, double columns)
{
    const double additions = ceil(columns / p->BLOCK) + log2(p->BLOCK);
    const double in_float = ct_sum_error(CT_TYPE(float), 2 * (SPREAD + 4) + additions + 1);
    const double last_rounding = ct_sum_error(p->T, 1);
    return (1 + in_float) * (1 + last_rounding) - 1;
}

CT_TEST(softmax, stays_within_its_bound, "[example][float]", CT_RUNS(softmax),
        CT_AXIS(T, float, ct_half, ct_bfloat16), CT_AXIS(BLOCK, 32, 256))
{
    /* Small shares are subnormal in half, where rounding moves them by up to 2^-25. */
    const double underflow = p->T == CT_TYPE(ct_half) ? 0x1p-25 : 0;

    /* At 200, expf overflows unless the row's maximum is taken off. */
    CT_FOR_VALUES(least, -4, 200) {
        CT_FOR_SIZES(columns, 1, 31, 256, 1000) {
            ct_buffer *in = ct_random_between(p->T, ROWS * columns, least, least + SPREAD);
            ct_buffer *out = ct_alloc(p->T, in->count);

            ct_launch(softmax, ct_grid(ROWS, p->BLOCK), in, out, columns);
            ct_check(out, reference(in, columns), .relative = relative_bound(p, columns),
                     .absolute = underflow);
        }
    }
}
