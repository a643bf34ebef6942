/* Arithmetic on integers. */
#include "sim/instructions/rule.h"

typedef __int128 wide;

static int bits_of(const ct_sim_values *v)
{
    return v->variant->types[0]->bits;
}

static wide value_of(const ct_sim_values *v, uint64_t source)
{
    return v->variant->types[0]->kind == 's' ? (wide)(int64_t)source : (wide)source;
}

static uint64_t saturated(wide value)
{
    return (uint64_t)(value < INT32_MIN ? INT32_MIN : value > INT32_MAX ? INT32_MAX : value);
}

static uint64_t add_with_carry(ct_sim_values *v, uint64_t a, uint64_t b)
{
    if (ct_sim_has(v->variant, CT_SIM_SAT))
        return saturated((wide)(int32_t)a + (int32_t)b);
    uint64_t mask = ct_sim_low_bits(bits_of(v));
    wide sum = (wide)(a & mask) + (b & mask) + v->carry;
    v->carry = sum > mask;
    return (uint64_t)sum;
}

static uint64_t add(ct_sim_values *v)
{
    return add_with_carry(v, v->a, v->b);
}

static uint64_t add_halves(ct_sim_values *v)
{
    return v->a + v->b;
}

static uint64_t subtract(ct_sim_values *v)
{
    if (ct_sim_has(v->variant, CT_SIM_SAT))
        return saturated(value_of(v, v->a) - value_of(v, v->b));
    /* A GPU adds the complement, so its flag is set when nothing was borrowed. */
    v->carry = true;
    return add_with_carry(v, v->a, ~v->b);
}

static uint64_t subtract_with_borrow(ct_sim_values *v)
{
    return add_with_carry(v, v->a, ~v->b);
}

static uint64_t multiply(ct_sim_values *v)
{
    ct_sim_u128 product = (ct_sim_u128)value_of(v, v->a) * (ct_sim_u128)value_of(v, v->b);
    return (uint64_t)(ct_sim_has(v->variant, CT_SIM_HI) ? product >> bits_of(v) : product);
}

static uint64_t multiply_add(ct_sim_values *v)
{
    return ct_sim_has(v->variant, CT_SIM_WIDE) ? multiply(v) + v->c
                                               : add_with_carry(v, multiply(v), v->c);
}

/* Some bits of a source, extended by the sign of a type. */
static int64_t field(uint64_t source, int first, int count, const ct_sim_element *type)
{
    uint64_t raised = source << (64 - first - count);
    return type->kind == 's' ? (int64_t)raised >> (64 - count) : (int64_t)(raised >> (64 - count));
}

static uint64_t multiply_24(ct_sim_values *v)
{
    const ct_sim_element *type = v->variant->types[0];
    int64_t product = field(v->a, 0, 24, type) * field(v->b, 0, 24, type);
    return add_with_carry(
        v, (uint64_t)(ct_sim_has(v->variant, CT_SIM_HI) ? product >> 16 : product), v->c);
}

static uint64_t dot_product(const ct_sim_values *v, int count)
{
    int a_bits = 32 / count, first_byte = ct_sim_has(v->variant, CT_SIM_HI) ? 2 : 0;
    uint64_t sum = v->c;
    for (int i = 0; i < count; i++)
        sum += (uint64_t)(field(v->a, i * a_bits, a_bits, v->variant->types[0]) *
                          field(v->b, (first_byte + i) * 8, 8, v->variant->types[1]));
    return sum;
}

static uint64_t dot_product_of_4(ct_sim_values *v)
{
    return dot_product(v, 4);
}

static uint64_t dot_product_of_2(ct_sim_values *v)
{
    return dot_product(v, 2);
}

static uint64_t add_distance(ct_sim_values *v)
{
    return v->c + (value_of(v, v->a) < value_of(v, v->b) ? v->b - v->a : v->a - v->b);
}

/* PTX leaves division by zero to the machine, and a GPU sets every bit. */
static uint64_t divide(ct_sim_values *v)
{
    return v->b ? (uint64_t)(value_of(v, v->a) / value_of(v, v->b)) : UINT64_MAX;
}

