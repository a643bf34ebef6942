/* Every type that has a sum. Each group is a variant, so a new type rebuilds its own group only. */

// %PARAM% USE_CUB impl cub=1:c=0
// clang-format off
// %PARAM% TYPES group integers=CT_INTEGERS:floats=CT_FLOATS:vectors=CT_VECTORS:complex=CT_COMPLEX:structs=CT_STRUCTS
// clang-format on
// %PARAM% TEST_MODE mode inclusive=MODE_INCLUSIVE:exclusive=MODE_EXCLUSIVE

#include "check_scan.h"

/* Two and a half warps, or half a warp of a type for which shared memory has no more room. */
#define BLOCK_THAT_FITS \
    CT_AXIS(X, 16, 80), CT_AXIS(YZ, 1), CT_WHERE((X == 80) == (sizeof(T) * 80 <= 16 * 1024))

/* CUB's InclusiveSum and ExclusiveSum do not compile for fp8, so those pass an operator and 0. */
#define SUM_THAT_COMPILES                                                                \
    CT_RUNS(scan), CT_AXIS(FORM, FORM_AGGREGATE, FORM_INITIAL_AGGREGATE), CT_AXIS(OP, OP_SUM), \
        CT_WHERE((FORM == FORM_INITIAL_AGGREGATE) == (ct_is_float(T) && sizeof(T) == 1))

CT_TEST(block_scan, every_type, "[scan][block][types]", CT_AXIS(ALG, ALGORITHMS),
        CT_AXIS(MODE, TEST_MODE), CT_AXIS(T, TYPES), BLOCK_THAT_FITS, CT_AXIS(ITEMS, 2),
        SUM_THAT_COMPILES)
{
    CT_FOR_SEEDS(seed, 6)
        check_scan(p, ct_exact_summands(p->T, tile_size(p)));
}
