/* cvt. Its first type is the destination's, and its second the source's. */
#include "sim/instructions/floats.h"

typedef __int128 wide;

static uint64_t clamped(wide value, const ct_sim_element *type)
{
    bool is_signed = type->kind == 's';
    wide most = ct_sim_low_bits(type->bits - is_signed), least = is_signed ? -most - 1 : 0;
    return (uint64_t)(value < least ? least : value > most ? most : value);
}

static uint64_t resize(ct_sim_values *v)
{
    return v->a;
}

static uint64_t saturate(ct_sim_values *v)
{
    return clamped(v->variant->types[1]->kind == 's' ? (wide)(int64_t)v->a : (wide)v->a,
                   v->variant->types[0]);
}

static uint64_t saturate_and_pack(ct_sim_values *v)
{
    const ct_sim_element *type = v->variant->types[0];
    uint64_t mask = ct_sim_low_bits(type->bits);
    return (v->c << type->bits | (clamped((int64_t)v->a, type) & mask)) << type->bits |
           (clamped((int64_t)v->b, type) & mask);
}

/* In a conversion, .ftz touches only an f32, and not one that becomes an f16. */
static ct_sim_number read_source(const ct_sim_variant *variant, uint64_t bits)
{
    const ct_sim_format *format = variant->types[1]->format;
    if (format == &ct_sim_f32 && ct_sim_has(variant, CT_SIM_FTZ) &&
        variant->types[0]->format != &ct_sim_f16)
        bits = ct_sim_flush(format, bits);
    ct_sim_number number = ct_sim_decode(format, bits);
    return ct_sim_has(variant, CT_SIM_TO_INTEGER)
               ? ct_sim_round_to_integer(number, variant->rounding)
               : number;
}

static uint64_t write_result(const ct_sim_variant *variant, ct_sim_number number)
{
    ct_sim_variant for_result = *variant;
    if (variant->types[0]->format != &ct_sim_f32)
        for_result.flags &= ~(uint32_t)CT_SIM_FTZ;
    return ct_sim_write_float(&for_result, number);
}

static uint64_t from_integer(ct_sim_values *v)
{
    return write_result(v->variant, ct_sim_from_integer(v->a, v->variant->types[1]->kind == 's'));
}

static uint64_t to_integer(ct_sim_values *v)
{
    const ct_sim_element *to = v->variant->types[0], *from = v->variant->types[1];
    ct_sim_number number = read_source(v->variant, v->a);
    if (number.class == CT_SIM_NAN)
        return from->bits == 64 || to->bits == 64 ? (uint64_t)1 << (to->bits - 1) : 0;
    wide magnitude = number.class == CT_SIM_INFINITE || number.exponent > 64
                         ? (wide)1 << 64
                         : (wide)(number.digits << number.exponent);
    return clamped(number.is_negative ? -magnitude : magnitude, to);
}

/* Keeps the sign and as much of the payload as fits, and makes it quiet. */
static uint64_t passed_on_nan(const ct_sim_format *to, const ct_sim_format *from, uint64_t bits)
{
    uint64_t payload = bits << (64 - from->fraction_bits) | (uint64_t)1 << 63;
    return (bits & ct_sim_sign_bit(from) ? ct_sim_sign_bit(to) : 0) | ct_sim_infinity(to) |
           payload >> (64 - to->fraction_bits);
}

static uint64_t convert_one(const ct_sim_variant *variant, uint64_t bits)
{
    const ct_sim_format *to = variant->types[0]->format, *from = variant->types[1]->format;
    ct_sim_number number = read_source(variant, bits);
    if (number.class == CT_SIM_NAN && (to == &ct_sim_f64 || from == &ct_sim_f64) &&
        !ct_sim_has(variant, CT_SIM_SAT))
        return passed_on_nan(to, from,
                             to == &ct_sim_f64 && ct_sim_has(variant, CT_SIM_FTZ) ? ct_sim_nan(from)
                                                                                  : bits);
    return write_result(variant, number);
}

static uint64_t convert(ct_sim_values *v)
{
    return convert_one(v->variant, v->a);
}

/* With nothing to do, it leaves a NaN as it is. */
static uint64_t convert_to_itself(ct_sim_values *v)
{
    return ct_sim_has(v->variant, CT_SIM_TO_INTEGER | CT_SIM_FTZ | CT_SIM_SAT) ? convert(v) : v->a;
}

static uint64_t widen_bfloat(ct_sim_values *v)
{
    return ct_sim_has(v->variant, CT_SIM_FTZ) ? convert(v) : v->a << 16;
}

static uint64_t to_tf32(ct_sim_values *v)
{
    /* .rna cuts a NaN's payload, and .satfinite takes one from it as from an infinity. */
    if (v->variant->rounding == CT_SIM_NEAREST_AWAY && ct_sim_is_nan(&ct_sim_f32, v->a))
        return ((v->a >> 13) - ct_sim_has(v->variant, CT_SIM_SATFINITE)) << 13;
    return convert(v) << 13;
}

