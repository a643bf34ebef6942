/* Lowers a warp's loads and stores of matrices to each thread's plain accesses, so that every check
 * sees them. The warp makes them as one, so it is synchronised before and after. */
#include "sim/decoder/accesses.h"
#include "sim/decoder/lowerings.h"

#define WORD CT_SIM_TYPE('b', 32)

/* Thread N gets `first + N / 4 * per_row + N % 4 * per_column`. */
static ct_sim_value by_quads(ct_sim_decoder *decoder, uint32_t first, uint32_t per_row,
                             uint32_t per_column)
{
    ct_sim_lane_values values;
    for (uint32_t thread = 0; thread < CT_SIM_WARP; ++thread)
        values.of[thread] = first + thread / 4 * per_row + thread % 4 * per_column;
    return ct_sim_by_lane(decoder, &values);
}

static ct_sim_value emit_shuffle(ct_sim_decoder *decoder, ct_sim_value value, ct_sim_value from)
{
    const ct_sim_value results = ct_sim_new_value(decoder);
    ct_sim_emit_exchange(decoder, CT_SIM_SHUFFLE_INDEX, results.of,
                         ct_sim_literal(decoder, UINT32_MAX).of[0],
                         (uint32_t[]){value.of[0], from.of[0], ct_sim_literal(decoder, 31).of[0]});
    return results;
}

/* Nothing carries into the high word of a shared address, which names its variable. */
static ct_sim_value moved(const ct_sim_decoder *decoder, ct_sim_value start, ct_sim_value sum)
{
    if (decoder->statement->opcode->space == CT_SIM_SHARED)
        sum.of[1] = start.of[1];
    return sum;
}

static ct_sim_value whole_address(ct_sim_decoder *decoder, size_t operand)
{
    const uint64_t offset = (uint64_t)ct_sim_operand_at(decoder, operand)->offset;
    const ct_sim_value start = ct_sim_address(decoder, operand);
    return moved(decoder, start,
                 CT_SIM_COMPUTED(decoder, "add.s64", start, ct_sim_literal(decoder, offset)));
}

static ct_sim_value transposed(ct_sim_decoder *decoder, ct_sim_value value)
{
    return ct_sim_has(decoder, "trans")
               ? CT_SIM_COMPUTED(decoder, "movmatrix.sync.aligned.m8n8.trans.b16", value)
               : value;
}

/* Each of eight threads has the address of a row, and each four threads hold one. */
void ct_sim_lower_tile(ct_sim_decoder *decoder)
{
    const size_t place = ct_sim_is(decoder->statement->opcode->stem, "ldmatrix");
    const uint32_t count = ct_sim_has(decoder, "x4") ? 4 : ct_sim_has(decoder, "x2") ? 2 : 1;
    ct_sim_emit_meeting(decoder, CT_SIM_SYNC_WARP);
    const ct_sim_value rows = whole_address(decoder, place);
    for (uint32_t tile = 0; tile < count; ++tile) {
        const ct_sim_value from = by_quads(decoder, 8 * tile, 1, 0);
        const ct_sim_value row = emit_shuffle(decoder, rows, from);
        ct_sim_emit_alignment(decoder, row, 16, NULL);
        ct_sim_value address = CT_SIM_COMPUTED(decoder, "add.u32", row, by_quads(decoder, 0, 0, 4));
        address.of[1] = rows.of[1] & CT_SIM_PRESET_BIT
                            ? rows.of[1]
                            : emit_shuffle(decoder, (ct_sim_value){{rows.of[1]}}, from).of[0];
        const ct_sim_term *term = ct_sim_term_at(decoder, 1 - place, tile);
        const ct_sim_value value = place ? ct_sim_new_value(decoder)
                                         : transposed(decoder, ct_sim_source(decoder, term, WORD));
        ct_sim_emit_access(decoder, place ? CT_SIM_LOAD : CT_SIM_STORE, address, 0, value.of, 4, 4);
        if (place)
            ct_sim_emit_copy(decoder, ct_sim_destination(decoder, term, WORD),
                             transposed(decoder, value), 1);
    }
    ct_sim_emit_meeting(decoder, CT_SIM_SYNC_WARP);
}

typedef struct {
    ct_sim_fragment fragment;
    bool is_row_major, is_load;
    ct_sim_value start, stride_bytes;
} layout;

static uint32_t index_of(const layout *matrix, int element, int thread, bool is_major)
{
    return is_major == matrix->is_row_major ? matrix->fragment.places[element][thread].row
                                            : matrix->fragment.places[element][thread].column;
}

static bool are_adjacent(const layout *matrix, int first, int count)
{
    for (int thread = 0; thread < CT_SIM_WARP; ++thread)
        for (int step = 0; step < count; ++step)
            if (index_of(matrix, first + step, thread, true) !=
                    index_of(matrix, first, thread, true) ||
                index_of(matrix, first + step, thread, false) % (uint32_t)count != (uint32_t)step)
                return false;
    return true;
}

