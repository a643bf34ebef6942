/* Lowers branches, calls and a thread's end. */
#include "sim/decoder/lowerings.h"

/* Its target is a statement until all have been lowered. */
static ct_sim_instruction *emit_jump(ct_sim_decoder *decoder, const ct_sim_term *label)
{
    ct_sim_instruction *jump = ct_sim_emit(decoder, CT_SIM_BRANCH, NULL, 0, 0);
    jump->target =
        decoder->kernel->routines.items[decoder->routine].first_statement + label->target;
    return jump;
}

void ct_sim_lower_branch(ct_sim_decoder *decoder)
{
    emit_jump(decoder, ct_sim_term_at(decoder, 0, 0));
}

/* Tests the index against each position in turn. */
void ct_sim_lower_jump_table(ct_sim_decoder *decoder)
{
    if (decoder->statement->guard) {
        ct_sim_lack(decoder, "brx.idx under a guard");
        return;
    }
    const ct_sim_value index = ct_sim_source_at(decoder, 0, CT_SIM_TYPE('u', 32));
    for (size_t position = 0; position < ct_sim_operand_at(decoder, 1)->length; ++position) {
        const ct_sim_value is_chosen =
            CT_SIM_COMPUTED(decoder, "setp.eq.u32", index, ct_sim_literal(decoder, position));
        emit_jump(decoder, ct_sim_term_at(decoder, 1, position))->guard = is_chosen.of[0];
    }
    ct_sim_emit(decoder, CT_SIM_STOP_AT_TRAP, NULL, 0, 0);
}

static void add_arguments(ct_sim_decoder *decoder, size_t operand)
{
    for (size_t index = 0; index < ct_sim_operand_at(decoder, operand)->length; ++index) {
        const ct_sim_term *term = ct_sim_term_at(decoder, operand, index);
        const ct_sim_variable *passed = term->kind == CT_SIM_TERM_VARIABLE ? term->variable : NULL;
        if (passed && passed->space == CT_SIM_PARAM && passed->number && !passed->is_argument)
            *CT_SIM_ADD(decoder->kernel->spans) =
                (ct_sim_span){decoder->kernel->routines.items[decoder->routine].name,
                              passed->offset, (uint32_t)passed->bytes};
        else
            ct_sim_lack(decoder, "calls that pass anything but .param variables");
    }
}

void ct_sim_lower_call(ct_sim_decoder *decoder)
{
    ct_sim_kernel *kernel = decoder->kernel;
    const ct_sim_statement *statement = decoder->statement;
    ct_sim_call call = {.first_argument = (uint32_t)kernel->spans.count};
    size_t next = 0;
    if (ct_sim_operand_at(decoder, next)->is_list)
        add_arguments(decoder, next++);
    call.has_result = kernel->spans.count != call.first_argument;
    const ct_sim_value address = ct_sim_source_at(decoder, next++, CT_SIM_TYPE('u', 64));
    if (next < statement->operand_count && statement->operands[next].is_list)
        add_arguments(decoder, next++);
    call.argument_count = (uint32_t)kernel->spans.count - call.first_argument;
    /* A call through a pointer ends with its prototype. */
    if (!statement->callee)
        ct_sim_ignore_operand(decoder, next);

    ct_sim_instruction *instruction = ct_sim_emit(decoder, CT_SIM_CALL, address.of, 0, 2);
    instruction->detail = (uint32_t)kernel->calls.count;
    instruction->target = statement->callee;
    *CT_SIM_ADD(kernel->calls) = call;
}

void ct_sim_lower_end(ct_sim_decoder *decoder)
{
    const ct_sim_word stem = decoder->statement->opcode->stem;
    const ct_sim_kind kind = ct_sim_is(stem, "trap") || ct_sim_is(stem, "brkpt")
                                 ? CT_SIM_STOP_AT_TRAP
                             : ct_sim_is(stem, "ret") && decoder->routine ? CT_SIM_RETURN
                                                                          : CT_SIM_EXIT;
    ct_sim_emit(decoder, kind, NULL, 0, 0);
}

void ct_sim_lower_sleep(ct_sim_decoder *decoder)
{
    ct_sim_emit(decoder, CT_SIM_SLEEP, ct_sim_source_at(decoder, 0, CT_SIM_TYPE('u', 32)).of, 0, 1);
}
