/* What the matrix leaves out: order, carries, extreme blocks, and minima that keep changing. */

// %PARAM% USE_CUB impl cub=1:c=0

#include "check_scan.h"

#define TAGS "[scan][block]"
#define EVERY_SCAN CT_AXIS(ALG, ALGORITHMS), CT_AXIS(MODE, MODES)
#define BLOCK(...) CT_AXIS((X, YZ, ITEMS), __VA_ARGS__)
#define FORMS_WITH_A_START(X) X(FORM_INITIAL_AGGREGATE) X(FORM_PREFIX)

enum { SEEDS = 6 };

static void check_from_random_start(const ct_axes *p, int tiles)
{
    const ct_value start = ct_get(ct_random(p->T, 1), 0);
    CT_FOR_DRAWS(reader, 1, 0, threads(p) - 1)
        check_scan_from(p, ct_random(p->T, (size_t)tiles * tile_size(p)), start, reader);
}

/* Three bytes fill no whole word, so a shuffle has to pad them. */
CT_TEST(block_scan, odd_size, TAGS, EVERY_SCAN, CT_AXIS(T, uchar3), BLOCK((256, 1, 3)),
        CALLS(FORM_ARRAY, OP_SUM))
{
    CT_FOR_SEEDS(seed, SEEDS)
        check_scan(p, ct_random(p->T, tile_size(p)));
}

/* In the 9 x 2 x 2 block, the first warp holds several threads whose x is 0. */
CT_TEST(block_scan, keeps_order, TAGS, EVERY_SCAN, CT_AXIS(T, uint64_t),
        BLOCK((17, 1, 1), (9, 2, 1), (65, 2, 3)), CALLS(FORMS_WITH_A_START, OP_ALTERNATE))
{
    CT_FOR_SEEDS(seed, SEEDS)
        check_from_random_start(p, 1);
}

CT_TEST(block_scan, carries_prefix, TAGS, EVERY_SCAN, CT_AXIS(T, int64_t), BLOCK((96, 1, 2)),
        CT_RUNS(scan), CT_AXIS(FORM, FORM_PREFIX), CT_AXIS(OP, OP_SUM, OP_ALTERNATE))
{
    CT_FOR_VALUES(tiles, 2, 5)
        CT_FOR_SEEDS(seed, SEEDS)
            check_from_random_start(p, (int)tiles);
}

CT_TEST(block_scan, extreme_blocks, TAGS, EVERY_SCAN, CT_AXIS(T, int32_t),
        BLOCK((1, 1, 1), (1, 1, 3), (1024, 1, 2), (64, 4, 1)),
        CALLS(FORM_INITIAL_AGGREGATE, OP_SUM))
{
    CT_FOR_SEEDS(seed, SEEDS)
        check_from_random_start(p, 1);
}

/* Among uniform values the minimum settles after a few items, and no initial value matters. These
 * fall from 1000 to -1000, and the start is above them all, among them, or below them all. */
CT_TEST(block_scan, falling_min, TAGS, EVERY_SCAN, CT_AXIS(T, int32_t, float), BLOCK((65, 2, 3)),
        CALLS(FORMS_WITH_A_START, OP_MIN))
{
    CT_FOR_VALUES(start, 2000, 100, -2000)
        CT_FOR_SEEDS(seed, 3)
            check_scan_from(p, ct_drifting(p->T, tile_size(p), 1000, -1000), ct_number(p->T, start),
                            threads(p) / 2);
}

CT_TEST(block_scan, special_minima, TAGS, CT_AXIS(ALG, ALGORITHMS), CT_AXIS(MODE, MODE_INCLUSIVE),
        CT_AXIS(T, float), BLOCK((65, 1, 3)), CALLS(FORM_AGGREGATE, OP_MIN))
{
    check_special_values(p, scan_identity(p->T, p->OP));
}

CT_TEST(block_scan, special_minima_from_infinity, TAGS, EVERY_SCAN, CT_AXIS(T, float),
        BLOCK((65, 2, 3)), CALLS(FORMS_WITH_A_START, OP_MIN))
{
    check_special_values(p, ct_number(p->T, INFINITY));
}

CT_TEST(block_scan, wraps_at_the_limits, TAGS, EVERY_SCAN, CT_AXIS(T, int64_t), BLOCK((65, 1, 3)),
        CALLS(FORM_AGGREGATE, OP_SUM))
{
    CT_FOR_SEEDS(seed, SEEDS)
        check_scan(p, ct_edges(p->T, tile_size(p), false));
}

CT_TEST(block_scan, known_exclusive_sum, TAGS "[known]", CT_AXIS(ALG, ALGORITHMS),
        CT_AXIS(MODE, MODE_EXCLUSIVE), CT_AXIS(T, int32_t), BLOCK((3, 1, 1)),
        CALLS(FORM_INITIAL_AGGREGATE, OP_SUM))
{
    ct_buffer *in = ct_from(p->T, 3, (int32_t[]){1, 2, 3});
    ct_buffer *out = ct_alloc(p->T, 3), *aggregate = ct_alloc(p->T, 1);
    ct_launch(scan, one_block(p), in, out, 1, ct_number(p->T, 10), 0, aggregate);
    ct_check(out, ct_from(p->T, 3, (int32_t[]){10, 11, 13}));
    ct_check(aggregate, ct_from(p->T, 1, (int32_t[]){6}));
}

/* The third sum adds 1 + 1 first and keeps it; the fourth adds each 1 to 2^24, and loses both. */
CT_TEST(block_scan, known_step_down, TAGS "[known]", CT_AXIS(ALG, ALG_WARP_SCANS),
        CT_AXIS(MODE, MODE_INCLUSIVE), CT_AXIS(T, float), BLOCK((4, 1, 1)),
        CALLS(FORM_SCALAR, OP_SUM))
{
    const float big = 0x1p24F;
    ct_buffer *in = ct_from(p->T, 4, (float[]){big, 1, 1, 0}), *out = ct_alloc(p->T, 4);
    ct_launch(scan, one_block(p), in, out, 1, ct_number(p->T, 0), 0, NULL);
    ct_check(out, ct_from(p->T, 4, (float[]){big, big, big + 2, big}));

    const ct_steps steps = ct_steps_of(out);
    cr_assert_eq(steps.down, 1);
    cr_assert_eq(steps.first_down, 3);
    cr_assert_eq(steps.smallest, -2);
}
