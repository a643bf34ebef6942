/* Instructions for which PTX only bounds the error. Each gives the true value, rounded to nearest,
 * where a GPU gives one close to it. */
#include "sim/instructions/floats.h"

#include <math.h>

static double source(const ct_sim_values *v, uint64_t bits)
{
    return ct_sim_to_double(ct_sim_read_float(v->variant, bits));
}

static uint64_t result(const ct_sim_values *v, double value)
{
    return ct_sim_write_result(v->variant, ct_sim_from_double(value), v->a, 0, 0);
}

/* A GPU first turns radians into revolutions, in a float that it rounds toward zero. That loses
 * most of a large angle, which a test should see. */
static double reduced(double angle)
{
    const double exact = angle * 0.15915494F;
    const float nearest = (float)exact;
    const double turns = fabs((double)nearest) > fabs(exact) ? nextafterf(nearest, 0) : nearest;
    return remainder(turns, 1) * 2 * M_PI;
}

#define OF_ONE_SOURCE(name, value)         \
    static uint64_t name(ct_sim_values *v) \
    {                                      \
        double a = source(v, v->a);        \
        return result(v, value);           \
    }

OF_ONE_SOURCE(reciprocal, 1 / a)
OF_ONE_SOURCE(square_root, sqrt(a))
OF_ONE_SOURCE(reciprocal_root, 1 / sqrt(a))
OF_ONE_SOURCE(sine, sin(reduced(a)))
OF_ONE_SOURCE(cosine, cos(reduced(a)))
OF_ONE_SOURCE(logarithm, log2(a))
OF_ONE_SOURCE(power_of_2, exp2(a))
OF_ONE_SOURCE(hyperbolic_tangent, tanh(a))

static uint64_t divide(ct_sim_values *v)
{
    return result(v, source(v, v->a) / source(v, v->b));
}

/* A GPU multiplies by the reciprocal, which it flushes to zero. */
static uint64_t divide_quickly(ct_sim_values *v)
{
    double b = source(v, v->b);
    return result(v, source(v, v->a) / (fabs(b) > 0x1p126 ? b * INFINITY : b));
}

/* With .ftz, these two read and write only the high 32 bits of an f64. */
static uint64_t on_high_word(ct_sim_values *v, ct_sim_scalar *function)
{
    const uint64_t high = 0xffffffff00000000;
    v->a &= high;
    uint64_t bits = function(v);
    return (ct_sim_is_nan(&ct_sim_f64, bits) ? INT64_MAX : bits + 0x80000000) & high;
}

static uint64_t rough_reciprocal(ct_sim_values *v)
{
    return on_high_word(v, reciprocal);
}

static uint64_t rough_reciprocal_root(ct_sim_values *v)
{
    return on_high_word(v, reciprocal_root);
}

const ct_sim_rule ct_sim_approximate_rules[] = {
    {"div full ftz? f32", "1 1 1", .scalar = divide},
    {"div approx ftz? f32", "1 1 1", .scalar = divide_quickly},
    {"rcp approx ftz? f32", "1 1", .scalar = reciprocal},
    {"rcp approx ftz f64", "1 1", .scalar = rough_reciprocal},
    {"sqrt approx ftz? f32", "1 1", .scalar = square_root},
    {"rsqrt approx ftz? f32", "1 1", .scalar = reciprocal_root},
    {"rsqrt approx f64", "1 1", .scalar = reciprocal_root},
    {"rsqrt approx ftz f64", "1 1", .scalar = rough_reciprocal_root},
    {"sin approx ftz? f32", "1 1", .scalar = sine},
    {"cos approx ftz? f32", "1 1", .scalar = cosine},
    {"lg2 approx ftz? f32", "1 1", .scalar = logarithm},
    {"ex2 approx f16|f32", "1 1", .scalar = power_of_2},
    {"ex2 approx ftz bf16|f32", "1 1", .scalar = power_of_2},
    {"ex2 approx f16x2", "1 1", power_of_2, .flow = CT_SIM_FLOW_PAIRS},
    {"ex2 approx ftz bf16x2", "1 1", power_of_2, .flow = CT_SIM_FLOW_PAIRS},
    {"tanh approx f16|bf16|f32", "1 1", .scalar = hyperbolic_tangent},
    {"tanh approx f16x2|bf16x2", "1 1", hyperbolic_tangent, .flow = CT_SIM_FLOW_PAIRS},
    {0}};
