/* What every block-scan test does: reference, subject, compare. USE_CUB picks the subject. */
#ifndef BLOCK_SCAN_CHECK_SCAN_H
#define BLOCK_SCAN_CHECK_SCAN_H

#include "../scan/reference.h"
#include "../scan/special_values.h"
#include "forms.h"

#include <cuterion/cuterion.h>

#if USE_CUB
#define SUBJECT "subject_cub.cu"
#else
#define SUBJECT "subject_c.inl"
#endif

CT_KERNEL(scan, SUBJECT, const T *in, T *out, int tiles, T initial, int reader, T *aggregate);

/* The overload and the operator under test. */
#define CALLS(form, op) CT_RUNS(scan), CT_AXIS(FORM, form), CT_AXIS(OP, op)

static inline int threads(const ct_axes *p)
{
    return p->X * p->YZ * p->YZ;
}

static inline int tile_size(const ct_axes *p)
{
    return threads(p) * p->ITEMS;
}

static inline ct_config one_block(const ct_axes *p)
{
    return (ct_config){.grid = {1}, .block = {p->X, p->YZ, p->YZ}};
}

/* Scans `in` from `start`, and has the thread `reader` store the aggregate. */
static inline void check_scan_from(const ct_axes *p, ct_buffer *in, ct_value start, int64_t reader)
{
    const bool skips_start = STARTS_AT_FIRST_ITEM(p->FORM, p->MODE, p->OP);
    ct_buffer *expected =
        scan_reference(in, p->T, (scan_rule){p->MODE, p->OP, start, .skips_start = skips_start});

    ct_buffer *out = ct_alloc(p->T, in->count);
    ct_buffer *aggregate = HAS_AGGREGATE(p->FORM) ? ct_alloc(p->T, 1) : NULL;
    const int tiles = (int)in->count / tile_size(p);
    ct_launch(scan, one_block(p), in, out, tiles, start, (int)reader, aggregate);

    if (FIRST_IS_UNDEFINED(p->FORM, p->MODE, p->OP))
        ct_set(out, 0, ct_get(expected, 0));
    ct_check(out, expected, .bitwise = true);
    if (aggregate)
        ct_check(aggregate, scan_aggregate(in, p->OP), .bitwise = true);
}

static inline void check_scan(const ct_axes *p, ct_buffer *in)
{
    check_scan_from(p, in, scan_identity(p->T, p->OP), threads(p) - 1);
}

/* The first stretch ends in the first thread, in the second warp, or not at all. */
static inline void check_special_values(const ct_axes *p, ct_value start)
{
    CT_FOR_VALUES(turn, 1, 33 * p->ITEMS + 1, tile_size(p))
        CT_FOR_VALUES(sign, 1, -1)
            check_scan_from(p, scan_special_values(p->T, p->OP, tile_size(p), turn, (int)sign),
                            start, threads(p) - 1);
}

#endif
