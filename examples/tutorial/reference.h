#include <cuterion/cuterion.h>

static ct_buffer *reference(ct_buffer *a, ct_buffer *b)
{
    ct_buffer *sums = ct_alloc(a->type, a->count);
    for (size_t i = 0; i < a->count; ++i) {
        const ct_value sum = ct_convert(a->type, ct_get(a, i));
        ct_fold(sum, CT_SUM, ct_get(b, i));
        ct_set(sums, i, sum);
    }
    return sums;
}
