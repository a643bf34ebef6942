/* What `atom` and `red` compute. */
#include "sim/form.h"
#include "sim/instructions/branchless.h"
#include "sim/instructions/number.h"
#include "sim/instructions/pattern.h"

#include <stdio.h>

static uint64_t sum(const ct_sim_format *format, uint64_t a, uint64_t b)
{
    return ct_sim_encode(
        format, ct_sim_sum(ct_sim_decode(format, a), ct_sim_decode(format, b), CT_SIM_NEAREST),
        CT_SIM_NEAREST);
}

/* Global memory has an adder of its own, which flushes subnormals. */
static uint64_t sum_f32(uint64_t a, uint64_t b, bool is_shared)
{
    const float one = float_of((uint32_t)a), other = float_of((uint32_t)b);
    const float total = is_shared ? one + other : flushed(flushed(one) + flushed(other));
    return total == total ? bits_of_float(total) : ct_sim_nan(&ct_sim_f32);
}

static uint64_t sum_f64(uint64_t a, uint64_t b, bool is_shared)
{
    const double total = double_of(a) + double_of(b);
    if (total == total)
        return bits_of_double(total);
    const uint64_t quiet = (uint64_t)is_shared << 51;
    const uint64_t first = is_shared ? a : b, second = is_shared ? b : a;
    return ct_sim_is_nan(&ct_sim_f64, first)    ? first | quiet
           : ct_sim_is_nan(&ct_sim_f64, second) ? second | quiet
                                                : sum(&ct_sim_f64, a, b);
}

static uint64_t extreme(const ct_sim_format *format, uint64_t a, uint64_t b, bool is_max)
{
    a &= 0xffff;
    b &= 0xffff;
    if (ct_sim_is_nan(format, a))
        return ct_sim_is_nan(format, b) ? ct_sim_nan(format) : b;
    bool is_a_less = (a | b) & ct_sim_sign_bit(format) ? a > b : a < b;
    return !ct_sim_is_nan(format, b) && is_a_less == is_max ? b : a;
}

#define ATOMIC(name, type, value)                                                       \
    static uint64_t name(uint64_t old, uint64_t first, uint64_t second, bool is_shared) \
    {                                                                                   \
        type a = (type)old, b = (type)first, c = (type)second;                          \
        (void)a, (void)c, (void)is_shared;                                              \
        return (uint64_t)(type)(value);                                                 \
    }

/* The value is that of a 16-bit a and b. */
#define HALVES(name, value)       \
    ATOMIC(name, uint16_t, value) \
    ATOMIC(name##x2, uint32_t,    \
           name(a, b, 0, is_shared) | name(a >> 16, b >> 16, 0, is_shared) << 16)

ATOMIC(and_bits, uint64_t, a &b)
ATOMIC(or_bits, uint64_t, a | b)
ATOMIC(xor_bits, uint64_t, a ^ b)
ATOMIC(exchange, uint64_t, b)
ATOMIC(swap_16, uint16_t, a == b ? c : a)
ATOMIC(swap_32, uint32_t, a == b ? c : a)
ATOMIC(swap_64, uint64_t, a == b ? c : a)
ATOMIC(add_64, uint64_t, a + b)
ATOMIC(increment, uint32_t, a >= b ? 0 : a + 1)
ATOMIC(decrement, uint32_t, a == 0 || a > b ? b : a - 1)
ATOMIC(min_u32, uint32_t, a < b ? a : b)
ATOMIC(max_u32, uint32_t, a > b ? a : b)
ATOMIC(min_s32, uint32_t, (int32_t)a < (int32_t)b ? a : b)
ATOMIC(max_s32, uint32_t, (int32_t)a > (int32_t)b ? a : b)
ATOMIC(min_u64, uint64_t, a < b ? a : b)
ATOMIC(max_u64, uint64_t, a > b ? a : b)
ATOMIC(min_s64, int64_t, a < b ? a : b)
ATOMIC(max_s64, int64_t, a > b ? a : b)
ATOMIC(add_f32, uint32_t, sum_f32(a, b, is_shared))
ATOMIC(add_f64, uint64_t, sum_f64(a, b, is_shared))
HALVES(add_f16, sum(&ct_sim_f16, a, b))
HALVES(add_bf16, sum(&ct_sim_bf16, a, b))
HALVES(min_f16, extreme(&ct_sim_f16, a, b, false))
HALVES(max_f16, extreme(&ct_sim_f16, a, b, true))
HALVES(min_bf16, extreme(&ct_sim_bf16, a, b, false))
HALVES(max_bf16, extreme(&ct_sim_bf16, a, b, true))

uint64_t ct_sim_add_words(uint64_t old, uint64_t first, uint64_t second, bool is_shared)
{
    (void)second, (void)is_shared;
    return (uint32_t)(old + first);
}

static const struct {
    const char *pattern;
    ct_sim_atomic *atomic;
} atomics[] = {
    {"and b32|b64", and_bits},  {"or b32|b64", or_bits},
    {"xor b32|b64", xor_bits},  {"exch b32|b64|b128", exchange},
    {"cas b16", swap_16},       {"cas b32", swap_32},
    {"cas b64|b128", swap_64},  {"add u32|s32", ct_sim_add_words},
    {"add u64", add_64},        {"inc u32", increment},
    {"dec u32", decrement},     {"min u32", min_u32},
    {"max u32", max_u32},       {"min s32", min_s32},
    {"max s32", max_s32},       {"min u64", min_u64},
    {"max u64", max_u64},       {"min s64", min_s64},
    {"max s64", max_s64},       {"add f32", add_f32},
    {"add f64", add_f64},       {"add f16", add_f16},
    {"add f16x2", add_f16x2},   {"add bf16", add_bf16},
    {"add bf16x2", add_bf16x2}, {"min f16", min_f16},
    {"min f16x2", min_f16x2},   {"max f16", max_f16},
    {"max f16x2", max_f16x2},   {"min bf16", min_bf16},
    {"min bf16x2", min_bf16x2}, {"max bf16", max_bf16},
    {"max bf16x2", max_bf16x2},
};

ct_sim_atomic *ct_sim_find_atomic(const char *operation, const char *type)
{
    char opcode[CT_SIM_LONGEST_OPCODE];
    snprintf(opcode, sizeof opcode, "%s.%s", operation, type);
    for (size_t i = 0; i < sizeof atomics / sizeof *atomics; i++)
        if (ct_sim_pattern_fits(atomics[i].pattern, opcode))
            return atomics[i].atomic;
    return NULL;
}
