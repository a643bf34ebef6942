/* Lowers loads, stores, atomics, fences and cp.async. */
#include "sim/decoder/accesses.h"

#include "sim/decoder/lowerings.h"
#include "sim/decoder/origins.h"

enum { WIDEST_ACCESS = 16 };

static unsigned vector_length(const ct_sim_decoder *decoder)
{
    return ct_sim_has(decoder, "v4") ? 4 : ct_sim_has(decoder, "v2") ? 2 : 1;
}

/* There is no cache for a policy to steer. */
static void ignore_cache_policy(ct_sim_decoder *decoder, size_t operand)
{
    if (operand < decoder->statement->operand_count && ct_sim_has(decoder, "L2::cache_hint"))
        ct_sim_ignore_operand(decoder, operand);
}

static void set_order(const ct_sim_decoder *decoder, ct_sim_site *site, bool is_strong)
{
    const bool does_both = ct_sim_has(decoder, "acq_rel");
    site->acquires = does_both || ct_sim_has(decoder, "acquire");
    site->releases = does_both || ct_sim_has(decoder, "release");
    site->is_volatile = ct_sim_has(decoder, "volatile");
    if (is_strong || site->acquires || site->releases || site->is_volatile ||
        ct_sim_has(decoder, "relaxed"))
        site->scope = ct_sim_has(decoder, "cta") ? CT_SIM_BLOCK_SCOPE : CT_SIM_DEVICE_SCOPE;
}

ct_sim_instruction *ct_sim_emit_access(ct_sim_decoder *decoder, ct_sim_kind kind,
                                       ct_sim_value address, int64_t offset, const uint32_t *values,
                                       unsigned element_bytes, unsigned bytes)
{
    const unsigned count = bytes / (element_bytes < 4 ? element_bytes : 4);
    const bool is_load = kind == CT_SIM_LOAD;
    uint32_t rows[6];
    memcpy(rows + (is_load ? 0 : 2), values, count * sizeof *rows);
    memcpy(rows + (is_load ? count : 0), address.of, 2 * sizeof *rows);
    ct_sim_instruction *access =
        ct_sim_emit(decoder, kind, rows, is_load ? count : 0, is_load ? 2 : 2 + count);
    access->space = (uint8_t)decoder->statement->opcode->space;
    access->offset = offset;
    access->bytes = (uint8_t)bytes;
    access->element_bytes = (uint8_t)(element_bytes < 4 ? element_bytes : 4);
    return access;
}

void ct_sim_emit_alignment(ct_sim_decoder *decoder, ct_sim_value value, unsigned bytes,
                           const char *text)
{
    ct_sim_instruction *demand = ct_sim_emit(decoder, CT_SIM_REQUIRE_ALIGNMENT, value.of, 0, 1);
    demand->bytes = (uint8_t)bytes;
    demand->text = text;
}

/* Gathers the rows of an operand. False, as a lack, for more than one access can move. */
static bool take_values(ct_sim_decoder *decoder, size_t operand, ct_sim_type type, uint32_t rows[4])
{
    const unsigned length = vector_length(decoder), each = ct_sim_rows_in(type);
    if (length * type.bits / 8 > WIDEST_ACCESS) {
        ct_sim_lack_opcode(decoder);
        return false;
    }
    for (unsigned index = 0; index < length; ++index) {
        const ct_sim_term *term = ct_sim_term_at(decoder, operand, index);
        const ct_sim_value value =
            (operand ? ct_sim_source : ct_sim_destination)(decoder, term, type);
        memcpy(&rows[(size_t)index * each], value.of, each * sizeof *rows);
    }
    return true;
}

/* A kernel's arguments are the same for every thread, so they are rows from the start. */
static bool load_argument(ct_sim_decoder *decoder, ct_sim_type type, const uint32_t *rows)
{
    const ct_sim_term *term = ct_sim_term_at(decoder, 1, 0);
    const ct_sim_variable *argument = term->kind == CT_SIM_TERM_VARIABLE ? term->variable : NULL;
    const uint64_t offset = (uint64_t)ct_sim_operand_at(decoder, 1)->offset;
    const unsigned bytes = vector_length(decoder) * type.bits / 8;
    if (!argument || !argument->is_argument || offset > argument->bytes ||
        offset + bytes > argument->bytes)
        return false;
    const uint8_t step = type.bits < 32 ? type.bits / 8 : 4;
    for (unsigned at = 0; at < bytes; at += step) {
        const ct_sim_preset preset = {CT_SIM_ARGUMENT, argument->offset + (uint32_t)offset + at,
                                      step, type.kind == 's' && step < 4};
        ct_sim_emit_copy(decoder, (ct_sim_value){{rows[at / step]}},
                         (ct_sim_value){{ct_sim_preset_row(decoder, preset)}}, 1);
    }
    return true;
}

