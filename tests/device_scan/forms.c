/* Operators, starts, addresses, streams and sizes. */

// %PARAM% IMPL impl cub=IMPL_CUB:c=IMPL_C:thrust=IMPL_THRUST

#include "check_scan.h"

#define TAGS "[scan][device]"

#if IMPL == IMPL_THRUST
#define FORM_TYPES(X) X(int32_t) X(float)
#else
#define FORM_TYPES(X) X(uint8_t) X(int32_t) X(int64_t) X(float) X(ct_key_value)
#endif

/* The second scan meets the scratch space as the first left it. */
static void check_twice(const ct_axes *p, int64_t count)
{
    const scan_call call = p->SHIFTED ? (scan_call){p->ROUTE, p->IN_PLACE, 1, 3, 5}
                                      : (scan_call){p->ROUTE, p->IN_PLACE, 0, 0, 0};
    ct_buffer *scratch = scan_scratch(p, count);
    check_scan_of(p, scan_input(p, count), scratch, call);
    check_scan_of(p, scan_input(p, count), scratch, call);
}

CT_TEST(device_scan, forms, TAGS, RUNS_SCAN, ONE_TYPE(FORM_TYPES), CT_AXIS(MODE, MODES),
        CT_AXIS(OP, OPERATORS), CT_AXIS(START, STARTS), CT_AXIS(IN_PLACE, 0, 1),
        CT_AXIS(SHIFTED, 0, 1), CT_AXIS(ROUTE, CT_ROUTES), WHERE_OFFERED, CT_PAIRWISE)
{
    const int64_t tile = tile_size();
    CT_FOR_SIZES(n, BOUNDARIES(tile), CT_DRAWS(3, 0, longest_scan(p)))
        check_twice(p, n);
}

/* With no start, nothing finite may get in front of an infinity. */
CT_TEST(device_scan, special_values, TAGS, RUNS_SCAN, ONE_TYPE(float),
        CT_AXIS(MODE, MODE_INCLUSIVE), CT_AXIS(OP, OP_SUM, OP_MIN), CT_AXIS(START, START_NONE),
        CT_WHERE(OP != OP_SUM || IMPL == IMPL_THRUST))
{
    check_special_values(p);
}

/* CUB aligns its scratch space to 256 bytes, whatever the type. */
CT_TEST(device_scan, every_scratch_offset, TAGS, RUNS_SCAN, ONE_TYPE(int32_t),
        CT_AXIS(MODE, MODE_INCLUSIVE), PLAIN_SUM)
{
    const int64_t count = ct_on_gpu() ? tile_size() + 1 : 33;
    ct_buffer *in = scan_input(p, count);
    CT_FOR_SIZE_RANGE(shift, 0, 255, 1)
        check_scan_of(p, in, scan_scratch(p, count), (scan_call){.scratch_shift = shift});
}

#if IMPL != IMPL_THRUST

/* Each case takes every size of one tile, so that they can run side by side. A sanitizer has
 * time for only some, and so has the simulator with a large tile. */
CT_TEST(device_scan, every_size, TAGS "[sweep]", RUNS_SCAN, ONE_TYPE(int32_t), CT_AXIS(MODE, MODES),
        PLAIN_SUM, CT_AXIS(NTH_TILE, 0, 1, 2, 3))
{
    const int64_t tile = tile_size();
    const bool has_time = !ct_sanitized() && (ct_on_gpu() || !CT_BACKEND_CUDA || tile <= 512);
    CT_FOR_SIZE_RANGE(n, p->NTH_TILE * tile, (p->NTH_TILE + 1) * tile, has_time ? 1 : 61)
        check_scan(p, n);
}

#endif
