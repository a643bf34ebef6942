/* Operands that are likely to tell two ways of computing apart. None is made with the simulator's
 * arithmetic, and a change here needs the answers to be recorded again. */
#include "trial.h"

static int draw_between(trial *it, int least, int most)
{
    return least + (int)(draw(it) % (uint64_t)(most - least + 1));
}

/* An instruction reads a tf32 from an f32's bits. */
static const ct_sim_format *format_of(const ct_sim_element *type)
{
    return type->format == &ct_sim_tf32 ? &ct_sim_f32 : type->format;
}

/* 1.fraction * 2^exponent, or the nearest thing to it that the format has. */
static uint64_t make_float(const ct_sim_format *format, int exponent, uint64_t fraction)
{
    int bias = (1 << (format->exponent_bits - 1)) - 1, field = exponent + bias;
    uint64_t one = (uint64_t)1 << format->fraction_bits;
    fraction &= one - 1;
    if (field < 1)
        return field < -62 ? 0 : (one | fraction) >> (1 - field);
    return (uint64_t)(field > 2 * bias ? 2 * bias : field) * one | fraction;
}

static uint64_t edge_float(const ct_sim_format *format, int index)
{
    uint64_t normal = (uint64_t)1 << format->fraction_bits, one = ct_sim_one(format);
    uint64_t infinity = ct_sim_sign_bit(format) - normal;
    const uint64_t edges[EDGE_COUNT / 2] = {
        0,
        1,
        normal - 1,
        normal,
        one - normal,
        one - 1,
        one,
        one + 1,
        one + normal / 2,
        one + normal + normal / 4,
        make_float(format, 31, 0),
        make_float(format, -format->fraction_bits - 1, 0),
        infinity - 1,
        infinity,
        infinity | (0x2345678abcdef1 & (normal / 2 - 1)),
        infinity | normal / 2 | (0x7654321fedcba6 & (normal - 1)),
    };
    return edges[index / 2] | (index % 2 ? ct_sim_sign_bit(format) : 0);
}

static uint64_t edge_integer(int bits, int index)
{
    uint64_t sign = (uint64_t)1 << (bits - 1);
    const uint64_t edges[EDGE_COUNT] = {
        0,
        1,
        2,
        3,
        7,
        8,
        15,
        16,
        31,
        32,
        33,
        63,
        64,
        127,
        128,
        255,
        256,
        0x7fff,
        0x8000,
        0xffff,
        0x800000,
        0x7fffffff,
        1U << 31,
        UINT32_MAX,
        sign - 1,
        sign,
        sign + 1,
        UINT64_MAX,
        -(uint64_t)2,
        -(uint64_t)129,
        -(uint64_t)32769,
        1ULL << 32,
    };
    return edges[index] & ct_sim_low_bits(bits);
}

static uint64_t edge_element(const ct_sim_element *type, int index)
{
    return type->format ? edge_float(format_of(type), index) : edge_integer(type->bits, index);
}

uint64_t edge_operand(trial *it, const ct_sim_element *type, int index)
{
    uint64_t value = edge_element(type, index);
    if (type->count == 2)
        value |= edge_element(type, draw_between(it, 0, EDGE_COUNT - 1)) << type->bits;
    return value;
}

/* Few digits make ties, and a run of ones makes carries. */
static uint64_t random_fraction(trial *it, const ct_sim_format *format)
{
    uint64_t fraction = draw(it),
             tail = ct_sim_low_bits(draw_between(it, 0, format->fraction_bits));
    switch (draw(it) % 4) {
    case 0:
        return fraction & ~tail;
    case 1:
        return (fraction & ~tail) | (tail + 1);
    case 2:
        return draw(it) % 2 ? fraction | tail : fraction | ~tail;
    default:
        return fraction;
    }
}

static uint64_t random_float(trial *it, const ct_sim_format *format, uint64_t other)
{
    /* Where some format or integer ends, or a product of two such numbers does. */
    static const int borders[] = {-1074, -1022, -537, -511, -149, -133, -126, -75, -63, -24, -14,
                                  -9,    7,     8,    15,   23,   31,   52,   63,  127, 511, 1023};
    uint64_t sign = draw(it) & ct_sim_sign_bit(format), fraction = random_fraction(it, format);
    switch (draw(it) % 8) {
    case 0:
        return draw(it);
    case 1:
        return (other + (uint64_t)draw_between(it, -2, 2)) ^ sign;
    case 2:
    case 3: {
        int border = borders[draw(it) % COUNT(borders)];
        return sign | make_float(format, border + draw_between(it, -2, 1), fraction);
    }
    case 4:
        return sign | make_float(format, draw_between(it, -30, 30), fraction);
    default:
        return sign | make_float(format, draw_between(it, -3, 3), fraction);
    }
}

static uint64_t random_integer(trial *it, int bits, uint64_t other)
{
    uint64_t value = draw(it), flip = draw(it) % 2 ? UINT64_MAX : 0;
    int length = draw_between(it, 1, bits);
    switch (draw(it) % 8) {
    case 0:
    case 1:
        return value % 70;
    case 2:
        return (other + value % 3 - 1) ^ flip;
    case 3:
        return (value & ct_sim_low_bits(length)) ^ flip;
    case 4:
        return ((value << (length - 1)) + draw(it) % 3 - 1) ^ flip;
    case 5:
        return other ^ (value & ct_sim_low_bits(length));
    default:
        return value;
    }
}

uint64_t random_operand(trial *it, const ct_sim_element *type, uint64_t other)
{
    uint64_t value = 0;
    for (int at = 0; at < type->count * type->bits; at += type->bits) {
        uint64_t element = type->format ? random_float(it, format_of(type), other >> at)
                                        : random_integer(it, type->bits, other >> at);
        value |= (element & ct_sim_low_bits(type->bits)) << at;
    }
    return value;
}

static uint64_t matrix_element(trial *it, const ct_sim_element *type, int warp)
{
    static const struct {
        int least, most;
    } spreads[] = {{0, 0}, {-1, 1}, {-3, 3}, {-12, 4}, {-26, -8}, {-80, -55}, {-140, 20}, {4, 64}};
    const ct_sim_format *format = format_of(type);
    bool has_edges = warp / COUNT(spreads) % 2;
    if (has_edges && draw(it) % (format ? 64 : 2) == 0)
        return edge_element(type, draw_between(it, 0, EDGE_COUNT - 1));
    if (!format)
        return draw(it);
    uint64_t sign = draw(it) & ct_sim_sign_bit(format), fraction = random_fraction(it, format);
    if (has_edges && draw(it) % 4)
        return sign;
    size_t spread = (size_t)warp % COUNT(spreads);
    return sign | make_float(format, draw_between(it, spreads[spread].least, spreads[spread].most),
                             fraction);
}

uint64_t matrix_operand(trial *it, const ct_sim_element *type, int warp)
{
    uint64_t value = 0;
    for (int at = 0; at < 32; at += type->bits)
        value |= (matrix_element(it, type, warp) & ct_sim_low_bits(type->bits)) << at;
    return value;
}
