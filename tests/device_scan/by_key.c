/* Scans that start again wherever the key changes. */

// %PARAM% USE_CUB impl cub=1

#include "../scan/reference.h"
#include "../scan/special_values.h"
#include "forms.h"

#include <cuterion/cuterion.h>

CT_FUNCTION(scan_by_key, "subject_cub_by_key.cu", void *scratch, CT_HOST size_t *scratch_bytes,
            const KEY *keys, const T *in, T *out, size_t count, T initial);

static void check_segments_of(const ct_axes *p, ct_buffer *keys, ct_buffer *in)
{
    const size_t count = in->count;
    const ct_value start = p->START == START_VALUE ? ct_get(ct_exact_summands(p->T, 1), 0)
                                                   : scan_identity(p->T, p->OP);
    const scan_rule rule = {p->MODE, p->OP, start, BEGINS_AT_FIRST_ITEM(p->START, p->MODE), keys};
    ct_buffer *expected = scan_reference(in, p->T, rule);

    ct_buffer *out = p->IN_PLACE ? ct_copy(in) : ct_alloc(p->T, count);
    ct_launch(scan_by_key, ct_via(p->ROUTE), CT_SCRATCH(1), keys, p->IN_PLACE ? out : in, out,
              count, start);
    ct_check(out, expected, .bitwise = true);
}

static void check_segments(const ct_axes *p, int64_t count, int64_t longest)
{
    ct_buffer *keys = ct_segment_keys(p->KEY, count, 1, longest);
    check_segments_of(p, keys,
                      p->OP == OP_SUM ? ct_exact_summands(p->T, count) : ct_random(p->T, count));
}

static void check_special_segments(const ct_axes *p, int64_t longest)
{
    enum { COUNT = 15000 };
    ct_buffer *keys = ct_segment_keys(p->KEY, COUNT, 1, longest);
    check_segments_of(p, keys, scan_special_values(p->T, p->OP, COUNT, COUNT / 3, 1));
}

CT_TEST(device_scan, by_key, "[scan][device]", CT_RUNS(scan_by_key),
        CT_AXIS(T, uint8_t, int32_t, int64_t, float, ct_key_value), CT_AXIS(KEY, uint8_t, int64_t),
        CT_AXIS(MODE, MODES), CT_AXIS(OP, OPERATORS), CT_AXIS(START, START_NONE, START_VALUE),
        CT_AXIS(IN_PLACE, 0, 1), CT_AXIS(ROUTE, CT_ROUTES),
        CT_WHERE(MODE == MODE_INCLUSIVE ? START == START_NONE
                                        : START == START_VALUE || OP == OP_SUM),
        CT_PAIRWISE)
{
    /* Segments within a thread's items, across warps, and across many tiles. */
    CT_FOR_VALUES(longest, 3, 200, 100000) {
        CT_FOR_SIZES(n, 0, 1, 2, 31, 32, 33,
                     CT_DRAWS(2, 0, ct_on_gpu() && !ct_sanitized() ? 500000 : 20000))
            check_segments(p, n, longest);
        if (p->T == CT_TYPE(float) && p->OP != OP_ALTERNATE)
            check_special_segments(p, longest);
    }
}
