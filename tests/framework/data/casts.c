/* ct_cast, ct_convert and a GPU's own cast agree on every value, in range or not. */
#include "casts.h"

#include <cuterion/cuterion.h>

#define TAGS "[data][casts]"
#define DESCRIBE(T) CT_TYPE(T),
#define SOURCES(X) CT_FLOATS(X) X(int64_t) X(ct_int128) X(ct_uint128)

CT_KERNEL(cast, "casts.inl", const T *in, ct_uint128 *cells);
CT_KERNEL(cast_plainly, "casts.cu", const T *in, ct_uint128 *cells);

enum { COUNT = 128, INTEGERS = 12, TARGETS = 18 };

/* The type's edges, and then both sides of every integer type's limits. */
static ct_buffer *hard_values(const ct_type *type)
{
    static const int widths[] = {7, 8, 15, 16, 31, 32, 63, 64, 127, 128};
    static const long double factors[] = {1, 1 - 0x1p-24L, 1 - 0x1p-53L, 1 + 0x1p-23L, 1.171875L};
    ct_buffer *values = ct_edges(type, COUNT, true);
    size_t index = 16;
    for (size_t width = 0; width < sizeof widths / sizeof *widths; ++width)
        for (size_t factor = 0; factor < sizeof factors / sizeof *factors; ++factor)
            for (int sign = -1; sign <= 1; sign += 2)
                ct_store(values, index++, sign * ldexpl(factors[factor], widths[width]));
    ct_store(values, index++, -0.75);
    /* Rounded twice, a 128-bit integer just over a float's tie would go down. */
    ct_store(values, index, 0x1p100L + 0x1p76L);
    ct_fold(ct_get(values, index), CT_SUM, ct_number(type, 1));
    return values;
}

static void check_cells(ct_buffer *in, ct_buffer *cells, size_t rows)
{
    const ct_type *const targets[TARGETS] = {INTEGER_TARGETS(DESCRIBE) FLOAT_TARGETS(DESCRIBE)};
    for (size_t row = 0; row < rows; ++row) {
        ct_buffer *cast = ct_alloc(targets[row], COUNT), *converted = ct_alloc(cast->type, COUNT);
        for (size_t index = 0; index < COUNT; ++index) {
            ct_set(cast, index, (ct_value){cast->type, ct_get(cells, row * COUNT + index).bytes});
            ct_set(converted, index, ct_convert(cast->type, ct_get(in, index)));
        }
        ct_check(cast, converted, .nan_equal = true);
    }
}

static ct_buffer *empty_cells(void)
{
    return ct_in_out(ct_constant(ct_number(CT_TYPE(ct_uint128), 0), (size_t)TARGETS * COUNT));
}

CT_TEST(casts, agree_with_ct_convert, TAGS, CT_AXIS(T, SOURCES), CT_RUNS(cast))
{
    CT_FOR_VALUES(is_random, false, true) {
        ct_buffer *in = is_random ? ct_random(p->T, COUNT) : hard_values(p->T);
        ct_buffer *cells = empty_cells();
        ct_launch(cast, ct_grid(1, COUNT), in, cells);
        check_cells(in, cells, TARGETS);
    }
}

CT_TEST(casts, agree_with_the_device, TAGS, CT_AXIS(T, float, double), CT_RUNS(cast_plainly))
{
    CT_FOR_VALUES(is_random, false, true) {
        ct_buffer *in = is_random ? ct_random(p->T, COUNT) : hard_values(p->T);
        ct_buffer *cells = empty_cells();
        ct_launch(cast_plainly, ct_grid(1, COUNT), in, cells);
        check_cells(in, cells, INTEGERS);
    }
}

/* What a GPU gives, for a machine that has none. */
CT_TEST(casts, saturate_in_32_bits_or_more, TAGS)
{
    cr_assert_eq(ct_cast(int32_t, float, 3e9F), INT32_MAX);
    cr_assert_eq(ct_cast(int32_t, float, -INFINITY), INT32_MIN);
    cr_assert_eq(ct_cast(int32_t, double, 2147483647.5), INT32_MAX);
    cr_assert_eq(ct_cast(uint32_t, float, -1), 0);
    cr_assert_eq(ct_cast(uint32_t, float, 3e9F), 3000000000);
    cr_assert_eq(ct_cast(uint32_t, float, 5e9F), UINT32_MAX);
    cr_assert_eq(ct_cast(int64_t, double, 1e19), INT64_MAX);
    cr_assert_eq(ct_cast(uint8_t, float, 300), 44);
    cr_assert_eq(ct_cast(uint8_t, float, -1), 0);
    cr_assert_eq(ct_cast(int8_t, float, 200), -56);
    cr_assert_eq(ct_cast(int16_t, ct_half, ct_cast(ct_half, float, INFINITY)), -1);
    cr_assert_eq(ct_cast(int32_t, float, NAN), 0);
    cr_assert_eq(ct_cast(int32_t, double, NAN), INT32_MIN);
    cr_assert_eq(ct_cast(uint64_t, float, NAN), UINT64_C(1) << 63);
}

CT_TEST(casts, evaluate_their_operand_once, TAGS)
{
    const float values[] = {1, 2}, *next = values;
    cr_assert_eq(ct_cast(int, float, *next++), 1);
    cr_assert_eq(next, values + 1);
}
