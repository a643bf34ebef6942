/* Lowers wgmma and setmaxnreg. Each warp of the warpgroup makes its own 16 rows. */
#include "sim/decoder/hopper.h"

#include <stdio.h>

#define WORD CT_SIM_TYPE('b', 32)
#define DESCRIPTOR CT_SIM_TYPE('b', 64)

static const struct element {
    const char *name;
    unsigned bits;
    bool is_float;
} elements[] = {{"f32", 32, true},  {"s32", 32, false}, {"tf32", 32, true}, {"f16", 16, true},
                {"bf16", 16, true}, {"e4m3", 8, true},  {"e5m2", 8, true},  {"s8", 8, false},
                {"u8", 8, false},   {"b1", 1, false}};

/* Those of D, A and B. False unless there are three. */
static bool find_types(const ct_sim_opcode *opcode, const struct element *types[3])
{
    size_t count = 0;
    for (size_t at = 0; at < opcode->modifier_count; ++at)
        for (size_t index = 0; index < sizeof elements / sizeof *elements; ++index)
            if (count < 3 && ct_sim_is(opcode->modifiers[at], elements[index].name))
                types[count++] = &elements[index];
    return count == 3;
}

/* 0 unless the shape is one that the factors' type has. */
static uint32_t find_columns(const ct_sim_decoder *decoder, unsigned factor_bits)
{
    const unsigned depth = 8 * CT_SIM_TILE_DEPTH / factor_bits << ct_sim_has(decoder, "sp");
    for (uint32_t columns = 8; columns <= CT_SIM_TILE_COLUMNS; columns += 8) {
        char shape[32];
        snprintf(shape, sizeof shape, "m64n%uk%u", columns, depth);
        if (ct_sim_has(decoder, shape))
            return columns;
    }
    return 0;
}

static int64_t number_at(ct_sim_decoder *decoder, size_t operand)
{
    return (int32_t)ct_sim_term_at(decoder, operand, 0)->number.bits;
}

static void take_factors(ct_sim_decoder *decoder, const ct_sim_multiply_form *form, uint32_t *rows)
{
    ct_sim_value a = ct_sim_literal(decoder, 0);
    if (!form->has_a_in_registers)
        memcpy(a.of, ct_sim_source_at(decoder, 1, DESCRIPTOR).of, 2 * sizeof *rows);
    for (size_t index = 0; form->has_a_in_registers && index < 4; ++index)
        a.of[index] = ct_sim_source(decoder, ct_sim_term_at(decoder, 1, index), WORD).of[0];
    memcpy(rows + CT_SIM_MULTIPLY_A, a.of, sizeof a.of);
    memcpy(rows + CT_SIM_MULTIPLY_B, ct_sim_source_at(decoder, 2, DESCRIPTOR).of, 2 * sizeof *rows);
    rows[CT_SIM_MULTIPLY_METADATA] =
        (form->is_sparse ? ct_sim_source_at(decoder, 3, WORD) : ct_sim_literal(decoder, 0)).of[0];
}