static uint64_t convert_two(ct_sim_values *v)
{
    return convert_one(v->variant, v->a) << v->variant->types[0]->bits |
           convert_one(v->variant, v->b);
}

static uint64_t convert_pair(ct_sim_values *v)
{
    v->b = v->a;
    v->a >>= v->variant->types[1]->bits;
    return convert_two(v);
}

#define INTEGERS " u8|u16|u32|u64|s8|s16|s32|s64"
#define ROUNDED " rn|rz|rm|rp"
#define TO_INTEGER " rni|rzi|rmi|rpi"

const ct_sim_rule ct_sim_conversion_rules[] = {
    {"cvt" INTEGERS INTEGERS, "1 2", resize, .flow = CT_SIM_FLOW_MOVES},
    /* .sat is allowed only where it can matter. */
    {"cvt sat u8|u16|u32|u64 s8|s16|s32|s64", "1 2", .scalar = saturate},
    {"cvt sat s8 u8", "1 2", .scalar = saturate},
    {"cvt sat u8|s8|s16 u16", "1 2", .scalar = saturate},
    {"cvt sat u8|u16|s8|s16|s32 u32", "1 2", .scalar = saturate},
    {"cvt sat u8|u16|u32|s8|s16|s32|s64 u64", "1 2", .scalar = saturate},
    {"cvt sat s8 s16", "1 2", .scalar = saturate},
    {"cvt sat s8|s16 s32", "1 2", .scalar = saturate},
    {"cvt sat s8|s16|s32 s64", "1 2", .scalar = saturate},
    {"cvt pack sat u16|s16 s32", "b32 2 2", .scalar = saturate_and_pack},
    {"cvt pack sat u2|s2|u4|s4|u8|s8 s32 b32", "b32 2 2 b32", .scalar = saturate_and_pack},

    {"cvt" ROUNDED " ftz? sat? f32" INTEGERS, "1 2", .scalar = from_integer},
    {"cvt" ROUNDED " sat? f16|f64" INTEGERS, "1 2", .scalar = from_integer},
    {"cvt" ROUNDED " bf16 u16|u32|u64|s16|s32|s64", "1 2", .scalar = from_integer},
    {"cvt" TO_INTEGER " ftz? sat?" INTEGERS " f32", "1 2", .scalar = to_integer},
    {"cvt" TO_INTEGER " sat?" INTEGERS " f16|f64", "1 2", .scalar = to_integer},
    {"cvt" TO_INTEGER INTEGERS " bf16", "1 2", .scalar = to_integer},

    {"cvt" TO_INTEGER "? ftz? sat? f32 f32", "1 2", .scalar = convert_to_itself},
    {"cvt" TO_INTEGER "? sat? f64 f64", "1 2", .scalar = convert_to_itself},
    {"cvt" TO_INTEGER "? sat? f16 f16", "1 2", .scalar = convert},
    {"cvt" TO_INTEGER " bf16 bf16", "1 2", .scalar = convert},
    {"cvt ftz? sat? f64 f32", "1 2", .scalar = convert},
    {"cvt ftz? sat? f32 f16", "1 2", .scalar = convert},
    {"cvt sat? f64 f16", "1 2", .scalar = convert},
    {"cvt ftz? f32 bf16", "1 2", .scalar = widen_bfloat},
    {"cvt f64 bf16", "1 2", .scalar = convert},
    {"cvt" ROUNDED " ftz? sat? f32 f64", "1 2", .scalar = convert},
    {"cvt" ROUNDED " ftz? sat? f16 f32", "1 2", .scalar = convert},
    {"cvt" ROUNDED " sat? f16 f64", "1 2", .scalar = convert},
    {"cvt" ROUNDED " ftz? bf16 f32", "1 2", .scalar = convert},
    {"cvt" ROUNDED " bf16 f64", "1 2", .scalar = convert},
    {"cvt" ROUNDED "? bf16 f16", "1 2", .scalar = convert},
    {"cvt" ROUNDED "? f16 bf16", "1 2", .scalar = convert},
    {"cvt rn|rz relu satfinite? f16|bf16 f32", "1 2", .scalar = convert},
    {"cvt rn|rz satfinite f16|bf16 f32", "1 2", .scalar = convert},
    {"cvt rn|rz relu? satfinite? f16x2|bf16x2 f32", "1 2 2", .scalar = convert_two},
    {"cvt rna satfinite? tf32 f32", "1 2", .scalar = to_tf32},
    {"cvt rn|rz relu? tf32 f32", "1 2", .scalar = to_tf32},
    {"cvt rn satfinite relu? e4m3x2|e5m2x2 f32", "1 2 2", .scalar = convert_two},
    {"cvt rn satfinite relu? e4m3x2|e5m2x2 f16x2", "1 2", .scalar = convert_pair},
    {"cvt rn relu? f16x2 e4m3x2|e5m2x2", "1 2", .scalar = convert_pair},
    {0}};
