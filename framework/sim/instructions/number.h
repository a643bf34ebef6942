/* Floating-point arithmetic in integers, for every format and rounding that PTX has.
 *
 * A sum, product, quotient or root keeps enough bits that rounding it once, with ct_sim_encode,
 * gives what rounding the true result would. */
#ifndef CT_SIM_INSTRUCTIONS_NUMBER_H
#define CT_SIM_INSTRUCTIONS_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

typedef unsigned __int128 ct_sim_u128;

typedef struct {
    int exponent_bits, fraction_bits;
    /* e4m3 spends its highest exponent on numbers, but for one NaN. */
    bool lacks_infinity;
} ct_sim_format;

/* A tf32 is these 19 bits at the top of 32. */
extern const ct_sim_format ct_sim_e4m3, ct_sim_e5m2, ct_sim_f16, ct_sim_bf16, ct_sim_tf32,
    ct_sim_f32, ct_sim_f64;

typedef enum {
    CT_SIM_NEAREST,
    CT_SIM_TOWARD_ZERO,
    CT_SIM_DOWN,
    CT_SIM_UP,
    CT_SIM_NEAREST_AWAY
} ct_sim_rounding;

/* Only ct_sim_decode tells subnormal from normal. */
typedef enum {
    CT_SIM_ZERO = 1,
    CT_SIM_SUBNORMAL = 2,
    CT_SIM_NORMAL = 4,
    CT_SIM_INFINITE = 8,
    CT_SIM_NAN = 16
} ct_sim_class;

/* Its magnitude is digits * 2^exponent. */
typedef struct {
    ct_sim_u128 digits;
    int exponent;
    ct_sim_class class;
    bool is_negative;
} ct_sim_number;

static inline uint64_t ct_sim_low_bits(int count)
{
    return count >= 64 ? UINT64_MAX : ((uint64_t)1 << count) - 1;
}

static inline uint64_t ct_sim_sign_bit(const ct_sim_format *format)
{
    return (uint64_t)1 << (format->exponent_bits + format->fraction_bits);
}

/* One more than the bits of the greatest finite value, so NaN in e4m3. */
static inline uint64_t ct_sim_infinity(const ct_sim_format *format)
{
    return ct_sim_sign_bit(format) -
           (format->lacks_infinity ? 1 : (uint64_t)1 << format->fraction_bits);
}

static inline uint64_t ct_sim_one(const ct_sim_format *format)
{
    return ct_sim_low_bits(format->exponent_bits - 1) << format->fraction_bits;
}

static inline uint64_t ct_sim_magnitude(const ct_sim_format *format, uint64_t bits)
{
    return bits & (ct_sim_sign_bit(format) - 1);
}

static inline bool ct_sim_is_nan(const ct_sim_format *format, uint64_t bits)
{
    return ct_sim_magnitude(format, bits) + format->lacks_infinity > ct_sim_infinity(format);
}

/* The NaN that a GPU makes when it has none to pass on. */
uint64_t ct_sim_nan(const ct_sim_format *format);

/* A subnormal becomes a zero of its sign. */
uint64_t ct_sim_flush(const ct_sim_format *format, uint64_t bits);

ct_sim_number ct_sim_decode(const ct_sim_format *format, uint64_t bits);
uint64_t ct_sim_encode(const ct_sim_format *format, ct_sim_number number, ct_sim_rounding rounding);

ct_sim_number ct_sim_from_integer(uint64_t value, bool is_signed);
ct_sim_number ct_sim_from_double(double value);
double ct_sim_to_double(ct_sim_number number);

/* The result's exponent is not negative. */
ct_sim_number ct_sim_round_to_integer(ct_sim_number number, ct_sim_rounding rounding);

/* Each operand is a decoded number, or in a sum the product of two. The rounding only chooses the
 * sign of a zero. */
ct_sim_number ct_sim_sum(ct_sim_number a, ct_sim_number b, ct_sim_rounding rounding);
ct_sim_number ct_sim_product(ct_sim_number a, ct_sim_number b);
ct_sim_number ct_sim_quotient(ct_sim_number a, ct_sim_number b);
ct_sim_number ct_sim_root(ct_sim_number a);

#endif
