/* Arithmetic on floats that is rounded correctly, in every format. */
#include "sim/instructions/floats.h"

static const uint64_t QUIET_F64 = (uint64_t)1 << 51;

static const ct_sim_format *format_of(const ct_sim_variant *variant)
{
    return variant->types[0]->format;
}

static uint64_t flushed(const ct_sim_variant *variant, uint64_t bits)
{
    return ct_sim_has(variant, CT_SIM_FTZ) ? ct_sim_flush(format_of(variant), bits) : bits;
}

ct_sim_number ct_sim_read_float(const ct_sim_variant *variant, uint64_t bits)
{
    return ct_sim_decode(format_of(variant), flushed(variant, bits));
}

uint64_t ct_sim_write_float(const ct_sim_variant *variant, ct_sim_number result)
{
    const ct_sim_format *format = format_of(variant);
    uint64_t bits = ct_sim_encode(format, result, variant->rounding);
    /* What is flushed is judged as if it were rounded to all of a normal number's digits. */
    if (ct_sim_has(variant, CT_SIM_FTZ)) {
        result.exponent++;
        const uint64_t doubled = ct_sim_encode(format, result, variant->rounding);
        if (ct_sim_magnitude(format, doubled) >> format->fraction_bits < 2)
            bits &= ct_sim_sign_bit(format);
    }
    if (result.class == CT_SIM_NAN)
        return ct_sim_has(variant, CT_SIM_SAT) ? 0 : bits;
    if (ct_sim_has(variant, CT_SIM_SAT | CT_SIM_RELU) && result.is_negative)
        return 0;
    if (ct_sim_has(variant, CT_SIM_SAT) && bits > ct_sim_one(format))
        return ct_sim_one(format);
    if (ct_sim_has(variant, CT_SIM_SATFINITE))
        return bits - (ct_sim_magnitude(format, bits) == ct_sim_infinity(format));
    return bits;
}

uint64_t ct_sim_write_result(const ct_sim_variant *variant, ct_sim_number result, uint64_t first,
                             uint64_t second, uint64_t third)
{
    if (result.class == CT_SIM_NAN && format_of(variant) == &ct_sim_f64) {
        const uint64_t sources[] = {first, second, third};
        for (int i = 0; i < 3; i++)
            if (ct_sim_is_nan(&ct_sim_f64, sources[i]))
                return sources[i] | QUIET_F64;
    }
    return ct_sim_write_float(variant, result);
}

static uint64_t add(ct_sim_values *v)
{
    ct_sim_number a = ct_sim_read_float(v->variant, v->a), b = ct_sim_read_float(v->variant, v->b);
    b.is_negative ^= ct_sim_has(v->variant, CT_SIM_SUB);
    return ct_sim_write_result(v->variant, ct_sim_sum(a, b, v->variant->rounding), v->b, v->a, 0);
}

static ct_sim_number product_of(const ct_sim_values *v)
{
    return ct_sim_product(ct_sim_read_float(v->variant, v->a), ct_sim_read_float(v->variant, v->b));
}

static uint64_t multiply(ct_sim_values *v)
{
    return ct_sim_write_result(v->variant, product_of(v), v->b, v->a, 0);
}

static uint64_t multiply_add(ct_sim_values *v)
{
    ct_sim_number sum =
        ct_sim_sum(product_of(v), ct_sim_read_float(v->variant, v->c), v->variant->rounding);
    return ct_sim_write_result(v->variant, sum, v->b, v->c, v->a);
}

static uint64_t divide(ct_sim_values *v)
{
    ct_sim_number a = ct_sim_read_float(v->variant, v->a), b = ct_sim_read_float(v->variant, v->b);
    return ct_sim_write_result(v->variant, ct_sim_quotient(a, b), v->a, v->b, 0);
}

static uint64_t reciprocal(ct_sim_values *v)
{
    v->b = v->a;
    v->a = ct_sim_one(format_of(v->variant));
    return divide(v);
}

static uint64_t square_root(ct_sim_values *v)
{
    return ct_sim_write_result(v->variant, ct_sim_root(ct_sim_read_float(v->variant, v->a)), v->a,
                               0, 0);
}

static uint64_t absolute(ct_sim_values *v)
{
    ct_sim_number a = ct_sim_read_float(v->variant, v->a);
    a.is_negative = false;
    return ct_sim_write_result(v->variant, a, v->a, 0, 0);
}

static uint64_t negate(ct_sim_values *v)
{
    ct_sim_number a = ct_sim_read_float(v->variant, v->a);
    a.is_negative = !a.is_negative;
    return ct_sim_write_result(v->variant, a, v->a, 0, 0);
}