static void lower_access(ct_sim_decoder *decoder, ct_sim_kind kind)
{
    const ct_sim_type type = decoder->statement->opcode->type;
    const size_t place = kind == CT_SIM_LOAD;
    uint32_t rows[4];
    ignore_cache_policy(decoder, 2);
    if (!take_values(decoder, 1 - place, type, rows) ||
        (kind == CT_SIM_LOAD && load_argument(decoder, type, rows)))
        return;
    ct_sim_instruction *access = ct_sim_emit_access(
        decoder, kind, ct_sim_address(decoder, place), ct_sim_operand_at(decoder, place)->offset,
        rows, type.bits / 8, vector_length(decoder) * type.bits / 8);
    access->is_signed = type.kind == 's';
    access->site.is_non_coherent = ct_sim_has(decoder, "nc");
    set_order(decoder, &access->site, false);
}

void ct_sim_lower_load(ct_sim_decoder *decoder)
{
    lower_access(decoder, CT_SIM_LOAD);
}

void ct_sim_lower_store(ct_sim_decoder *decoder)
{
    lower_access(decoder, CT_SIM_STORE);
}

ct_sim_instruction *ct_sim_emit_atomic(ct_sim_decoder *decoder, size_t address_operand,
                                       ct_sim_atomic *combine, unsigned bytes,
                                       const ct_sim_value values[3])
{
    const ct_sim_value address = ct_sim_address(decoder, address_operand);
    const size_t each = (bytes + 3) / 4;
    uint32_t rows[14];
    memcpy(rows, values[0].of, each * sizeof *rows);
    memcpy(rows + each, address.of, 2 * sizeof *rows);
    memcpy(rows + each + 2, values[1].of, each * sizeof *rows);
    memcpy(rows + 2 * each + 2, values[2].of, each * sizeof *rows);
    ct_sim_instruction *atomic =
        ct_sim_emit(decoder, CT_SIM_ATOMIC, rows, (unsigned)each, 2 + 2 * (unsigned)each);
    atomic->space = (uint8_t)decoder->statement->opcode->space;
    atomic->offset = ct_sim_operand_at(decoder, address_operand)->offset;
    atomic->bytes = (uint8_t)bytes;
    atomic->element_bytes = (uint8_t)(bytes < 4 ? bytes : 4);
    atomic->combine = combine;
    set_order(decoder, &atomic->site, true);
    return atomic;
}

static ct_sim_flow flow_of_atomic(const ct_sim_decoder *decoder)
{
    if (ct_sim_has(decoder, "exch") || ct_sim_has(decoder, "cas"))
        return CT_SIM_FLOW_MOVES;
    if (ct_sim_has(decoder, "f16x2") || ct_sim_has(decoder, "bf16x2"))
        return CT_SIM_FLOW_PAIRS;
    if (ct_sim_has(decoder, "add") && decoder->statement->opcode->type.kind != 'f')
        return CT_SIM_FLOW_CARRIES;
    return ct_sim_has(decoder, "and")   ? CT_SIM_FLOW_AND
           : ct_sim_has(decoder, "or")  ? CT_SIM_FLOW_OR
           : ct_sim_has(decoder, "xor") ? CT_SIM_FLOW_BITWISE
                                        : CT_SIM_FLOW_MIXES;
}

void ct_sim_lower_atomic(ct_sim_decoder *decoder)
{
    static const char *const operations[] = {"add", "min", "max",  "inc", "dec", "and",
                                             "or",  "xor", "exch", "cas", NULL};
    static const char *const types[] = {"b16",   "b32",  "b64",    "u32",  "s32",
                                        "u64",   "s64",  "f32",    "f64",  "f16",
                                        "f16x2", "bf16", "bf16x2", "b128", NULL};
    ct_sim_atomic *combine = ct_sim_find_atomic(operations[ct_sim_which(decoder, operations)],
                                                types[ct_sim_which(decoder, types)]);
    if (!combine) {
        ct_sim_lack_opcode(decoder);
        return;
    }
    const ct_sim_type type = decoder->statement->opcode->type;
    const size_t place = ct_sim_is(decoder->statement->opcode->stem, "atom");
    const bool is_swap = ct_sim_has(decoder, "cas"), is_vector = vector_length(decoder) > 1;
    ignore_cache_policy(decoder, place + 2 + is_swap);
    if (is_vector)
        ct_sim_emit_alignment(
            decoder,
            CT_SIM_COMPUTED(
                decoder, "add.u32", ct_sim_address(decoder, place),
                ct_sim_literal(decoder, (uint64_t)ct_sim_operand_at(decoder, place)->offset)),
            vector_length(decoder) * type.bits / 8, NULL);
    /* Each element of a vector is atomic by itself. A result may overwrite a later operand. */
    ct_sim_value results[4];
    for (unsigned index = 0; index < vector_length(decoder); ++index) {
        results[index] = place && !is_vector
                             ? ct_sim_destination(decoder, ct_sim_term_at(decoder, 0, 0), type)
                             : ct_sim_new_value(decoder);
        ct_sim_value values[3] = {results[index]};
        values[1] = ct_sim_source(decoder, ct_sim_term_at(decoder, place + 1, index), type);
        values[2] = is_swap ? ct_sim_source_at(decoder, place + 2, type) : values[1];
        ct_sim_instruction *atomic =
            ct_sim_emit_atomic(decoder, place, combine, type.bits / 8, values);
        atomic->offset = (int64_t)((uint64_t)atomic->offset + index * type.bits / 8);
        atomic->site.is_compare_and_swap = is_swap;
        atomic->flow = (uint8_t)flow_of_atomic(decoder);
    }
    for (unsigned index = 0; place && is_vector && index < vector_length(decoder); ++index)
        ct_sim_emit_copy(decoder,
                         ct_sim_destination(decoder, ct_sim_term_at(decoder, 0, index), type),
                         results[index], ct_sim_rows_in(type));
}

