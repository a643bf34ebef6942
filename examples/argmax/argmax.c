/* An existing C++ template, behind a host function that takes scratch space and a stream. On the
 * host backend these cases are skipped. */
#include <cuterion/cuterion.h>

CT_FUNCTION(argmax, "argmax.cu", void *scratch, CT_HOST size_t *scratch_bytes, const T *values,
            int count, int *index);

static ct_buffer *reference(ct_buffer *values)
{
    int best = -1;
    for (size_t i = 0; i < values->count; ++i)
        if (best < 0 || ct_compare(ct_get(values, i), ct_get(values, best)) > 0)
            best = (int)i;
    return ct_from(CT_TYPE(int), 1, &best);
}

/* int8_t has many ties. The graph route fails if any work misses the stream. */
CT_TEST(argmax, finds_the_first_maximum, "[example][library]", CT_RUNS(argmax),
        CT_AXIS(T, int8_t, uint32_t, ct_half, double), CT_AXIS(ROUTE, CT_ROUTES))
{
    CT_FOR_SIZES(count, 0, 1, 255, 256, 257, 100000) {
        ct_buffer *values = ct_random(p->T, count);
        ct_buffer *index = ct_alloc(CT_TYPE(int), 1);
        ct_launch(argmax, ct_via(p->ROUTE), CT_SCRATCH(4), values, count, index);
        ct_check(index, reference(values));
    }
}

/* A random maximum is seldom in a thread's last step. */
CT_TEST(argmax, reads_to_the_end, "[example][library]", CT_RUNS(argmax), CT_AXIS(T, uint32_t))
{
    ct_buffer *values = ct_counting(p->T, 40000, UINT32_MAX);
    ct_buffer *index = ct_alloc(CT_TYPE(int), 1);
    ct_launch(argmax, ct_via(CT_ROUTE_DEFAULT_STREAM), CT_SCRATCH(4), values, values->count, index);
    ct_check(index, reference(values));
}
