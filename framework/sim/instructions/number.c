#include "sim/instructions/number.h"

#include <math.h>
#include <string.h>

const ct_sim_format ct_sim_e4m3 = {4, 3, true}, ct_sim_e5m2 = {5, 2, false},
                    ct_sim_f16 = {5, 10, false}, ct_sim_bf16 = {8, 7, false},
                    ct_sim_tf32 = {8, 10, false}, ct_sim_f32 = {8, 23, false},
                    ct_sim_f64 = {11, 52, false};

static ct_sim_number special(ct_sim_class class, bool is_negative)
{
    return (ct_sim_number){.class = class, .is_negative = is_negative};
}

static ct_sim_number finite_number(ct_sim_u128 digits, int exponent, bool is_negative)
{
    return (ct_sim_number){digits, exponent, digits ? CT_SIM_NORMAL : CT_SIM_ZERO, is_negative};
}

static int length_of(ct_sim_u128 digits)
{
    uint64_t high = (uint64_t)(digits >> 64);
    return high ? 128 - __builtin_clzll(high) : 64 - __builtin_clzll((uint64_t)digits | 1);
}

static ct_sim_number with_length(ct_sim_number number, int length)
{
    int shift = length - length_of(number.digits);
    number.digits <<= shift;
    number.exponent -= shift;
    return number;
}

/* The last bit of the result is set if any lost bit was, which is all that rounding asks. */
static ct_sim_u128 shift_keeping_trace(ct_sim_u128 digits, int shift)
{
    if (shift >= 128)
        return digits != 0;
    return digits >> shift | (digits >> shift << shift != digits);
}

/* How many times 2^exponent goes into the magnitude, rounded. */
static ct_sim_u128 count_of(ct_sim_number number, int exponent, ct_sim_rounding rounding)
{
    int shift = exponent - number.exponent - 2;
    ct_sim_u128 quarters =
        shift <= 0 ? number.digits << -shift : shift_keeping_trace(number.digits, shift);
    switch (rounding) {
    case CT_SIM_NEAREST:
        return (quarters + 1 + (quarters >> 2 & 1)) >> 2;
    case CT_SIM_NEAREST_AWAY:
        return (quarters + 2) >> 2;
    default:
        return (quarters + (rounding == (number.is_negative ? CT_SIM_DOWN : CT_SIM_UP) ? 3 : 0)) >>
               2;
    }
}

/* Of the last digit of a subnormal. */
static int least_exponent(const ct_sim_format *format)
{
    return 2 - (1 << (format->exponent_bits - 1)) - format->fraction_bits;
}

uint64_t ct_sim_nan(const ct_sim_format *format)
{
    return format == &ct_sim_f64 ? 0xfff8000000000000 : ct_sim_sign_bit(format) - 1;
}

uint64_t ct_sim_flush(const ct_sim_format *format, uint64_t bits)
{
    return ct_sim_magnitude(format, bits) >> format->fraction_bits ? bits
                                                                   : bits & ct_sim_sign_bit(format);
}

ct_sim_number ct_sim_decode(const ct_sim_format *format, uint64_t bits)
{
    bool is_negative = bits & ct_sim_sign_bit(format);
    uint64_t magnitude = ct_sim_magnitude(format, bits);
    if (magnitude >= ct_sim_infinity(format))
        return special(ct_sim_is_nan(format, bits) ? CT_SIM_NAN : CT_SIM_INFINITE, is_negative);
    int field = (int)(magnitude >> format->fraction_bits);
    if (field == 0)
        return (ct_sim_number){magnitude, least_exponent(format),
                               magnitude ? CT_SIM_SUBNORMAL : CT_SIM_ZERO, is_negative};
    return finite_number(magnitude - ((uint64_t)(field - 1) << format->fraction_bits),
                         least_exponent(format) + field - 1, is_negative);
}

uint64_t ct_sim_encode(const ct_sim_format *format, ct_sim_number number, ct_sim_rounding rounding)
{
    uint64_t sign = number.is_negative ? ct_sim_sign_bit(format) : 0;
    if (number.class == CT_SIM_NAN)
        return ct_sim_nan(format);
    if (number.class == CT_SIM_INFINITE)
        return sign | ct_sim_infinity(format);
    if (number.class == CT_SIM_ZERO)
        return sign;

    int least = least_exponent(format);
    int last = number.exponent + length_of(number.digits) - 1 - format->fraction_bits;
    if (last < least)
        last = least;
    /* The leading digit, and any carry from rounding, add to the exponent's field. */
    ct_sim_u128 magnitude =
        ((ct_sim_u128)(last - least) << format->fraction_bits) + count_of(number, last, rounding);
    if (magnitude < ct_sim_infinity(format))
        return sign | (uint64_t)magnitude;
    bool stays_finite = rounding == CT_SIM_TOWARD_ZERO ||
                        rounding == (number.is_negative ? CT_SIM_UP : CT_SIM_DOWN);
    return sign | (ct_sim_infinity(format) - stays_finite);
}

