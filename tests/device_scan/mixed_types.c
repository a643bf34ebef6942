/* Inputs, accumulators and outputs of different types. Which accumulator a library picks is part
 * of its behaviour, so each test states it. */

// %PARAM% IMPL impl cub=IMPL_CUB:c=IMPL_C:thrust=IMPL_THRUST

#include "check_scan.h"

#define TAGS "[scan][device]"
#define TYPES(...) CT_AXIS((T, OUT, ACC), __VA_ARGS__)

/* With no initial value, CUB adds as C does, in `int` at least, and Thrust in the input's type. */
#if IMPL == IMPL_THRUST
#define SMALL_SUM(input) input
#else
#define SMALL_SUM(input) int32_t
#endif

static void check_sizes(const ct_axes *p)
{
    const int64_t tile = tile_size();
    CT_FOR_SIZES(n, BOUNDARIES(tile), CT_DRAWS(1, 0, longest_scan(p)))
        check_scan(p, n);
}

/* With two sizes of item, either array can suit a wide load or store while the other does not. */
static void check_shifts(const ct_axes *p)
{
    const int64_t count = 2 * tile_size() + 1;
    CT_FOR_VALUES(in_shift, 0, 1, 2)
        CT_FOR_VALUES(out_shift, 0, 1, 3) {
            const scan_call call = {.in_shift = in_shift,
                                    .out_shift = out_shift,
                                    .scratch_shift = in_shift + 4 * out_shift};
            ct_buffer *in = scan_input(p, count);
            check_scan_of(p, in, scan_scratch(p, count), call);
        }
}

#if IMPL == IMPL_THRUST
#define WIDER_OUTPUTS TYPES((uint8_t, int32_t, uint8_t)), CT_AXIS(MODE, MODE_INCLUSIVE), PLAIN_SUM
#else
#define WIDER_OUTPUTS                                                                            \
    TYPES((uint8_t, int32_t, int32_t), (int16_t, int64_t, int32_t), (int32_t, int64_t, int32_t), \
          (float, double, float)),                                                               \
        CT_AXIS(MODE, MODES), PLAIN_SUM
#endif

CT_TEST(device_scan, wider_output, TAGS, RUNS_SCAN, WIDER_OUTPUTS)
{
    check_sizes(p);
}

CT_TEST(device_scan, shifted_wider_output, TAGS, RUNS_SCAN, WIDER_OUTPUTS)
{
    check_shifts(p);
}

#if IMPL != IMPL_THRUST

/* An initial value of the output's type widens the accumulator too. */
#define WIDER_STARTS                                                                      \
    TYPES((int32_t, int64_t, int64_t), (ct_half, float, float), (float, double, double)), \
        CT_AXIS(MODE, MODES), CT_AXIS(OP, OP_SUM), CT_AXIS(START, START_VALUE)

CT_TEST(device_scan, wider_start, TAGS, RUNS_SCAN, WIDER_STARTS)
{
    check_sizes(p);
}

CT_TEST(device_scan, shifted_wider_start, TAGS, RUNS_SCAN, WIDER_STARTS)
{
    check_shifts(p);
}

#endif

/* Runs the subject, and holds the reference to its answer too. */
static ct_buffer *answer_for(const ct_axes *p, ct_buffer *in)
{
    const ct_value zero = ct_identity(p->ACC, CT_SUM);
    ct_buffer *out = run_scan(p, in, zero, scan_scratch(p, in->count), (scan_call){0});
    ct_check(out, scan_reference(in, p->OUT, rule_from(p, zero)));
    return out;
}

CT_TEST(device_scan, known_count_of_ones, TAGS "[known]", RUNS_SCAN,
        TYPES((uint8_t, int32_t, SMALL_SUM(uint8_t))), CT_AXIS(MODE, MODE_INCLUSIVE), PLAIN_SUM)
{
    ct_buffer *out = answer_for(p, ct_constant(ct_number(p->T, 1), 260));
    cr_assert_eq(ct_load(out, 259), IMPL == IMPL_THRUST ? 4 : 260);
}

#if IMPL != IMPL_THRUST

CT_TEST(device_scan, known_promotion, TAGS "[known]", RUNS_SCAN, TYPES((int8_t, int32_t, int32_t)),
        CT_AXIS(MODE, MODE_EXCLUSIVE), PLAIN_SUM)
{
    ct_buffer *out = answer_for(p, ct_from(p->T, 3, (int8_t[]){100, 28, 1}));
    ct_check(out, ct_from(p->OUT, 3, (int32_t[]){0, 100, 128}));
}

CT_TEST(device_scan, known_narrow_accumulator, TAGS "[known]", RUNS_SCAN,
        TYPES((int32_t, int64_t, int32_t)), CT_AXIS(MODE, MODE_INCLUSIVE), PLAIN_SUM)
{
    ct_buffer *out = answer_for(p, ct_constant(ct_number(p->T, 2e9), 2));
    ct_check(out, ct_from(p->OUT, 2, (int64_t[]){2000000000, -294967296}));
}

#endif
