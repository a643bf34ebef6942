/* Reading and writing one lane, on the host and on the device. A lane travels as its bits, in the
 * low end of a ct_uint128. */
#ifndef CT_ELEMENTS_LANE_H
#define CT_ELEMENTS_LANE_H

#include <cuterion/internal/narrow.h>
#include <cuterion/types.h>

typedef uint16_t __attribute__((may_alias)) ct_any16;
typedef uint32_t __attribute__((may_alias)) ct_any32;
typedef uint64_t __attribute__((may_alias)) ct_any64;

CT_INLINE bool ct_scalar_is_float(ct_scalar scalar)
{
    return scalar >= CT_FP8_E4M3;
}

CT_INLINE bool ct_scalar_is_signed_integer(ct_scalar scalar)
{
    return scalar >= CT_INT8 && scalar <= CT_INT128;
}

CT_INLINE unsigned ct_scalar_size(ct_scalar scalar)
{
    if (scalar == CT_BOOL)
        return 1;
    if (scalar <= CT_INT128)
        return 1U << (scalar - (scalar >= CT_INT8 ? CT_INT8 : CT_UINT8));
    if (scalar <= CT_BFLOAT16)
        return scalar <= CT_FP8_E5M2 ? 1 : 2;
    return scalar == CT_FLOAT ? 4 : 8;
}

CT_INLINE ct_uint128 ct_scalar_top_bit(ct_scalar scalar)
{
    return (ct_uint128)1 << (8 * ct_scalar_size(scalar) - 1);
}

CT_INLINE ct_uint128 ct_scalar_mask(ct_scalar scalar)
{
    return 2 * ct_scalar_top_bit(scalar) - 1;
}

CT_INLINE ct_narrow_format_ ct_scalar_narrow_format(ct_scalar scalar)
{
    if (scalar <= CT_FP8_E5M2)
        return scalar == CT_FP8_E4M3 ? ct_fp8_e4m3_format_() : ct_fp8_e5m2_format_();
    return scalar == CT_HALF ? ct_half_format_() : ct_bfloat16_format_();
}

CT_INLINE int ct_scalar_fraction_bits(ct_scalar scalar)
{
    if (scalar >= CT_FLOAT)
        return scalar == CT_FLOAT ? 23 : 52;
    return ct_scalar_narrow_format(scalar).fraction_bits;
}

CT_INLINE ct_uint128 ct_lane_load(ct_scalar scalar, const void *address)
{
    const ct_any64 *words = (const ct_any64 *)address;
    switch (ct_scalar_size(scalar)) {
    case 1:
        return *(const uint8_t *)address;
    case 2:
        return *(const ct_any16 *)address;
    case 4:
        return *(const ct_any32 *)address;
    case 8:
        return words[0];
    default:
        return (ct_uint128)words[1] << 64 | words[0];
    }
}

CT_INLINE void ct_lane_store(ct_scalar scalar, void *address, ct_uint128 bits)
{
    ct_any64 *words = (ct_any64 *)address;
    switch (ct_scalar_size(scalar)) {
    case 1:
        *(uint8_t *)address = (uint8_t)bits;
        break;
    case 2:
        *(ct_any16 *)address = (uint16_t)bits;
        break;
    case 4:
        *(ct_any32 *)address = (uint32_t)bits;
        break;
    case 8:
        words[0] = (uint64_t)bits;
        break;
    default:
        words[0] = (uint64_t)bits;
        words[1] = (uint64_t)(bits >> 64);
    }
}

/* Extends the sign of a signed integer to 128 bits. */
CT_INLINE ct_uint128 ct_lane_extend(ct_scalar scalar, ct_uint128 bits)
{
    const ct_uint128 top = ct_scalar_top_bit(scalar);
    return ct_scalar_is_signed_integer(scalar) ? (bits ^ top) - top : bits;
}

/* How many bits a lane takes in its element. */
CT_INLINE unsigned ct_lane_width(const ct_lane *lane)
{
    return lane->bit_width ? lane->bit_width : 8 * ct_scalar_size(lane->scalar);
}

/* The bytes of its element that hold some of a lane. */
CT_INLINE uint32_t ct_lane_first_byte(const ct_lane *lane)
{
    return lane->offset + lane->bit_offset / 8U;
}

