/* Logic, shifts, and instructions on fields of bits. */
#include "sim/instructions/rule.h"

static const uint64_t NOT_FOUND = UINT32_MAX;

static unsigned bits_of(const ct_sim_values *v)
{
    return v->variant->types[0]->bits;
}

static bool is_signed(const ct_sim_values *v)
{
    return v->variant->types[0]->kind == 's';
}

static uint64_t logic(ct_sim_values *v)
{
    return ct_sim_has(v->variant, CT_SIM_AND)  ? v->a & v->b
           : ct_sim_has(v->variant, CT_SIM_OR) ? v->a | v->b
                                               : v->a ^ v->b;
}

static uint64_t invert(ct_sim_values *v)
{
    return ~v->a;
}

static uint64_t is_zero(ct_sim_values *v)
{
    return v->a == 0;
}

static uint64_t look_up(ct_sim_values *v)
{
    uint64_t result = 0;
    for (int entry = 0; entry < 8; entry++)
        if (v->d >> entry & 1)
            result |= (entry & 4 ? v->a : ~v->a) & (entry & 2 ? v->b : ~v->b) &
                      (entry & 1 ? v->c : ~v->c);
    return result;
}

static uint64_t shift_left(ct_sim_values *v)
{
    return v->b < 64 ? v->a << v->b : 0;
}

static uint64_t shift_right(ct_sim_values *v)
{
    if (is_signed(v))
        return (uint64_t)((int64_t)v->a >> (v->b < 64 ? v->b : 63));
    return v->b < 64 ? v->a >> v->b : 0;
}

/* A count of bits, as .clamp or .wrap reads it. */
static int limited(const ct_sim_values *v, uint64_t count)
{
    return (int)(ct_sim_has(v->variant, CT_SIM_CLAMP) && count > 31 ? 32 : count & 31);
}

static uint64_t shift_funnel(ct_sim_values *v)
{
    uint64_t both = v->b << 32 | v->a;
    int count = limited(v, v->c);
    return both >> (ct_sim_has(v->variant, CT_SIM_LEFT) ? 32 - count : count);
}

static uint64_t count_ones(ct_sim_values *v)
{
    return (uint64_t)__builtin_popcountll(v->a);
}

static uint64_t count_leading_zeros(ct_sim_values *v)
{
    return v->a ? (uint64_t)__builtin_clzll(v->a) + bits_of(v) - 64 : bits_of(v);
}

static uint64_t find_highest(ct_sim_values *v)
{
    uint64_t a = is_signed(v) && (int64_t)v->a < 0 ? ~v->a : v->a;
    if (!a)
        return NOT_FOUND;
    uint64_t place = (uint64_t)(63 - __builtin_clzll(a));
    return ct_sim_has(v->variant, CT_SIM_SHIFTAMT) ? bits_of(v) - 1 - place : place;
}

static uint64_t find_nth(ct_sim_values *v)
{
    int64_t offset = (int64_t)v->c, step = offset < 0 ? -1 : 1;
    if (offset == 0)
        return v->b < 32 && v->a >> v->b & 1 ? v->b : NOT_FOUND;
    for (uint64_t place = v->b; place < 32; place += (uint64_t)step)
        if (v->a >> place & 1 && (offset -= step) == 0)
            return place;
    return NOT_FOUND;
}

static uint64_t reverse(ct_sim_values *v)
{
    uint64_t a = __builtin_bswap64(v->a);
    a = (a & 0x0f0f0f0f0f0f0f0f) << 4 | (a >> 4 & 0x0f0f0f0f0f0f0f0f);
    a = (a & 0x3333333333333333) << 2 | (a >> 2 & 0x3333333333333333);
    a = (a & 0x5555555555555555) << 1 | (a >> 1 & 0x5555555555555555);
    return a >> (64 - bits_of(v));
}

/* The low bits of a value, extended by the instruction's sign. */
static uint64_t low_field(const ct_sim_values *v, uint64_t value, int length)
{
    uint64_t mask = ct_sim_low_bits(length);
    bool is_negative = is_signed(v) && value & mask & ~(mask >> 1);
    return is_negative ? value | ~mask : value & mask;
}