static uint64_t copy_sign(ct_sim_values *v)
{
    const ct_sim_format *format = format_of(v->variant);
    return (v->a & ct_sim_sign_bit(format)) | ct_sim_magnitude(format, v->b);
}

static uint64_t extreme(ct_sim_values *v)
{
    const ct_sim_variant *variant = v->variant;
    const ct_sim_format *format = format_of(variant);
    uint64_t a = flushed(variant, v->a), b = flushed(variant, v->b), sign = 0;
    bool is_a_nan = ct_sim_is_nan(format, a), is_b_nan = ct_sim_is_nan(format, b);
    if (ct_sim_has(variant, CT_SIM_KEEPS_NAN) ? is_a_nan || is_b_nan : is_a_nan && is_b_nan)
        return ct_sim_write_result(variant, (ct_sim_number){.class = CT_SIM_NAN}, b, a, 0);
    if (ct_sim_has(variant, CT_SIM_XORSIGN)) {
        sign = (a ^ b) & ct_sim_sign_bit(format);
        a = ct_sim_magnitude(format, a);
        b = ct_sim_magnitude(format, b);
    }
    /* A sign reverses the order of the bits, and puts -0 below +0. */
    bool is_a_less = (a | b) & ct_sim_sign_bit(format) ? a > b : a < b;
    bool takes_b = is_a_nan || (!is_b_nan && is_a_less == ct_sim_has(variant, CT_SIM_MAX));
    return sign | (takes_b ? b : a);
}

#define ROUNDED " rn|rz|rm|rp"

/* A rule for a 16-bit type, and one for its pair. */
#define HALVES(pattern, operands, function)                         \
    {pattern, operands, .scalar = function},                        \
    {                                                               \
        pattern "x2", operands, function, .flow = CT_SIM_FLOW_PAIRS \
    }

const ct_sim_rule ct_sim_float_rules[] = {
    {"add|sub" ROUNDED "? ftz? sat? f32", "1 1 1", .scalar = add},
    {"add|sub" ROUNDED "? f64", "1 1 1", .scalar = add},
    HALVES("add|sub rn? ftz? sat? f16", "1 1 1", add),
    HALVES("add|sub rn? bf16", "1 1 1", add),
    {"mul" ROUNDED "? ftz? sat? f32", "1 1 1", .scalar = multiply},
    {"mul" ROUNDED "? f64", "1 1 1", .scalar = multiply},
    HALVES("mul rn? ftz? sat? f16", "1 1 1", multiply),
    HALVES("mul rn? bf16", "1 1 1", multiply),
    {"fma|mad" ROUNDED " ftz? sat? f32", "1 1 1 1", .scalar = multiply_add},
    {"fma|mad" ROUNDED " f64", "1 1 1 1", .scalar = multiply_add},
    HALVES("fma rn ftz? sat|relu? f16", "1 1 1 1", multiply_add),
    HALVES("fma rn relu? bf16", "1 1 1 1", multiply_add),
    {"div" ROUNDED " ftz? f32", "1 1 1", .scalar = divide},
    {"div" ROUNDED " f64", "1 1 1", .scalar = divide},
    {"rcp" ROUNDED " ftz? f32", "1 1", .scalar = reciprocal},
    {"rcp" ROUNDED " f64", "1 1", .scalar = reciprocal},
    {"sqrt" ROUNDED " ftz? f32", "1 1", .scalar = square_root},
    {"sqrt" ROUNDED " f64", "1 1", .scalar = square_root},
    {"abs ftz? f32", "1 1", .scalar = absolute},
    {"abs f64", "1 1", .scalar = absolute},
    HALVES("abs ftz? f16", "1 1", absolute),
    HALVES("abs bf16", "1 1", absolute),
    {"neg ftz? f32", "1 1", .scalar = negate},
    {"neg f64", "1 1", .scalar = negate},
    HALVES("neg ftz? f16", "1 1", negate),
    HALVES("neg bf16", "1 1", negate),
    {"copysign f32|f64", "1 1 1", copy_sign, .flow = CT_SIM_FLOW_MOVES},
    {"min|max ftz? NaN? f32", "1 1 1", .scalar = extreme},
    {"min|max ftz? NaN? xorsign abs f32", "1 1 1", .scalar = extreme},
    {"min|max f64", "1 1 1", .scalar = extreme},
    HALVES("min|max ftz? NaN? f16", "1 1 1", extreme),
    HALVES("min|max ftz? NaN? xorsign abs f16", "1 1 1", extreme),
    HALVES("min|max NaN? bf16", "1 1 1", extreme),
    HALVES("min|max NaN? xorsign abs bf16", "1 1 1", extreme),
    {0}};