ct_sim_number ct_sim_from_integer(uint64_t value, bool is_signed)
{
    bool is_negative = is_signed && (int64_t)value < 0;
    return finite_number(is_negative ? -value : value, 0, is_negative);
}

ct_sim_number ct_sim_from_double(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return ct_sim_decode(&ct_sim_f64, bits);
}

double ct_sim_to_double(ct_sim_number number)
{
    uint64_t bits = ct_sim_encode(&ct_sim_f64, number, CT_SIM_NEAREST);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

ct_sim_number ct_sim_round_to_integer(ct_sim_number number, ct_sim_rounding rounding)
{
    if (number.exponent >= 0)
        return number;
    return finite_number(count_of(number, 0, rounding), 0, number.is_negative);
}

ct_sim_number ct_sim_sum(ct_sim_number a, ct_sim_number b, ct_sim_rounding rounding)
{
    bool are_opposed = a.is_negative != b.is_negative;
    ct_sim_number cancelled = special(CT_SIM_ZERO, rounding == CT_SIM_DOWN);
    if ((a.class | b.class) & CT_SIM_NAN || (a.class & b.class & CT_SIM_INFINITE && are_opposed))
        return special(CT_SIM_NAN, false);
    if (a.class & b.class & CT_SIM_ZERO && are_opposed)
        return cancelled;
    if (a.class == CT_SIM_INFINITE || b.class == CT_SIM_ZERO)
        return a;
    if (b.class == CT_SIM_INFINITE || a.class == CT_SIM_ZERO)
        return b;

    /* No operand has over 106 digits, so none is lost when the two are close enough to cancel. */
    a = with_length(a, 124);
    b = with_length(b, 124);
    bool is_b_larger = b.exponent > a.exponent || (b.exponent == a.exponent && b.digits > a.digits);
    ct_sim_number large = is_b_larger ? b : a, small = is_b_larger ? a : b;
    ct_sim_u128 aligned = shift_keeping_trace(small.digits, large.exponent - small.exponent);
    ct_sim_u128 digits = are_opposed ? large.digits - aligned : large.digits + aligned;
    return digits ? finite_number(digits, large.exponent, large.is_negative) : cancelled;
}

ct_sim_number ct_sim_product(ct_sim_number a, ct_sim_number b)
{
    bool is_negative = a.is_negative != b.is_negative;
    unsigned classes = a.class | b.class;
    if (classes & CT_SIM_NAN || classes == (CT_SIM_ZERO | CT_SIM_INFINITE))
        return special(CT_SIM_NAN, false);
    if (classes & CT_SIM_INFINITE)
        return special(CT_SIM_INFINITE, is_negative);
    return finite_number(a.digits * b.digits, a.exponent + b.exponent, is_negative);
}

ct_sim_number ct_sim_quotient(ct_sim_number a, ct_sim_number b)
{
    bool is_negative = a.is_negative != b.is_negative;
    if ((a.class | b.class) & CT_SIM_NAN || a.class & b.class & (CT_SIM_ZERO | CT_SIM_INFINITE))
        return special(CT_SIM_NAN, false);
    if (a.class == CT_SIM_INFINITE || b.class == CT_SIM_ZERO)
        return special(CT_SIM_INFINITE, is_negative);
    if (a.class == CT_SIM_ZERO || b.class == CT_SIM_INFINITE)
        return special(CT_SIM_ZERO, is_negative);
    a = with_length(a, 116);
    b = with_length(b, 56);
    return finite_number(a.digits / b.digits | (a.digits % b.digits != 0), a.exponent - b.exponent,
                         is_negative);
}

ct_sim_number ct_sim_root(ct_sim_number a)
{
    if (a.is_negative && a.class != CT_SIM_ZERO)
        return special(CT_SIM_NAN, false);
    if (a.class & (CT_SIM_ZERO | CT_SIM_INFINITE | CT_SIM_NAN))
        return a;
    a = with_length(a, 116);
    if (a.exponent % 2)
        a = with_length(a, 117);
    /* A step of Newton's method from a double's 53 bits leaves the root, or one more. */
    ct_sim_u128 root = (uint64_t)sqrt((double)a.digits);
    root = (root + a.digits / root) / 2;
    root -= root * root > a.digits;
    return finite_number(root | (root * root != a.digits), a.exponent / 2, false);
}
