/* The block-scan matrix: 111 cases a variant, 666 a subject. It is also the benchmark, so new tests
 * go in the other files. */

// %PARAM% USE_CUB impl cub=1:c=0
// %PARAM% ALGO_TYPE alg 0:1:2
// %PARAM% TEST_MODE mode 0:1

#include "check_scan.h"

#define TAGS "[scan][block][matrix]"
#define VARIANT \
    CT_AXIS(ALG, ALGORITHMS), CT_AXIS(MODE, MODES), CT_WHERE(ALG == ALGO_TYPE && MODE == TEST_MODE)

#define SUM_TYPES(X) X(uint8_t) X(uint16_t) X(int32_t) X(int64_t)
#define WIDTHS(X) X(17) X(32) X(65) X(96)

/* A block has X x YZ x YZ threads. */
#define EVERY_BLOCK CT_AXIS(X, WIDTHS), CT_AXIS(YZ, 1, 2)
#define WIDE_TILE CT_AXIS(X, 256), CT_AXIS(YZ, 1), CT_AXIS(ITEMS, 3)
#define TWO_TILES CT_AXIS(X, 64), CT_AXIS(YZ, 1, 2), CT_AXIS(ITEMS, 3)

enum { SEEDS = 10 };

static void check_random_tiles(const ct_axes *p, ct_value start, int64_t reader)
{
    CT_FOR_SEEDS(seed, SEEDS)
        check_scan_from(p, ct_random(p->T, tile_size(p)), start, reader);
}

static void check_plain(const ct_axes *p)
{
    check_random_tiles(p, scan_identity(p->T, p->OP), 0);
}

static void check_two_starts(const ct_axes *p, int64_t reader)
{
    CT_FOR_DRAWS(start, 2, 0, tile_size(p))
        check_random_tiles(p, ct_number(p->T, start), reader);
}

CT_TEST(block_scan, sum, TAGS, VARIANT, CT_AXIS(T, SUM_TYPES), EVERY_BLOCK, CT_AXIS(ITEMS, 1, 9),
        CALLS(FORM_ARRAY, OP_SUM))
{
    check_plain(p);
}

CT_TEST(block_scan, sum_scalar, TAGS, VARIANT, CT_AXIS(T, SUM_TYPES), EVERY_BLOCK,
        CT_AXIS(ITEMS, 1), CALLS(FORM_SCALAR, OP_SUM))
{
    check_plain(p);
}

CT_TEST(block_scan, sum_vectors, TAGS, VARIANT, CT_AXIS(T, ulonglong4, short2), WIDE_TILE,
        CALLS(FORM_ARRAY, OP_SUM))
{
    check_plain(p);
}

CT_TEST(block_scan, sum_struct, TAGS, VARIANT, CT_AXIS(T, ct_key_value), WIDE_TILE,
        CALLS(FORM_ARRAY, OP_SUM))
{
    check_plain(p);
}

CT_TEST(block_scan, sum_aggregate, TAGS, VARIANT, CT_AXIS(T, ct_key_value), TWO_TILES,
        CALLS(FORM_AGGREGATE, OP_SUM))
{
    CT_FOR_DRAWS(reader, 2, 0, threads(p) - 1)
        check_random_tiles(p, ct_identity(p->T, CT_SUM), reader);
}

CT_TEST(block_scan, sum_prefix, TAGS, VARIANT, CT_AXIS(T, int32_t), TWO_TILES,
        CALLS(FORM_PREFIX, OP_SUM))
{
    check_two_starts(p, 0);
}

CT_TEST(block_scan, min, TAGS, VARIANT, CT_AXIS(T, int32_t), TWO_TILES, CALLS(FORM_ARRAY, OP_MIN))
{
    check_plain(p);
}

CT_TEST(block_scan, min_initial, TAGS, VARIANT, CT_AXIS(T, int32_t), TWO_TILES,
        CALLS(FORM_INITIAL, OP_MIN))
{
    check_two_starts(p, 0);
}

CT_TEST(block_scan, min_initial_aggregate, TAGS, VARIANT, CT_AXIS(T, int32_t), TWO_TILES,
        CALLS(FORM_INITIAL_AGGREGATE, OP_MIN))
{
    CT_FOR_DRAWS(reader, 2, 0, threads(p) - 1)
        check_two_starts(p, reader);
}

CT_TEST(block_scan, min_prefix, TAGS, VARIANT, CT_AXIS(T, int32_t), TWO_TILES,
        CALLS(FORM_PREFIX, OP_MIN))
{
    check_two_starts(p, 0);
}
