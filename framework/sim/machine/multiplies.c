/* One warp's share of a wgmma. It is made at once; the checks treat it as running until its wait.
 */
#include "sim/machine/async_state.h"
#include "sim/machine/tensor_map.h"

enum { CHUNK = 16, LINES = CT_SIM_TILE_ROWS + CT_SIM_TILE_COLUMNS };

typedef struct {
    ct_sim_warp *warp;
    const ct_sim_step *step;
    ct_sim_tile_line factors[LINES];
    ct_sim_piece pieces[LINES * sizeof(ct_sim_tile_line) / CHUNK];
    size_t piece_count;
} operands;

/* A matrix descriptor, in bytes. */
typedef struct {
    uint32_t start, leading, stride, swizzle, first_line;
} layout;

static layout layout_of(uint64_t bits)
{
    static const uint32_t swizzles[] = {0, 128, 64, 32};
    enum { FIELD = 0x3fff };
    return (layout){(bits & FIELD) << 4, (bits >> 16 & FIELD) << 4, (bits >> 32 & FIELD) << 4,
                    swizzles[bits >> 62], bits >> 49 & 7};
}

/* Of one chunk of a row of A or a column of B. */
static uint32_t along_k(const layout *matrix, uint32_t line, uint32_t chunk)
{
    const uint32_t width = matrix->swizzle ? matrix->swizzle : CHUNK;
    return line / 8 * matrix->stride + line % 8 * width + chunk * CHUNK % width +
           chunk * CHUNK / width * matrix->leading;
}

/* Of element K of eight lines, from this one on. */
static uint32_t across_k(const layout *matrix, uint32_t line, uint32_t k)
{
    const uint32_t width = matrix->swizzle;
    return width ? 2 * line / width * matrix->leading + 2 * line % width + k % 8 * width +
                       k / 8 * matrix->stride
                 : line / 8 * matrix->stride + k % 8 * CHUNK + k / 8 * matrix->leading;
}

/* `which` is 0 for A and 1 for B. */
static bool gather(operands *self, size_t which, uint32_t first, uint32_t count)
{
    const ct_sim_machine *machine = self->warp->machine;
    const ct_sim_multiply_form *form = self->step->instruction->multiply;
    const bool is_transposed = form->is_transposed[which];
    const layout matrix =
        layout_of(ct_sim_source_pair(self->step, which ? CT_SIM_MULTIPLY_B : CT_SIM_MULTIPLY_A));
    const uint32_t each = CT_SIM_TILE_DEPTH / CHUNK << (which && form->is_sparse);
    for (uint32_t chunk = 0; chunk < each * count; ++chunk) {
        const uint32_t line = is_transposed ? chunk / (8 * each) * 8 : chunk / each;
        const size_t place = chunk % (is_transposed ? 8 * each : each);
        const uint32_t address =
            matrix.start + (is_transposed ? across_k(&matrix, first + line, (uint32_t)place)
                                          : along_k(&matrix, first + line, (uint32_t)place));
        const uint32_t offset = ct_sim_swizzled(address, matrix.swizzle, matrix.first_line) -
                                (uint32_t)machine->kernel->shared_start;
        if (offset + (uint64_t)CHUNK > machine->grid.shared_bytes)
            return ct_sim_stop(self->warp, self->step, CT_SIM_ILLEGAL_ADDRESS,
                               "the descriptor of a wgmma's %c leads to byte %d of shared memory, "
                               "and the block has %zu",
                               "AB"[which], (int)offset, machine -> grid.shared_bytes);
        const char *bytes = self->warp->slot->shared + offset;
        const size_t to = which * CT_SIM_TILE_ROWS + line;
        self->pieces[self->piece_count++] = (ct_sim_piece){to, offset, CHUNK};
        if (!is_transposed)
            memcpy(&self->factors[to][place * CHUNK], bytes, CHUNK);
        for (size_t index = 0; is_transposed && index < 8; ++index)
            memcpy(&self->factors[to + index][place * 2], bytes + 2 * index, 2);
    }
    return true;
}

static void gather_registers(operands *self)
{
    const ct_sim_instruction *now = self->step->instruction;
    for (size_t index = 0; index < 4; ++index) {
        const ct_sim_row *row =
            &self->step->registers->file[now->rows[now->destination_count + index]];
        for (size_t quad = 0; quad < 8; ++quad)
            memcpy(&self->factors[quad + index % 2 * 8][index / 2 * CHUNK], &row->of[4 * quad],
                   CHUNK);
    }
}

/* Between the accumulators and a matrix, in either direction. */
static void move_sums(const ct_sim_step *step, uint32_t sums[][CT_SIM_TILE_COLUMNS], bool is_result)
{
    const ct_sim_instruction *now = step->instruction;
    const bool is_packed = now->multiply->packs_sums;
    for (uint32_t index = 0; index < now->destination_count; ++index) {
        uint32_t *values = step->registers->file[now->rows[index]].of;
        for (uint32_t thread = 0; thread < CT_SIM_WARP; ++thread) {
            const ct_sim_tile_place place = ct_sim_place_of_sum(is_packed, index, thread);
            uint32_t *sum = &sums[place.row][place.column];
            if (is_result) {
                values[thread] = is_packed ? sum[0] | sum[1] << 16 : sum[0];
            } else if (is_packed) {
                sum[0] = values[thread] & 0xffff;
                sum[1] = values[thread] >> 16;
            } else {
                sum[0] = values[thread];
            }
        }
    }
}

bool ct_sim_multiply(ct_sim_warp *warp, const ct_sim_step *step)
{
    const ct_sim_multiply_form *form = step->instruction->multiply;
    if (step->threads != CT_SIM_ALL_THREADS ||
        (warp->number | (CT_SIM_WARPGROUP - 1)) >= warp->machine->grid.warp_count)
        return ct_sim_stop(warp, step, CT_SIM_ILLEGAL_INSTRUCTION,
                           "a wgmma needs all 128 threads of a warpgroup");
    operands self;
    self.warp = warp;
    self.step = step;
    self.piece_count = 0;
    if (form->has_a_in_registers)
        gather_registers(&self);
    else if (!gather(&self, 0, warp->number % CT_SIM_WARPGROUP * CT_SIM_TILE_ROWS,
                     CT_SIM_TILE_ROWS))
        return false;
    if (!gather(&self, 1, 0, form->columns))
        return false;
    const ct_sim_async async = {.step = *step,
                                .number = warp->machine->async_count++,
                                .from = {warp->slot->shared, NULL, &warp->slot->block},
                                .pieces = self.pieces,
                                .piece_count = self.piece_count,
                                .group = ct_sim_async_warp_of(warp)->multiply_groups};
    CT_SIM_ANNOUNCE(warp->machine, begin_async, &async);
    uint32_t sums[CT_SIM_TILE_ROWS][CT_SIM_TILE_COLUMNS];
    move_sums(step, sums, false);
    const uint32_t metadata =
        step->instruction->rows[step->instruction->destination_count + CT_SIM_MULTIPLY_METADATA];
    ct_sim_multiply_tile(form, (const ct_sim_tile_line *)self.factors,
                         step->registers->file[metadata].of, sums);
    move_sums(step, sums, true);
    return true;
}
