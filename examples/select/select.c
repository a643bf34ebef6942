/* Results whose length the kernel decides, and whose order it may. */
#include <cuterion/cuterion.h>

CT_FUNCTION(select_under, "select.cu", void *scratch, CT_HOST size_t *scratch_bytes, const T *in,
            T limit, int count, T *out, int *selected);
CT_KERNEL(partition, "select.cu", const T *in, T limit, int count, T *out, int *taken);

static ct_buffer *kept(ct_buffer *in, ct_value limit, bool is_under)
{
    ct_buffer *items = ct_alloc(in->type, in->count);
    size_t count = 0;
    for (size_t i = 0; i < in->count; ++i)
        if ((ct_compare(ct_get(in, i), limit) < 0) == is_under)
            ct_set(items, count++, ct_get(in, i));
    return ct_slice(items, 0, count);
}

CT_TEST(select, splits_at_a_limit, "[example][library]", CT_RUNS(select_under, partition),
        CT_AXIS(T, int64_t, ct_key_value), CT_NONDETERMINISTIC)
{
    CT_FOR_SIZES(count, 1, 33, CT_DRAWS(2, 1, ct_on_gpu() ? 1000000 : 10000)) {
        ct_buffer *in = ct_random(p->T, count), *out = ct_alloc(p->T, count);
        const ct_value limit = ct_get(in, count / 2);
        ct_buffer *under = kept(in, limit, true);
        CT_SECTION(in_order) {
            ct_buffer *selected = ct_alloc(CT_TYPE(int), 1);
            ct_launch(select_under, ct_via(CT_ROUTE_GRAPH), CT_SCRATCH(1), in, limit, count, out,
                      selected);
            ct_check_value(ct_get(selected, 0), ct_number(CT_TYPE(int), under->count));
            ct_check(ct_slice(out, 0, under->count), under);
            ct_check_untouched(ct_slice(out, under->count, count));
        }
        CT_SECTION(in_any_order) {
            ct_buffer *taken = ct_in_out(ct_constant(ct_number(CT_TYPE(int), 0), 2));
            ct_launch(partition, ct_grid((count + 127) / 128, 128), in, limit, count, out, taken);
            ct_check(ct_slice(out, 0, under->count), under, .any_order = true);
            ct_check(ct_slice(out, under->count, count), kept(in, limit, false), .any_order = true);
        }
    }
}
