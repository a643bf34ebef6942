/* The video instructions that work on each byte of a word, as vadd4 does, or on each half. */
#include "sim/instructions/rule.h"

typedef int64_t operation(const ct_sim_variant *variant, int64_t a, int64_t b);

static int64_t part_of(uint64_t word, const ct_sim_element *type, int first, int bits)
{
    const uint64_t at_top = word >> first << (64 - bits);
    return type->kind == 's' ? (int64_t)at_top >> (64 - bits) : (int64_t)(at_top >> (64 - bits));
}

/* The last two types are those of the sources. With .add, the parts are added to a third. */
static uint64_t for_each_part(const ct_sim_values *v, operation *apply, int bits)
{
    const ct_sim_variant *variant = v->variant;
    const ct_sim_element *const *types = variant->types + (variant->types[2] != NULL);
    const int64_t least = variant->types[0]->kind == 's' ? -(1 << (bits - 1)) : 0;
    const int64_t most = least + (1 << bits) - 1;
    uint64_t packed = 0, sum = v->c;
    for (int first = 0; first < 32; first += bits) {
        int64_t part = apply(variant, part_of(v->a, types[0], first, bits),
                             part_of(v->b, types[1], first, bits));
        if (ct_sim_has(variant, CT_SIM_SAT))
            part = part < least ? least : part > most ? most : part;
        packed |= ((uint64_t)part & ct_sim_low_bits(bits)) << first;
        sum += (uint64_t)part;
    }
    return ct_sim_has(variant, CT_SIM_ADD) ? sum : packed;
}

#define VIDEO(name, value)                                                   \
    static int64_t name(const ct_sim_variant *variant, int64_t a, int64_t b) \
    {                                                                        \
        (void)variant;                                                       \
        return value;                                                        \
    }                                                                        \
    static uint64_t name##2(ct_sim_values * v)                               \
    {                                                                        \
        return for_each_part(v, name, 16);                                   \
    }                                                                        \
    static uint64_t name##4(ct_sim_values * v)                               \
    {                                                                        \
        return for_each_part(v, name, 8);                                    \
    }

VIDEO(vadd, a + b)
VIDEO(vsub, a - b)
VIDEO(vavrg, (a + b + (a + b >= 0)) >> 1)
VIDEO(vabsdiff, a > b ? a - b : b - a)
VIDEO(vmin, a < b ? a : b)
VIDEO(vmax, a > b ? a : b)
VIDEO(vset, (variant->choice & (a < b ? CT_SIM_LESS : a > b ? CT_SIM_GREATER : CT_SIM_EQUAL)) != 0)

#define RULE(name, modifiers)                                                  \
    {                                                                          \
#name " u32|s32 u32|s32 " modifiers, "b32 b32 b32 b32", .scalar = name \
    }
#define ARITHMETIC(name) RULE(name##2, "u32|s32 sat|add?"), RULE(name##4, "u32|s32 sat|add?")

const ct_sim_rule ct_sim_video_rules[] = {ARITHMETIC(vadd),
                                          ARITHMETIC(vsub),
                                          ARITHMETIC(vavrg),
                                          ARITHMETIC(vabsdiff),
                                          ARITHMETIC(vmin),
                                          ARITHMETIC(vmax),
                                          RULE(vset2, "eq|ne|lt|le|gt|ge add?"),
                                          RULE(vset4, "eq|ne|lt|le|gt|ge add?"),
                                          {0}};
