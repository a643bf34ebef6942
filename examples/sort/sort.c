/* CUB's radix sort of pairs. Each value is its key's place in the input, so ties show stability. */
#include <cuterion/cuterion.h>

CT_FUNCTION(sort_pairs, "sort.cu", void *scratch, CT_HOST size_t *scratch_bytes, const KEY *keys,
            const int *values, KEY *sorted_keys, int *sorted_values, int count, int begin_bit,
            int end_bit, bool descending);

static void check_sort(ct_buffer *keys, int begin_bit, int end_bit, bool descending)
{
    const size_t count = keys->count;
    ct_buffer *values = ct_counting(CT_TYPE(int), count, INT32_MAX);
    ct_buffer *sorted_keys = ct_alloc(keys->type, count);
    ct_buffer *sorted_values = ct_alloc(values->type, count);
    ct_launch(sort_pairs, ct_via(CT_ROUTE_OTHER_STREAM), CT_SCRATCH(1), keys, values, sorted_keys,
              sorted_values, count, begin_bit, end_bit, descending);

    ct_buffer *order = ct_sort_order(ct_key_bits(keys, begin_bit, end_bit), descending);
    ct_check(sorted_keys, ct_gather(keys, order), .bitwise = true);
    ct_check(sorted_values, ct_gather(values, order));
}

CT_TEST(sort, is_stable, "[example][library]", CT_RUNS(sort_pairs), CT_AXIS(KEY, int16_t, float))
{
    const int bits = 8 * (int)p->KEY->size;
    CT_FOR_VALUES(descending, false, true)
        CT_FOR_SIZES(count, 0, 1, 1000, CT_DRAWS(1, 5000, ct_on_gpu() ? 1000000 : 20000)) {
            CT_SECTION(all_bits)
                check_sort(ct_random(p->KEY, count), 0, bits, descending);
            CT_SECTION(some_bits)
                check_sort(ct_random(p->KEY, count), 3, bits - 2, descending);
            CT_SECTION(zeros_and_nan)
                check_sort(ct_edges(p->KEY, count, true), 0, bits, descending);
        }
}