static void emit_element(ct_sim_decoder *decoder, const layout *matrix, int element,
                         ct_sim_value value, unsigned bytes)
{
    ct_sim_lane_values major, minor;
    for (int thread = 0; thread < CT_SIM_WARP; ++thread) {
        major.of[thread] = index_of(matrix, element, thread, true);
        minor.of[thread] =
            index_of(matrix, element, thread, false) * (uint32_t)matrix->fragment.element_bits / 8;
    }
    const ct_sim_value line =
        CT_SIM_COMPUTED(decoder, "mad.wide.u32", ct_sim_by_lane(decoder, &major),
                        matrix->stride_bytes, matrix->start);
    const ct_sim_value address =
        CT_SIM_COMPUTED(decoder, "add.s64", line, ct_sim_by_lane(decoder, &minor));
    ct_sim_emit_access(decoder, matrix->is_load ? CT_SIM_LOAD : CT_SIM_STORE,
                       moved(decoder, matrix->start, address), 0, value.of, bytes, bytes);
}

/* For a register whose elements lie apart in memory. */
static void emit_parts(ct_sim_decoder *decoder, const layout *matrix, int first, ct_sim_value value)
{
    const unsigned bits = (unsigned)matrix->fragment.element_bits;
    const ct_sim_value width = ct_sim_literal(decoder, bits);
    ct_sim_value whole = ct_sim_literal(decoder, 0);
    for (unsigned at = 0; at < 32; at += bits) {
        const ct_sim_value shift = ct_sim_literal(decoder, at);
        const ct_sim_value part = matrix->is_load
                                      ? ct_sim_new_value(decoder)
                                      : CT_SIM_COMPUTED(decoder, "shr.u32", value, shift);
        emit_element(decoder, matrix, first + (int)(at / bits), part, bits / 8);
        if (matrix->is_load)
            whole = CT_SIM_COMPUTED(decoder, "bfi.b32", part, whole, shift, width);
    }
    if (matrix->is_load)
        ct_sim_emit_copy(decoder, value, whole, 1);
}

static bool find_layout(ct_sim_decoder *decoder, layout *matrix)
{
    static const char *const shapes[] = {"m16n16k16", "m8n32k16", "m32n8k16", "m16n16k8",
                                         "m8n8k4",    "m8n8k32",  "m8n8k128", NULL};
    static const char *const types[] = {"f16", "bf16", "tf32", "f32", "f64", "s32",
                                        "s8",  "u8",   "s4",   "u4",  "b1",  NULL};
    matrix->is_row_major = ct_sim_has(decoder, "row");
    matrix->is_load = ct_sim_has(decoder, "load");
    const int name = ct_sim_has(decoder, "a") ? 'a' : ct_sim_has(decoder, "b") ? 'b' : 'c';
    if (!ct_sim_find_fragment((char)name, shapes[ct_sim_which(decoder, shapes)],
                              types[ct_sim_which(decoder, types)], matrix->is_row_major,
                              &matrix->fragment))
        return false;
    const int bits = matrix->fragment.element_bits;
    return bits >= 8 || are_adjacent(matrix, 0, 32 / bits);
}

/* CUDA asks for a start at 32 bytes and a stride of 16. Where a line is shorter than that, NVIDIA's
 * own samples step through tiles a line at a time. */
static void require_alignment(ct_sim_decoder *decoder, const layout *matrix, unsigned line_bytes)
{
    ct_sim_emit_alignment(decoder, matrix->start, line_bytes < 32 ? line_bytes : 32, "pointer");
    ct_sim_emit_alignment(decoder, matrix->stride_bytes, line_bytes < 16 ? line_bytes : 16,
                          "stride");
}

void ct_sim_lower_fragment(ct_sim_decoder *decoder)
{
    layout matrix;
    if (!find_layout(decoder, &matrix)) {
        ct_sim_lack_opcode(decoder);
        return;
    }
    const int bits = matrix.fragment.element_bits, each = bits < 32 ? 32 / bits : 1;
    const int packed =
        matrix.is_row_major ? matrix.fragment.column_count : matrix.fragment.row_count;
    ct_sim_emit_meeting(decoder, CT_SIM_SYNC_WARP);
    const ct_sim_value stride = decoder->statement->operand_count > 2
                                    ? ct_sim_source_at(decoder, 2, WORD)
                                    : ct_sim_literal(decoder, (uint64_t)packed);
    matrix.stride_bytes =
        CT_SIM_COMPUTED(decoder, bits < 8 ? "div.u32" : "mul.lo.u32", stride,
                        ct_sim_literal(decoder, (uint64_t)(bits < 8 ? 8 / bits : bits / 8)));
    matrix.start = whole_address(decoder, matrix.is_load);
    require_alignment(decoder, &matrix, (unsigned)(packed * bits / 8));
    const ct_sim_type type = {'b', bits == 64 ? 64 : 32};
    for (int first = 0; first < matrix.fragment.element_count; first += each) {
        const ct_sim_term *term = ct_sim_term_at(decoder, !matrix.is_load, (size_t)(first / each));
        const ct_sim_value value =
            (matrix.is_load ? ct_sim_destination : ct_sim_source)(decoder, term, type);
        if (are_adjacent(&matrix, first, each))
            emit_element(decoder, &matrix, first, value, type.bits / 8);
        else
            emit_parts(decoder, &matrix, first, value);
    }
    ct_sim_emit_meeting(decoder, CT_SIM_SYNC_WARP);
}
