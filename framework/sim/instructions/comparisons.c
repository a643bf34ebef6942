/* set, setp and testp. */
#include "sim/instructions/rule.h"

/* An integer that is ordered as the float is, with both zeros equal. */
static int64_t rank_of(const ct_sim_variant *variant, const ct_sim_format *format, uint64_t bits)
{
    if (ct_sim_has(variant, CT_SIM_FTZ))
        bits = ct_sim_flush(format, bits);
    int64_t magnitude = (int64_t)ct_sim_magnitude(format, bits);
    return bits & ct_sim_sign_bit(format) ? -magnitude : magnitude;
}

static bool holds(const ct_sim_variant *variant, const ct_sim_element *type, uint64_t a, uint64_t b)
{
    const ct_sim_format *format = type->format;
    if (format) {
        if (ct_sim_is_nan(format, a) || ct_sim_is_nan(format, b))
            return variant->choice & CT_SIM_UNORDERED;
        a = (uint64_t)rank_of(variant, format, a);
        b = (uint64_t)rank_of(variant, format, b);
    }
    bool is_less = format || type->kind == 's' ? (int64_t)a < (int64_t)b : a < b;
    return variant->choice & (is_less ? CT_SIM_LESS : a == b ? CT_SIM_EQUAL : CT_SIM_GREATER);
}

/* With the third source, if the opcode says how. */
static bool combined(const ct_sim_values *v, bool outcome)
{
    bool c = v->c != 0;
    return ct_sim_has(v->variant, CT_SIM_AND)  ? outcome && c
           : ct_sim_has(v->variant, CT_SIM_OR) ? outcome || c
                                               : outcome != c;
}

static uint64_t set_predicate(ct_sim_values *v)
{
    bool outcome = holds(v->variant, v->variant->types[0], v->a, v->b);
    v->second = combined(v, !outcome);
    return combined(v, outcome);
}

static uint64_t set_predicate_for_each_half(ct_sim_values *v)
{
    v->second = combined(v, holds(v->variant, v->variant->types[0], v->a >> 16, v->b >> 16));
    return combined(v, holds(v->variant, v->variant->types[0], v->a & 0xffff, v->b & 0xffff));
}

static uint64_t set(ct_sim_values *v)
{
    const ct_sim_format *format = v->variant->types[0]->format;
    if (!combined(v, holds(v->variant, v->variant->types[1], v->a, v->b)))
        return 0;
    return format ? ct_sim_one(format) : UINT64_MAX;
}

static uint64_t test_class(ct_sim_values *v)
{
    return (ct_sim_decode(v->variant->types[0]->format, v->a).class & v->variant->choice) != 0;
}

#define EQUALITY " eq|ne "
#define ORDER " eq|ne|lt|le|gt|ge "
#define UNSIGNED_ORDER " eq|ne|lt|le|gt|ge|lo|ls|hi|hs "
#define FLOAT_ORDER " eq|ne|lt|le|gt|ge|equ|neu|ltu|leu|gtu|geu|num|nan "

/* Each comparison may be combined with a predicate. */
#define COMPARE(name, order, types, operands, ...)                    \
    {name order types, operands, __VA_ARGS__},                        \
    {                                                                 \
        name order "and|or|xor " types, operands " pred", __VA_ARGS__ \
    }
#define SETP(order, types)                                              \
    COMPARE("setp", order, types, "pred 1 1", .scalar = set_predicate), \
        COMPARE("setp", order, types, "pred*2 1 1", .scalar = set_predicate)
#define SET(order, types) COMPARE("set", order, types, "1 2 2", .scalar = set)
#define SET_PAIRS(types) COMPARE("set", FLOAT_ORDER, types, "1 2 2", set, .flow = CT_SIM_FLOW_PAIRS)

const ct_sim_rule ct_sim_comparison_rules[] = {
    SETP(EQUALITY, "b16|b32|b64"),
    SETP(ORDER, "s16|s32|s64"),
    SETP(UNSIGNED_ORDER, "u16|u32|u64"),
    SETP(FLOAT_ORDER, "ftz? f32"),
    SETP(FLOAT_ORDER, "f64"),
    COMPARE("setp", FLOAT_ORDER, "ftz? f16", "pred 1 1", .scalar = set_predicate),
    COMPARE("setp", FLOAT_ORDER, "bf16", "pred 1 1", .scalar = set_predicate),
    COMPARE("setp", FLOAT_ORDER, "ftz? f16x2", "pred*2 1 1", .scalar = set_predicate_for_each_half),
    COMPARE("setp", FLOAT_ORDER, "bf16x2", "pred*2 1 1", .scalar = set_predicate_for_each_half),
    SET(EQUALITY, "u32|s32|f32 b16|b32|b64"),
    SET(ORDER, "u32|s32|f32 s16|s32|s64"),
    SET(UNSIGNED_ORDER, "u32|s32|f32 u16|u32|u64"),
    SET(FLOAT_ORDER, "ftz? u32|s32|f32 f32"),
    SET(FLOAT_ORDER, "u32|s32|f32 f64"),
    SET(FLOAT_ORDER, "ftz? u16|s16|u32|s32|f16 f16"),
    SET(FLOAT_ORDER, "u16|s16|u32|s32|bf16 bf16"),
    SET_PAIRS("ftz? u32|s32|f16x2 f16x2"),
    SET_PAIRS("u32|s32|bf16x2 bf16x2"),
    {"testp finite|infinite|number|notanumber|normal|subnormal f32|f64", "pred 1",
     .scalar = test_class},
    {0}};
