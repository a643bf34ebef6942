#include "elements/type.h"

#include "elements/lane.h"

#include <stdio.h>
#include <stdlib.h>

bool ct_type_same(const ct_type *a, const ct_type *b)
{
    return a == b || strcmp(a->name, b->name) == 0;
}

bool ct_type_has_padding(const ct_type *type)
{
    size_t used = 0;
    for (size_t lane = 0; lane < type->lane_count; ++lane)
        used += ct_lane_width(&type->lanes[lane]);
    return used != 8 * type->size;
}

bool ct_type_has_bit_fields(const ct_type *type)
{
    for (size_t lane = 0; lane < type->lane_count; ++lane)
        if (type->lanes[lane].bit_width)
            return true;
    return false;
}

size_t ct_type_float_lanes(const ct_type *type)
{
    size_t count = 0;
    for (size_t lane = 0; lane < type->lane_count; ++lane)
        count += ct_scalar_is_float(type->lanes[lane].scalar);
    return count;
}

int ct_type_architecture(const ct_type *type)
{
    int least = 0;
    for (size_t lane = 0; lane < type->lane_count; ++lane) {
        if (type->lanes[lane].scalar == CT_BFLOAT16)
            return 80;
        if (type->lanes[lane].scalar == CT_HALF)
            least = 53;
    }
    return least;
}

long double ct_lane_to_number(ct_scalar scalar, ct_uint128 bits)
{
    if (ct_scalar_is_float(scalar))
        return ct_lane_decode(scalar, bits);
    if (ct_scalar_is_signed_integer(scalar))
        return (long double)(ct_int128)ct_lane_extend(scalar, bits);
    return (long double)bits;
}

long double ct_lane_limit(const ct_lane *lane, bool is_highest)
{
    if (lane->bit_width) {
        const bool is_signed = ct_scalar_is_signed_integer(lane->scalar);
        const long double span = ldexpl(1, lane->bit_width - is_signed);
        return is_highest ? span - 1 : is_signed ? -span : 0;
    }
    ct_uint128 bytes = 0;
    ct_scalar_type(lane->scalar)->identity_[is_highest ? CT_MIN : CT_MAX](&bytes);
    return ct_lane_to_number(lane->scalar, ct_lane_load(lane->scalar, &bytes));
}

ct_uint128 ct_lane_from_number(ct_scalar scalar, long double number)
{
    /* Straight to a float, as two roundings can differ from one. */
    if (ct_scalar_is_float(scalar))
        return ct_lane_encode(scalar, scalar == CT_FLOAT ? (float)number : (double)number);
    if (scalar == CT_BOOL)
        return number != 0;
    if (!isfinite(number))
        return 0;
    const ct_uint128 magnitude = (ct_uint128)fmodl(fabsl(number), 0x1p128L);
    return (number < 0 ? -magnitude : magnitude) & ct_scalar_mask(scalar);
}

/* Every narrower float is exact as a `float`, and a GPU converts it as one. */
static ct_uint128 integer_from_float(ct_scalar to, ct_scalar from, double value)
{
#define CAST(type) \
    (from == CT_DOUBLE ? ct_cast(type, double, value) : ct_cast(type, float, (float)value))
    const bool is_signed = ct_scalar_is_signed_integer(to);
    if (ct_scalar_size(to) <= sizeof(int32_t))
        return is_signed ? (ct_uint128)CAST(int32_t) : CAST(uint32_t);
    if (ct_scalar_size(to) == sizeof(int64_t))
        return is_signed ? (ct_uint128)CAST(int64_t) : CAST(uint64_t);
    return is_signed ? (ct_uint128)CAST(ct_int128) : CAST(ct_uint128);
#undef CAST
}

/* A `long double` cannot hold 128 bits, and two roundings can differ from one. */
static ct_uint128 float_from_integer(ct_scalar to, bool is_signed, ct_uint128 value)
{
    if (to == CT_FLOAT)
        return ct_lane_encode(to, is_signed ? (float)(ct_int128)value : (float)value);
    return ct_lane_encode(to, is_signed ? (double)(ct_int128)value : (double)value);
}

ct_uint128 ct_lane_convert(ct_scalar to, ct_scalar from, ct_uint128 bits)
{
    if (to == from)
        return bits;
    if (!ct_scalar_is_float(from)) {
        const ct_uint128 value = ct_lane_extend(from, bits);
        if (ct_scalar_is_float(to))
            return float_from_integer(to, ct_scalar_is_signed_integer(from), value);
        return ct_lane_from_integer(to, (ct_int128)value);
    }
    const double value = ct_lane_decode(from, bits);
    if (ct_scalar_is_float(to))
        return ct_lane_encode(to, value);
    return to == CT_BOOL ? value != 0 : integer_from_float(to, from, value) & ct_scalar_mask(to);
}

static void print_float(ct_text *text, ct_scalar scalar, ct_uint128 bits)
{
    const double value = ct_lane_decode(scalar, bits);
    char digits[32];
    /* From 9 digits on for whole numbers, so that 16777218 does not turn into 1.677722e+07. */
    for (int precision = value == trunc(value) ? 9 : 4; precision <= 17; ++precision) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (ct_lane_encode(scalar, strtod(digits, NULL)) == bits)
            break;
    }
    ct_text_printf(text, "%s", digits);
}

void ct_lane_print(ct_text *text, ct_scalar scalar, ct_uint128 bits)
{
    if (ct_scalar_is_float(scalar)) {
        print_float(text, scalar, bits);
        return;
    }
    const bool negative = ct_scalar_is_signed_integer(scalar) && bits & ct_scalar_top_bit(scalar);
    ct_uint128 rest = negative ? -ct_lane_extend(scalar, bits) : bits;
    char digits[41] = {0}, *first = digits + sizeof digits - 1;
    do {
        *--first = (char)('0' + (int)(rest % 10));
        rest /= 10;
    } while (rest);
    ct_text_printf(text, "%s%s", negative ? "-" : "", first);
}
