/* Counting, transforming and discarding iterators around a small buffer. They give a GPU more than
 * 2^32 items, and no memory holds them. */
#include <cuterion/cuterion.h>

CT_FUNCTION(sum, "iterators.cu", void *scratch, CT_HOST size_t *scratch_bytes,
            const uint8_t *pattern, int64_t length, int64_t count, int64_t *total);
CT_FUNCTION(count_odd, "iterators.cu", void *scratch, CT_HOST size_t *scratch_bytes,
            const uint8_t *pattern, int64_t length, int64_t count, int64_t *odd);

CT_TEST(iterators, repeat_a_pattern, "[example][library]", CT_RUNS(sum, count_odd))
{
    /* No power of two is a multiple of this length, so an index that wraps reads another item. */
    const int64_t length = 1001, most = ct_on_gpu() && !ct_sanitized() ? 5000000000 : 20000;
    CT_FOR_VALUES(count, 0, 1, 1002, most) {
        ct_buffer *pattern = ct_random(CT_TYPE(uint8_t), length);
        int64_t total = 0, odd = 0;
        for (int64_t i = 0; i < length; ++i) {
            const int64_t item = (int64_t)ct_load(pattern, i);
            const int64_t repeats = count / length + (i < count % length);
            total += repeats * item;
            odd += repeats * (item % 2);
        }

        const ct_config how = ct_via(CT_ROUTE_DEFAULT_STREAM);
        ct_buffer *out = ct_alloc(CT_TYPE(int64_t), 1);
        ct_launch(sum, how, CT_SCRATCH(1), pattern, length, count, out);
        ct_check(out, ct_from(out->type, 1, &total));
        ct_launch(count_odd, how, CT_SCRATCH(1), pattern, length, count, out);
        ct_check(out, ct_from(out->type, 1, &odd));
    }
}