void ct_sim_lower_fence(ct_sim_decoder *decoder)
{
    ct_sim_site *site = &ct_sim_emit(decoder, CT_SIM_FENCE, NULL, 0, 0)->site;
    set_order(decoder, site, true);
    if (!site->acquires && !site->releases)
        site->acquires = site->releases = true;
}

/* Only a shared address differs from its generic one. */
void ct_sim_lower_conversion(ct_sim_decoder *decoder)
{
    const ct_sim_type type = {'u', 64};
    const ct_sim_term *source = ct_sim_term_at(decoder, 1, 0);
    const ct_sim_value zero = ct_sim_literal(decoder, 0);
    const ct_sim_value to = ct_sim_destination(decoder, ct_sim_term_at(decoder, 0, 0), type);
    ct_sim_value address = ct_sim_source(decoder, source, type);
    if (ct_sim_has(decoder, "shared") && !ct_sim_has(decoder, "to")) {
        const ct_sim_value window = {{zero.of[0], ct_sim_generic_high(decoder, source)}};
        ct_sim_emit_into(decoder, "mad.wide.s32", to,
                         (ct_sim_value[]){address, ct_sim_literal(decoder, 1), window}, 3);
        return;
    }
    if (ct_sim_has(decoder, "shared"))
        address.of[1] = zero.of[0];
    ct_sim_emit_copy(decoder, to, address, 2);
}

void ct_sim_lower_copy(ct_sim_decoder *decoder)
{
    const uint64_t bytes = ct_sim_term_at(decoder, 2, 0)->number.bits;
    if (bytes != 4 && bytes != 8 && bytes != 16) {
        ct_sim_refuse(decoder, "cp.async copies 4, 8 or 16 bytes");
        return;
    }
    ct_sim_value to_read = ct_sim_literal(decoder, bytes);
    const bool has_limit =
        decoder->statement->operand_count > 3U + ct_sim_has(decoder, "L2::cache_hint");
    ignore_cache_policy(decoder, 3U + has_limit);
    if (has_limit) {
        const ct_sim_value given = ct_sim_source_at(decoder, 3, CT_SIM_TYPE('u', 32));
        to_read =
            ct_sim_term_at(decoder, 3, 0)->type.kind == 'p'
                ? CT_SIM_COMPUTED(decoder, "selp.b32", ct_sim_literal(decoder, 0), to_read, given)
                : given;
    }
    const ct_sim_value to = ct_sim_address_in(decoder, 0, CT_SIM_SHARED);
    const ct_sim_value from =
        CT_SIM_COMPUTED(decoder, "add.s64", ct_sim_address_in(decoder, 1, CT_SIM_GLOBAL),
                        ct_sim_literal(decoder, (uint64_t)ct_sim_operand_at(decoder, 1)->offset));
    const uint32_t rows[] = {to.of[0], to.of[1], from.of[0], from.of[1], to_read.of[0]};
    ct_sim_instruction *copy = ct_sim_emit(decoder, CT_SIM_COPY, rows, 0, 5);
    copy->offset = ct_sim_operand_at(decoder, 0)->offset;
    copy->bytes = (uint8_t)bytes;
}

void ct_sim_lower_copy_group(ct_sim_decoder *decoder)
{
    if (ct_sim_has(decoder, "commit_group")) {
        ct_sim_emit(decoder, CT_SIM_COMMIT_COPIES, NULL, 0, 0);
        return;
    }
    const uint32_t kept = ct_sim_has(decoder, "wait_all")
                              ? CT_SIM_ALL_COPIES
                              : (uint32_t)ct_sim_term_at(decoder, 0, 0)->number.bits;
    ct_sim_emit(decoder, CT_SIM_AWAIT_COPIES, NULL, 0, 0)->detail = kept;
}

/* There is no cache to fill. */
void ct_sim_lower_hint(ct_sim_decoder *decoder)
{
    const ct_sim_word stem = decoder->statement->opcode->stem;
    ct_sim_ignore_operand(decoder, 0);
    if (ct_sim_is(stem, "createpolicy") || ct_sim_is(stem, "applypriority"))
        ct_sim_ignore_operand(decoder, 1);
}
