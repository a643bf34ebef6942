/* Lowers what asks about memory, or changes what it may hold: isspacep, discard and alloca. */
#include "sim/decoder/accesses.h"
#include "sim/decoder/lowerings.h"
#include "sim/memory/memory.h"

#define ADDRESS CT_SIM_TYPE('u', 64)

/* The rows are the verdict, an address, and the high word of the kernel's arguments' address. Those
 * are kept as constants are, and on a GPU they lie in global memory. */
static void test_space(ct_sim_row *file, const uint32_t *rows, uint32_t space, uint32_t threads)
{
    for (; threads; threads &= threads - 1) {
        const int thread = __builtin_ctz(threads);
        const uint32_t high = file[rows[2]].of[thread];
        const uint64_t address = (uint64_t)high << 32 | file[rows[1]].of[thread];
        const ct_sim_allocation *allocation =
            ct_sim_is_device_address(address) ? ct_sim_allocation_near(address) : NULL;
        const ct_sim_space found = high >= CT_SIM_LOCAL_HIGH      ? CT_SIM_LOCAL
                                   : high >= CT_SIM_SHARED_WINDOW ? CT_SIM_SHARED
                                   : !allocation || allocation->kind != CT_SIM_CONSTANT
                                       ? CT_SIM_GLOBAL
                                   : high == file[rows[3]].of[thread] ? CT_SIM_PARAM
                                                                      : CT_SIM_CONST;
        file[rows[0]].of[thread] =
            -(uint32_t)(found == space || (found == CT_SIM_PARAM && space == CT_SIM_GLOBAL));
    }
}

void ct_sim_lower_space_test(ct_sim_decoder *decoder)
{
    const ct_sim_value address = ct_sim_source_at(decoder, 1, ADDRESS);
    const uint32_t rows[] = {
        ct_sim_destination(decoder, ct_sim_term_at(decoder, 0, 0), CT_SIM_TYPE('p', 32)).of[0],
        address.of[0], address.of[1],
        ct_sim_preset_value(decoder, CT_SIM_ARGUMENTS_ADDRESS, 1).of[0]};
    decoder->kernel->needs_arguments_address = true;
    ct_sim_instruction *test = ct_sim_emit(decoder, CT_SIM_COMPUTE, rows, 1, 3);
    test->run = test_space;
    test->detail = decoder->statement->opcode->space;
}

/* It is a write of values that PTX leaves undetermined. */
void ct_sim_lower_discard(ct_sim_decoder *decoder)
{
    enum { BYTES = 128, STEP = 16 };
    const ct_sim_value address = ct_sim_address(decoder, 0), garbage = ct_sim_new_value(decoder);
    const int64_t offset = ct_sim_operand_at(decoder, 0)->offset;
    ct_sim_ignore_operand(decoder, 1);
    ct_sim_emit_alignment(
        decoder,
        CT_SIM_COMPUTED(decoder, "add.u32", address, ct_sim_literal(decoder, (uint64_t)offset)),
        BYTES, NULL);
    ct_sim_emit(decoder, CT_SIM_FORGET, garbage.of, 4, 0)->text = "memory that was discarded";
    for (unsigned at = 0; at < BYTES; at += STEP)
        ct_sim_emit_access(decoder, CT_SIM_STORE, address, (int64_t)((uint64_t)offset + at),
                           garbage.of, 4, STEP);
}

/* What alloca gives belongs to the first object, which stands for any whole frame. */
void ct_sim_lower_stack_move(ct_sim_decoder *decoder)
{
    const ct_sim_word stem = decoder->statement->opcode->stem;
    const bool is_restore = ct_sim_is(stem, "stackrestore"), is_alloca = ct_sim_is(stem, "alloca");
    ct_sim_value top = ct_sim_new_value(decoder);
    const ct_sim_value given = is_restore || is_alloca
                                   ? ct_sim_source_at(decoder, is_alloca, ADDRESS)
                                   : ct_sim_literal(decoder, 0);
    const ct_sim_value alignment = decoder->statement->operand_count > 2
                                       ? ct_sim_source_at(decoder, 2, ADDRESS)
                                       : ct_sim_literal(decoder, 1);
    const uint32_t rows[] = {top.of[0], given.of[0], given.of[1], alignment.of[0]};
    ct_sim_emit(decoder, CT_SIM_MOVE_STACK, rows, 1, 3)->detail = is_restore;
    top.of[1] = ct_sim_literal(decoder, CT_SIM_LOCAL_HIGH).of[0];
    if (!is_restore)
        ct_sim_emit_copy(
            decoder, ct_sim_destination(decoder, ct_sim_term_at(decoder, 0, 0), ADDRESS), top, 2);
}