static uint64_t take_remainder(ct_sim_values *v)
{
    return v->b ? (uint64_t)(value_of(v, v->a) % value_of(v, v->b)) : UINT64_MAX;
}

static uint64_t absolute(ct_sim_values *v)
{
    return (int64_t)v->a < 0 ? -v->a : v->a;
}

static uint64_t negate(ct_sim_values *v)
{
    return -v->a;
}

static uint64_t extreme(ct_sim_values *v)
{
    bool takes_b = (value_of(v, v->a) < value_of(v, v->b)) == ct_sim_has(v->variant, CT_SIM_MAX);
    uint64_t result = takes_b ? v->b : v->a;
    return ct_sim_has(v->variant, CT_SIM_RELU) && (int64_t)result < 0 ? 0 : result;
}

#define INTEGERS "u16|u32|u64|s16|s32|s64"
#define LONG_INTEGERS "u32|u64|s32|s64"

const ct_sim_rule ct_sim_integer_rules[] = {
    {"add " INTEGERS, "1 1 1", add, .flow = CT_SIM_FLOW_CARRIES},
    {"add u16x2|s16x2", "1 1 1", add_halves, .flow = CT_SIM_FLOW_PAIRS},
    {"add sat s32", "1 1 1", .scalar = add},
    {"add cc " LONG_INTEGERS, "1 1 1", .scalar = add},
    {"addc cc? " LONG_INTEGERS, "1 1 1 carry", .scalar = add},
    {"sub " INTEGERS, "1 1 1", subtract, .flow = CT_SIM_FLOW_CARRIES},
    {"sub sat s32", "1 1 1", .scalar = subtract},
    {"sub cc " LONG_INTEGERS, "1 1 1", .scalar = subtract},
    {"subc cc? " LONG_INTEGERS, "1 1 1 carry", .scalar = subtract_with_borrow},
    {"mul lo " INTEGERS, "1 1 1", multiply, .flow = CT_SIM_FLOW_CARRIES},
    {"mul hi " INTEGERS, "1 1 1", .scalar = multiply},
    {"mul wide u16|u32|s16|s32", "wide 1 1", .scalar = multiply},
    {"mad lo " INTEGERS, "1 1 1 1", multiply_add, .flow = CT_SIM_FLOW_CARRIES},
    {"mad hi " INTEGERS, "1 1 1 1", .scalar = multiply_add},
    {"mad hi sat s32", "1 1 1 1", .scalar = multiply_add},
    {"mad wide u16|u32|s16|s32", "wide 1 1 wide", .scalar = multiply_add},
    {"mad hi|lo cc " LONG_INTEGERS, "1 1 1 1", .scalar = multiply_add},
    {"madc hi|lo cc? " LONG_INTEGERS, "1 1 1 1 carry", .scalar = multiply_add},
    {"mul24 hi|lo u32|s32", "1 1 1", .scalar = multiply_24},
    {"mad24 hi|lo u32|s32", "1 1 1 1", .scalar = multiply_24},
    {"mad24 hi sat s32", "1 1 1 1", .scalar = multiply_24},
    {"dp4a u32|s32 u32|s32", "1 1 2 1", .scalar = dot_product_of_4},
    {"dp2a hi|lo u32|s32 u32|s32", "1 1 2 1", .scalar = dot_product_of_2},
    {"sad " INTEGERS, "1 1 1 1", .scalar = add_distance},
    {"div " INTEGERS, "1 1 1", .scalar = divide},
    {"rem " INTEGERS, "1 1 1", .scalar = take_remainder},
    {"abs s16|s32|s64", "1 1", .scalar = absolute},
    {"neg s16|s32|s64", "1 1", negate, .flow = CT_SIM_FLOW_CARRIES},
    {"min|max " INTEGERS, "1 1 1", .scalar = extreme},
    {"min|max relu s32", "1 1 1", .scalar = extreme},
    {"min|max u16x2", "1 1 1", extreme, .flow = CT_SIM_FLOW_PAIRS},
    {"min|max relu? s16x2", "1 1 1", extreme, .flow = CT_SIM_FLOW_PAIRS},
    {0}};
