/* Every type that has a sum. Each group is a variant, so a new type rebuilds its own group only. */

// %PARAM% IMPL impl cub=IMPL_CUB:c=IMPL_C
// %PARAM% TYPES group integers=CT_INTEGERS:floats=CT_FLOATS:vectors=CT_VECTORS:complex=CT_COMPLEX:structs=CT_STRUCTS
// %PARAM% TEST_MODE mode inclusive=MODE_INCLUSIVE:exclusive=MODE_EXCLUSIVE

#include "check_scan.h"

CT_TEST(device_scan, every_type, "[scan][device][types]", RUNS_SCAN, ONE_TYPE(TYPES),
        CT_AXIS(MODE, TEST_MODE), PLAIN_SUM)
{
    const int64_t tile = tile_size();
    CT_FOR_SIZES(n, BOUNDARIES(tile), CT_DRAWS(2, 0, longest_scan(p)))
        check_scan(p, n);
}

CT_TEST(device_scan, special_sums, "[scan][device][types]", RUNS_SCAN, ONE_TYPE(TYPES),
        CT_WHERE(ct_is_float(T)), CT_AXIS(MODE, TEST_MODE), PLAIN_SUM)
{
    check_special_values(p);
}

/* A subject aligns its own scratch space for the type's values, and for flags of 4 bytes. */
CT_TEST(device_scan, shifted_scratch, "[scan][device][types]", RUNS_SCAN, ONE_TYPE(TYPES),
        CT_AXIS(MODE, TEST_MODE), PLAIN_SUM)
{
    const int64_t count = tile_size() + 1;
    ct_buffer *in = scan_input(p, count);
    CT_FOR_SIZE_RANGE(shift, 1, ct_max(int64_t, p->T->alignment, 4), 1)
        check_scan_of(p, in, scan_scratch(p, count), (scan_call){.scratch_shift = shift});
}
