/* Copies, choices between two values, and the packing of registers. */
#include "sim/instructions/rule.h"

#include <string.h>

static uint64_t copy(ct_sim_values *v)
{
    return v->a;
}

static uint64_t choose(ct_sim_values *v)
{
    return v->c ? v->a : v->b;
}

static uint64_t choose_by_sign(ct_sim_values *v)
{
    if (!v->variant->types[1]->format)
        return (int64_t)v->c >= 0 ? v->a : v->b;
    uint64_t c = ct_sim_has(v->variant, CT_SIM_FTZ) ? ct_sim_flush(&ct_sim_f32, v->c) : v->c;
    return c <= ct_sim_infinity(&ct_sim_f32) || c == ct_sim_sign_bit(&ct_sim_f32) ? v->a : v->b;
}

/* Moves all of a register's bits, cut into pieces of one size, to pieces of another. No piece is
 * longer than a row. */
static inline void regroup(ct_sim_row *file, const uint32_t *rows, int bits, int to_bits,
                           int from_bits)
{
    int to_count = bits / to_bits, step = to_bits < from_bits ? to_bits : from_bits;
    uint32_t mask = (uint32_t)ct_sim_low_bits(step);
    ct_sim_row results[4];
    memset(results, 0, (size_t)to_count * sizeof *results);
    for (int at = 0; at < bits; at += step) {
        const ct_sim_row *from = &file[rows[to_count + at / from_bits]];
        for (int thread = 0; thread < CT_SIM_WARP; thread++)
            results[at / to_bits].of[thread] |= (from->of[thread] >> at % from_bits & mask)
                                                << at % to_bits;
    }
    for (int i = 0; i < to_count; i++)
        file[rows[i]] = results[i];
}

#define REGROUP(name, bits, to_bits, from_bits)                                                 \
    static void name(ct_sim_row *file, const uint32_t *rows, uint32_t detail, uint32_t threads) \
    {                                                                                           \
        (void)detail, (void)threads;                                                            \
        regroup(file, rows, bits, to_bits, from_bits);                                          \
    }

REGROUP(pack_2_bytes, 16, 16, 8)
REGROUP(unpack_2_bytes, 16, 8, 16)
REGROUP(pack_4_bytes, 32, 32, 8)
REGROUP(unpack_4_bytes, 32, 8, 32)
REGROUP(pack_2_halves, 32, 32, 16)
REGROUP(unpack_2_halves, 32, 16, 32)
REGROUP(pack_4_halves, 64, 32, 16)
REGROUP(unpack_4_halves, 64, 16, 32)
REGROUP(copy_2_rows, 64, 32, 32)
REGROUP(copy_4_rows, 128, 32, 32)

#define TYPES "b16|b32|b64|u16|u32|u64|s16|s32|s64|f32|f64"
#define MOVES .flow = CT_SIM_FLOW_MOVES

const ct_sim_rule ct_sim_move_rules[] = {
    {"mov pred|" TYPES, "1 1", copy, MOVES},
    {"mov b16", "1 b8*2", .run = pack_2_bytes, MOVES},
    {"mov b16", "b8*2 1", .run = unpack_2_bytes, MOVES},
    {"mov b32", "1 b8*4", .run = pack_4_bytes, MOVES},
    {"mov b32", "b8*4 1", .run = unpack_4_bytes, MOVES},
    {"mov b32", "1 b16*2", .run = pack_2_halves, MOVES},
    {"mov b32", "b16*2 1", .run = unpack_2_halves, MOVES},
    {"mov b64", "1 b16*4", .run = pack_4_halves, MOVES},
    {"mov b64", "b16*4 1", .run = unpack_4_halves, MOVES},
    {"mov b64", "1 b32*2", .run = copy_2_rows, MOVES},
    {"mov b64", "b32*2 1", .run = copy_2_rows, MOVES},
    {"mov b128", "1 1", .run = copy_4_rows, MOVES},
    {"mov b128", "1 b32*4", .run = copy_4_rows, MOVES},
    {"mov b128", "b32*4 1", .run = copy_4_rows, MOVES},
    {"mov b128", "1 b64*2", .run = copy_4_rows, MOVES},
    {"mov b128", "b64*2 1", .run = copy_4_rows, MOVES},
    {"selp " TYPES, "1 1 1 pred", choose, MOVES, .controls = 1 << 3},
    {"slct " TYPES " s32", "1 1 1 2", choose_by_sign, MOVES, .controls = 1 << 3},
    {"slct ftz? " TYPES " f32", "1 1 1 2", choose_by_sign, MOVES, .controls = 1 << 3},
    {0}};
