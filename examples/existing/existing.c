#include <cuterion/cuterion.h>

CT_KERNEL(row_maxima, CT_EXISTING("kernels.cu", ops::row_maxima<T, BLOCK>), const T *in, T *out,
          int C);

static ct_buffer *reference(ct_buffer *in, size_t columns)
{
    ct_buffer *out = ct_alloc(in->type, in->count / columns);
    for (size_t i = 0; i < in->count; ++i)
        if (i % columns == 0 || ct_load(in, i) > ct_load(out, i / columns))
            ct_set(out, i / columns, ct_get(in, i));
    return out;
}

CT_TEST(maxima, of_rows, "[example]", CT_RUNS(row_maxima), CT_AXIS(T, int16_t, float),
        CT_AXIS(BLOCK, 32, 256))
{
    CT_FOR_SIZES(columns, 1, 33, 1000) {
        ct_buffer *in = ct_random(p->T, 5 * columns), *out = ct_alloc(p->T, 5);
        ct_launch(row_maxima, ct_grid(5, p->BLOCK), in, out, columns);
        ct_check(out, reference(in, columns));
    }
}

CT_FUNCTION(maxima, CT_EXISTING("kernels.cu", ops::maxima), const T *in, T *out, int B, int T,
            int C);

CT_TEST(maxima, by_its_launcher, "[example]", CT_RUNS(maxima), CT_AXIS(T, double))
{
    const ct_config plainly = ct_via(CT_ROUTE_DEFAULT_STREAM);
    ct_buffer *in = ct_random(p->T, 600), *out = ct_alloc(p->T, 6);
    ct_launch(maxima, plainly, in, out, 2, 3, 100);
    ct_check(out, reference(in, 100));
    ct_launch_fails("cudaErrorUnknown", maxima, plainly, in, out, 2, 3, 0);
}
