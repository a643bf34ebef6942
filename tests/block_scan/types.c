/* Every type that has a sum. Each group is a variant, so a new type rebuilds its own group only. */

// %PARAM% USE_CUB impl cub=1:c=0
// %PARAM% TYPES group integers=CT_INTEGERS:floats=CT_FLOATS:vectors=CT_VECTORS:complex=CT_COMPLEX:structs=CT_STRUCTS
// %PARAM% TEST_MODE mode inclusive=MODE_INCLUSIVE:exclusive=MODE_EXCLUSIVE

#include "check_scan.h"

/* Two and a half warps. Shared memory has room for only half a warp of a huge type, and CUB's
 * raking compiles for fp8 only with whole warps. */
#define WIDTH (sizeof(T) * 80 > 16 * 1024 ? 16 : ct_is_float(T) && sizeof(T) == 1 ? 96 : 80)
#define BLOCK_THAT_FITS CT_AXIS(X, 16, 80, 96), CT_AXIS(YZ, 1), CT_WHERE(X == WIDTH)

CT_TEST(block_scan, every_type, "[scan][block][types]", CT_AXIS(ALG, ALGORITHMS),
        CT_AXIS(MODE, TEST_MODE), CT_AXIS(T, TYPES), BLOCK_THAT_FITS, CT_AXIS(ITEMS, 2),
        CALLS(FORM_AGGREGATE, OP_SUM))
{
    CT_FOR_SEEDS(seed, 6)
        check_scan(p, ct_exact_summands(p->T, tile_size(p)));
}

/* Whole warps, and one item to a thread. Otherwise CUB starts from 0, and so turns -0 into 0. */
CT_TEST(block_scan, special_sums, "[scan][block][types]", CT_AXIS(ALG, ALGORITHMS),
        CT_AXIS(MODE, TEST_MODE), CT_AXIS(T, TYPES), CT_WHERE(ct_is_float(T)), CT_AXIS(X, 96),
        CT_AXIS(YZ, 1), CT_AXIS(ITEMS, 1), CALLS(FORM_AGGREGATE, OP_SUM))
{
    check_special_values(p, scan_identity(p->T, p->OP));
}