void ct_sim_lower_multiply(ct_sim_decoder *decoder)
{
    const struct element *types[3];
    const bool is_sparse = ct_sim_has(decoder, "sp");
    const uint32_t columns =
        find_types(decoder->statement->opcode, types) && !(is_sparse && types[1]->bits == 1)
            ? find_columns(decoder, types[1]->bits)
            : 0;
    if (!columns || types[1]->bits != types[2]->bits || types[0]->bits < 16 ||
        types[0]->is_float != types[1]->is_float || types[0]->is_float != types[2]->is_float) {
        ct_sim_lack_opcode(decoder);
        return;
    }
    ct_sim_multiply_form form = {.types = {types[1]->name, types[2]->name},
                                 .sum_type = types[0]->name,
                                 .columns = columns,
                                 .selector = is_sparse ? (uint32_t)number_at(decoder, 4) : 0,
                                 .is_sparse = is_sparse,
                                 .packs_sums = types[0]->bits == 16,
                                 .saturates = ct_sim_has(decoder, "satfinite"),
                                 .has_a_in_registers = ct_sim_operand_at(decoder, 1)->length > 1};
    if (is_sparse)
        form.metadata_holders =
            types[1]->bits == 8 ? UINT32_MAX : 0x33333333U << form.selector % 2 * 2;
    /* The operand that says whether to add to D. The signs and the transpositions follow it. */
    const size_t scale = is_sparse ? 5 : 3;
    if (types[1]->is_float)
        form.is_negated =
            (number_at(decoder, scale + 1) < 0) != (number_at(decoder, scale + 2) < 0);
    for (size_t which = form.has_a_in_registers, next = scale + 3;
         types[1]->bits == 16 && which < 2;)
        form.is_transposed[which++] = number_at(decoder, next++);

    ct_sim_emit_meeting(decoder, CT_SIM_SYNC_WARP);
    const uint32_t count = columns * types[0]->bits / 64;
    uint32_t rows[CT_SIM_TILE_COLUMNS + CT_SIM_MULTIPLY_D];
    take_factors(decoder, &form, rows + count);
    const ct_sim_value adds = ct_sim_source_at(decoder, scale, CT_SIM_TYPE('p', 32));
    for (uint32_t index = 0; index < count; ++index) {
        const ct_sim_value sum =
            ct_sim_destination(decoder, ct_sim_term_at(decoder, 0, index), WORD);
        ct_sim_emit_into(decoder, "selp.b32", sum,
                         (ct_sim_value[]){sum, ct_sim_literal(decoder, 0), adds}, 3);
        rows[index] = rows[count + CT_SIM_MULTIPLY_D + index] = sum.of[0];
    }
    ct_sim_instruction *product =
        ct_sim_emit_async(decoder, CT_SIM_MULTIPLY, rows, count, CT_SIM_MULTIPLY_D + count);
    product->site.is_multiply = product->site.uses_async_proxy = true;
    decoder->kernel->facts.has_pipelines = true;
    product->multiply = ct_sim_arena_keep(&decoder->kernel->arena, &form, sizeof form);
}

void ct_sim_lower_multiply_group(ct_sim_decoder *decoder)
{
    const bool waits = ct_sim_has(decoder, "wait_group");
    const int64_t kept = waits ? number_at(decoder, 0) : 0;
    ct_sim_emit_meeting(decoder, CT_SIM_CONVERGE);
    ct_sim_emit_async(decoder,
                      waits                          ? CT_SIM_AWAIT_MULTIPLIES
                      : ct_sim_has(decoder, "fence") ? CT_SIM_FENCE_MULTIPLIES
                                                     : CT_SIM_COMMIT_MULTIPLIES,
                      NULL, 0, 0)
        ->offset = kept;
}

/* The most that the kernel's bounds allow it to start with, or 0 if they do not say. */
static unsigned registers_at_first(const ct_sim_function *kernel)
{
    enum { IN_ALL = 65536, UNIT = 8 };
    const size_t threads =
        ct_sim_round_up(kernel->most_threads, CT_SIM_WARP) * kernel->least_blocks;
    return kernel->most_registers ? kernel->most_registers
           : threads              ? (unsigned)(IN_ALL / threads / UNIT * UNIT)
                                  : 0;
}

/* ptxas ignores it too, unless it knows how many registers the kernel starts with. */
void ct_sim_lower_register_count(ct_sim_decoder *decoder)
{
    const ct_sim_kernel *kernel = decoder->kernel;
    const unsigned at_first = registers_at_first(kernel->routines.items[0].function);
    const uint32_t rows[] = {ct_sim_source_at(decoder, 0, WORD).of[0],
                             ct_sim_literal(decoder, at_first).of[0]};
    if (at_first && !kernel->facts.is_debug)
        ct_sim_emit_async(decoder, CT_SIM_SET_REGISTERS, rows, 0, 2);
}