CT_INLINE unsigned ct_lane_byte_count(const ct_lane *lane)
{
    return (lane->bit_offset % 8U + ct_lane_width(lane) + 7) / 8;
}

/* The bits of its scalar that a bit-field takes. */
CT_INLINE uint64_t ct_lane_bit_mask(const ct_lane *lane)
{
    return UINT64_MAX >> (64 - lane->bit_width) << lane->bit_offset;
}

/* A bit-field travels as its scalar would with the same value. */
CT_INLINE ct_uint128 ct_lane_read(const ct_lane *lane, const void *element)
{
    const ct_uint128 bits = ct_lane_load(lane->scalar, (const char *)element + lane->offset);
    if (!lane->bit_width)
        return bits;
    const uint64_t top = UINT64_C(1) << (lane->bit_width - 1);
    const uint64_t field = (uint64_t)bits >> lane->bit_offset & (2 * top - 1);
    if (!ct_scalar_is_signed_integer(lane->scalar))
        return field;
    return ((field ^ top) - top) & ct_scalar_mask(lane->scalar);
}

/* A value that is too wide for a bit-field wraps. */
CT_INLINE void ct_lane_write(const ct_lane *lane, void *element, ct_uint128 bits)
{
    char *address = (char *)element + lane->offset;
    if (lane->bit_width) {
        const uint64_t mask = ct_lane_bit_mask(lane);
        const uint64_t others = (uint64_t)ct_lane_load(lane->scalar, address) & ~mask;
        bits = others | ((uint64_t)bits << lane->bit_offset & mask);
    }
    ct_lane_store(lane->scalar, address, bits);
}

/* The value of a float lane, exactly. */
CT_INLINE double ct_lane_decode(ct_scalar scalar, ct_uint128 bits)
{
    const uint64_t wide = (uint64_t)bits;
    const uint32_t word = (uint32_t)bits;
    if (scalar == CT_DOUBLE) {
        double value;
        memcpy(&value, &wide, sizeof value);
        return value;
    }
    if (scalar == CT_FLOAT) {
        float value;
        memcpy(&value, &word, sizeof value);
        return value;
    }
    return ct_narrow_decode_(ct_scalar_narrow_format(scalar), word);
}

/* The nearest value that a float lane holds. */
CT_INLINE ct_uint128 ct_lane_encode(ct_scalar scalar, double value)
{
    if (scalar == CT_DOUBLE) {
        uint64_t bits;
        memcpy(&bits, &value, sizeof bits);
        return bits;
    }
    if (scalar == CT_FLOAT) {
        const float rounded = (float)value;
        uint32_t bits;
        memcpy(&bits, &rounded, sizeof bits);
        return bits;
    }
    return ct_narrow_encode_(ct_scalar_narrow_format(scalar), value);
}

/* An integer, its sign extended, as C converts it to the lane's type. */
CT_INLINE ct_uint128 ct_lane_from_integer(ct_scalar scalar, ct_int128 value)
{
    if (ct_scalar_is_float(scalar))
        return ct_lane_encode(scalar, (double)value);
    return scalar == CT_BOOL ? value != 0 : (ct_uint128)value & ct_scalar_mask(scalar);
}

/* Numbers the values of a lane in order, one apart; 0 and -0 share a rank. */
CT_INLINE ct_uint128 ct_lane_rank(ct_scalar scalar, ct_uint128 bits)
{
    const ct_uint128 top = ct_scalar_top_bit(scalar);
    if (ct_scalar_is_float(scalar))
        return bits & top ? top - (bits ^ top) : top + bits;
    return ct_scalar_is_signed_integer(scalar) ? bits ^ top : bits;
}

CT_INLINE ct_uint128 ct_lane_from_rank(ct_scalar scalar, ct_uint128 rank)
{
    const ct_uint128 top = ct_scalar_top_bit(scalar);
    if (ct_scalar_is_float(scalar))
        return rank < top ? top | (top - rank) : rank - top;
    return ct_scalar_is_signed_integer(scalar) ? rank ^ top : rank;
}

/* How far apart two values are: the difference of integers, or the ULP between floats. */
CT_INLINE ct_uint128 ct_lane_distance(ct_scalar scalar, ct_uint128 a, ct_uint128 b)
{
    const ct_uint128 from = ct_lane_rank(scalar, a), to = ct_lane_rank(scalar, b);
    return from < to ? to - from : from - to;
}

#endif
