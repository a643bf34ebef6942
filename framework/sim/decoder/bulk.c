/* Lowers bulk copies and reductions, st.async and red.async, and the proxy fences. */
#include "sim/decoder/hopper.h"

#define WORD CT_SIM_TYPE('b', 32)

ct_sim_value ct_sim_whole_address(ct_sim_decoder *decoder, size_t operand, ct_sim_space space)
{
    const uint64_t offset = (uint64_t)ct_sim_operand_at(decoder, operand)->offset;
    const ct_sim_value start = ct_sim_address_in(decoder, operand, space);
    ct_sim_value sum =
        offset ? CT_SIM_COMPUTED(decoder, "add.s64", start, ct_sim_literal(decoder, offset))
               : start;
    if (space == CT_SIM_SHARED)
        sum.of[1] = start.of[1];
    return sum;
}

static const char *first_of(const ct_sim_decoder *decoder, const char *const *words)
{
    while (*words && !ct_sim_has(decoder, *words))
        ++words;
    return *words;
}

static ct_sim_bulk_form form_of(const ct_sim_decoder *decoder)
{
    static const char *const operations[] = {"add", "min", "max", "inc", "dec",
                                             "and", "or",  "xor", NULL};
    static const char *const types[] = {"b32", "b64", "u32", "s32",  "u64", "s64",
                                        "f32", "f64", "f16", "bf16", NULL};
    static const char *const shapes[] = {"1d", "2d", "3d", "4d", "5d", NULL};
    const char *shape = first_of(decoder, shapes);
    /* The destination's space is written first. */
    const bool is_to_global = decoder->statement->opcode->space == CT_SIM_GLOBAL;
    return (ct_sim_bulk_form){.is_to_global = is_to_global,
                              .is_from_global = !is_to_global && ct_sim_has(decoder, "global"),
                              .is_multicast = ct_sim_has(decoder, "multicast::cluster"),
                              .is_im2col = ct_sim_has(decoder, "im2col") ||
                                           ct_sim_has(decoder, "im2col_no_offs"),
                              .dimensions = shape ? (uint8_t)(*shape - '0') : 0,
                              .operation = first_of(decoder, operations),
                              .type = first_of(decoder, types)};
}

typedef struct {
    uint32_t of[CT_SIM_BULK_ROW_COUNT];
} bulk_rows;

static bulk_rows no_rows(ct_sim_decoder *decoder)
{
    bulk_rows rows;
    for (size_t index = 0; index < sizeof rows.of / sizeof *rows.of; ++index)
        rows.of[index] = ct_sim_literal(decoder, 0).of[0];
    return rows;
}

static void take_address(ct_sim_decoder *decoder, size_t operand, ct_sim_space space,
                         uint32_t rows[2])
{
    memcpy(rows, ct_sim_whole_address(decoder, operand, space).of, 2 * sizeof *rows);
}

static void emit(ct_sim_decoder *decoder, ct_sim_async_kind kind, const ct_sim_bulk_form *form,
                 const bulk_rows *rows)
{
    ct_sim_instruction *copy =
        ct_sim_emit_async(decoder, kind, rows->of, 0, sizeof rows->of / sizeof *rows->of);
    copy->site.is_in_bulk_group = form->is_to_global;
    copy->site.uses_async_proxy = kind == CT_SIM_BULK_COPY;
    decoder->kernel->facts.has_pipelines |= !form->is_to_global;
    copy->bulk = ct_sim_arena_keep(&decoder->kernel->arena, form, sizeof *form);
}

