/* Layer normalisation, on the inputs that break it and against a file that NumPy made. */
#include <cuterion/cuterion.h>

CT_KERNEL(layernorm, "layernorm.inl", const T *in, T *out, int columns);

static ct_buffer *reference(ct_buffer *in)
{
    const size_t columns = in->shape[1];
    ct_buffer *out = ct_alloc(CT_TYPE(double), in->count);
    for (size_t row = 0; row < in->count; row += columns) {
        double mean = 0, variance = 0;
        for (size_t i = row; i < row + columns; ++i)
            mean += ct_load(in, i);
        mean /= (double)columns;
        for (size_t i = row; i < row + columns; ++i)
            variance += pow(ct_load(in, i) - mean, 2) / (double)columns;
        for (size_t i = row; i < row + columns; ++i)
            ct_store(out, i, (ct_load(in, i) - mean) / sqrt(variance + 1e-5));
    }
    return out;
}

static void check_layernorm(ct_buffer *in, ct_buffer *expected, double absolute)
{
    ct_buffer *out = ct_shape(ct_alloc(in->type, in->count), in->shape[0], in->shape[1]);
    ct_launch(layernorm, ct_grid(in->shape[0], 32), in, out, in->shape[1]);
    /* One rounding to T, after a float's errors in the mean and in the scale. */
    ct_check(out, expected, .ulps = 1, .relative = 1e-5, .absolute = absolute);
}

CT_TEST(layernorm, normalises, "[example]", CT_RUNS(layernorm), CT_AXIS(T, ct_bfloat16, float))
{
    if (p->T == CT_TYPE(ct_bfloat16)) {
        CT_SECTION(golden) {
            ct_buffer *in = ct_from_npy(p->T, "in.npy");
            check_layernorm(in, ct_from_npy(CT_TYPE(float), "out.npy"), 1e-5);
        }
    }
    CT_SECTION(patterns)
        CT_FOR_SIZES(columns, 1, 2, CT_AROUND(32), 1000)
            CT_FOR_PATTERNS(pattern, CT_PATTERN_SUBNORMAL) {
                /* The kernel squares its inputs in a float, and does not promise more. */
                if (pattern == CT_PATTERN_HUGE)
                    continue;
                ct_buffer *in = ct_patterned(p->T, 3, columns, pattern);
                check_layernorm(in, reference(in), pattern == CT_PATTERN_SUBNORMAL ? 1e-39 : 1e-5);
            }
}