/* A field's position or length. */
static int measure(const ct_sim_values *v, uint64_t source)
{
    /* The manual says that only the low byte counts, but for 64 bits a GPU reads all. */
    return (int)(v->variant->types[0]->bits == 64 && source > 0xff ? 0xff : source & 0xff);
}

static uint64_t extract(ct_sim_values *v)
{
    v->b = (uint64_t)measure(v, v->b);
    return low_field(v, shift_right(v), measure(v, v->c));
}

static uint64_t insert(ct_sim_values *v)
{
    int first = measure(v, v->c);
    if (first >= 64)
        return v->b;
    uint64_t mask = ct_sim_low_bits(measure(v, v->d)) << first;
    return (v->b & ~mask) | (v->a << first & mask);
}

static uint64_t extend(ct_sim_values *v)
{
    return low_field(v, v->a, limited(v, v->b));
}

static uint64_t make_mask(ct_sim_values *v)
{
    return ct_sim_low_bits(limited(v, v->b)) << limited(v, v->a);
}

static uint64_t permute(ct_sim_values *v)
{
    uint64_t modes = v->variant->choice, both = v->b << 32 | v->a, result = 0;
    uint64_t selectors = modes ? modes >> 16 * (v->c & 3) : v->c;
    for (int i = 0; i < 4; i++, selectors >>= 4) {
        uint64_t byte = both >> 8 * (selectors & 7) & 0xff;
        result |= (selectors & 8 ? (byte >> 7) * 0xff : byte) << 8 * i;
    }
    return result;
}

#define MOVES_BY(operands) .flow = CT_SIM_FLOW_MOVES, .controls = (operands)

const ct_sim_rule ct_sim_bit_rules[] = {
    {"and pred|b16|b32|b64", "1 1 1", logic, .flow = CT_SIM_FLOW_AND},
    {"or pred|b16|b32|b64", "1 1 1", logic, .flow = CT_SIM_FLOW_OR},
    {"xor pred|b16|b32|b64", "1 1 1", logic, .flow = CT_SIM_FLOW_BITWISE},
    {"not pred|b16|b32|b64", "1 1", invert, .flow = CT_SIM_FLOW_BITWISE},
    {"cnot b16|b32|b64", "1 1", .scalar = is_zero},
    {"lop3 b32", "1 1 1 1 1", look_up, .flow = CT_SIM_FLOW_BITWISE},
    {"shl b16|b32|b64", "1 1 u32", shift_left, MOVES_BY(1 << 2)},
    {"shr b16|b32|b64|u16|u32|u64|s16|s32|s64", "1 1 u32", shift_right, MOVES_BY(1 << 2)},
    {"shf l|r clamp|wrap b32", "1 1 1 u32", shift_funnel, MOVES_BY(1 << 3)},
    {"popc b32|b64", "u32 1", .scalar = count_ones},
    {"clz b32|b64", "u32 1", .scalar = count_leading_zeros},
    {"bfind shiftamt? u32|u64|s32|s64", "u32 1", .scalar = find_highest},
    {"fns b32", "1 1 u32 s32", .scalar = find_nth},
    {"brev b32|b64", "1 1", reverse, MOVES_BY(0)},
    {"bfe u32|u64|s32|s64", "1 1 u32 u32", extract, MOVES_BY(1 << 2 | 1 << 3)},
    {"bfi b32|b64", "1 1 1 u32 u32", insert, MOVES_BY(1 << 3 | 1 << 4)},
    {"szext clamp|wrap u32|s32", "1 1 u32", extend, MOVES_BY(1 << 2)},
    {"bmsk clamp|wrap b32", "1 u32 u32", .scalar = make_mask},
    {"prmt b32 f4e|b4e|rc8|ecl|ecr|rc16?", "1 1 1 1", permute, MOVES_BY(1 << 3)},
    {0}};