void ct_sim_lower_bulk_copy(ct_sim_decoder *decoder)
{
    const ct_sim_bulk_form form = form_of(decoder);
    bulk_rows rows = no_rows(decoder);
    take_address(decoder, 0, form.is_to_global ? CT_SIM_GLOBAL : CT_SIM_SHARED,
                 &rows.of[CT_SIM_BULK_TO]);
    take_address(decoder, 1, form.is_from_global ? CT_SIM_GLOBAL : CT_SIM_SHARED,
                 &rows.of[CT_SIM_BULK_FROM]);
    for (size_t axis = 0; axis < form.dimensions; ++axis)
        rows.of[CT_SIM_BULK_COORDINATES + axis] =
            ct_sim_source(decoder, ct_sim_term_at(decoder, form.is_from_global, axis + 1), WORD)
                .of[0];
    size_t next = 2;
    if (!form.dimensions)
        rows.of[CT_SIM_BULK_BYTES] = ct_sim_source_at(decoder, next++, WORD).of[0];
    if (!form.is_to_global)
        take_address(decoder, next++, CT_SIM_SHARED, &rows.of[CT_SIM_BULK_BARRIER]);
    const bool has_offsets = form.is_im2col && form.is_from_global;
    for (size_t axis = 0; has_offsets && axis + 2 < form.dimensions; ++axis)
        rows.of[CT_SIM_BULK_OFFSETS + axis] =
            ct_sim_source(decoder, ct_sim_term_at(decoder, next, axis), CT_SIM_TYPE('b', 16)).of[0];
    next += has_offsets;
    if (form.is_multicast)
        rows.of[CT_SIM_BULK_RANKS] = ct_sim_source_at(decoder, next++, CT_SIM_TYPE('b', 16)).of[0];
    if (ct_sim_has(decoder, "L2::cache_hint"))
        ct_sim_ignore_operand(decoder, next);
    emit(decoder, CT_SIM_BULK_COPY, &form, &rows);
}

void ct_sim_lower_send(ct_sim_decoder *decoder)
{
    const ct_sim_opcode *opcode = decoder->statement->opcode;
    const ct_sim_bulk_form form = form_of(decoder);
    const size_t length = ct_sim_has(decoder, "v4") ? 4 : ct_sim_has(decoder, "v2") ? 2 : 1;
    const size_t each = ct_sim_rows_in(opcode->type);
    if (length * each > 4) {
        ct_sim_refuse(decoder, "st.async stores at most 16 bytes");
        return;
    }
    bulk_rows rows = no_rows(decoder);
    take_address(decoder, 0, opcode->space, &rows.of[CT_SIM_BULK_TO]);
    take_address(decoder, 2, opcode->space, &rows.of[CT_SIM_BULK_BARRIER]);
    rows.of[CT_SIM_BULK_BYTES] = ct_sim_literal(decoder, 4 * length * each).of[0];
    for (size_t index = 0; index < length; ++index)
        memcpy(&rows.of[CT_SIM_BULK_COORDINATES + index * each],
               ct_sim_source(decoder, ct_sim_term_at(decoder, 1, index), opcode->type).of,
               each * sizeof *rows.of);
    emit(decoder, CT_SIM_SEND, &form, &rows);
}

void ct_sim_lower_bulk_group(ct_sim_decoder *decoder)
{
    if (ct_sim_has(decoder, "commit_group")) {
        ct_sim_emit_async(decoder, CT_SIM_COMMIT_BULK, NULL, 0, 0);
        return;
    }
    const uint32_t kept = (uint32_t)ct_sim_term_at(decoder, 0, 0)->number.bits;
    ct_sim_emit_async(decoder,
                      ct_sim_has(decoder, "read") ? CT_SIM_AWAIT_BULK_READS : CT_SIM_AWAIT_BULK,
                      NULL, 0, 0)
        ->offset = kept;
}

void ct_sim_lower_proxy_fence(ct_sim_decoder *decoder)
{
    ct_sim_emit_async(decoder, CT_SIM_PROXY_FENCE, NULL, 0, 0)->space =
        (uint8_t)decoder->statement->opcode->space;
}

/* There is no cache to fill or to make coherent. */
void ct_sim_lower_ignored(ct_sim_decoder *decoder)
{
    for (size_t operand = 0; operand < decoder->statement->operand_count; ++operand)
        for (size_t term = 0; term < decoder->statement->operands[operand].length; ++term)
            (void)ct_sim_term_at(decoder, operand, term);
}
