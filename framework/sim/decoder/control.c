/* Lowers branches, calls and a thread's end. */
#include "sim/decoder/decoder.h"

static ct_sim_instruction *emit_jump(ct_sim_decoder *decoder, ct_sim_word label)
{
    *CT_SIM_ADD(decoder->jumps) = (struct ct_sim_jump){decoder->kernel->code.count, label,
                                                       decoder->scope, decoder->lexer.line};
    return ct_sim_emit(decoder, CT_SIM_BRANCH, NULL, 0, 0);
}

void ct_sim_lower_branch(ct_sim_decoder *decoder)
{
    emit_jump(decoder, ct_sim_term_at(decoder, 0, 0)->name);
}

/* Tests the index against each position in turn. */
void ct_sim_lower_jump_table(ct_sim_decoder *decoder)
{
    const ct_sim_word name = ct_sim_term_at(decoder, 1, 0)->name;
    const uint64_t place = ct_sim_table_get(&decoder->labels, (ct_sim_key){name, 0, 1});
    if (!place) {
        ct_sim_malformed(&decoder->lexer, "%.*s is no list of labels", CT_SIM_SHOW(name));
        return;
    }
    if (decoder->statement.guard != CT_SIM_NO_ROW) {
        ct_sim_lack(decoder, "brx.idx under a guard");
        return;
    }
    ct_sim_lexer labels = decoder->jump_tables.items[place - 1];
    const ct_sim_value index = ct_sim_source_at(decoder, 0, CT_SIM_TYPE('u', 32));
    uint64_t position = 0;
    do {
        const ct_sim_value literal = ct_sim_literal(decoder, position++);
        const ct_sim_value is_chosen = CT_SIM_COMPUTED(decoder, "setp.eq.u32", index, literal);
        emit_jump(decoder, ct_sim_take_name(&labels))->guard = is_chosen.of[0];
    } while (ct_sim_accept(&labels, ","));
    ct_sim_emit(decoder, CT_SIM_STOP_AT_TRAP, NULL, 0, 0);
}

static void add_arguments(ct_sim_decoder *decoder, const ct_sim_operand *list)
{
    for (size_t index = 0; index < list->length; ++index) {
        const ct_sim_symbol *symbol =
            ct_sim_find_symbol(decoder, list->terms[index].name, &(uint32_t){0});
        if (symbol && symbol->space == CT_SIM_PARAM && !symbol->is_argument)
            *CT_SIM_ADD(decoder->kernel->spans) = symbol->span;
        else
            ct_sim_lack(decoder, "calls that pass anything but .param variables");
    }
}

void ct_sim_lower_call(ct_sim_decoder *decoder)
{
    ct_sim_kernel *kernel = decoder->kernel;
    const size_t place = ct_sim_operand_at(decoder, 0)->is_list;
    ct_sim_call call = {.first_argument = (uint32_t)kernel->spans.count};
    if (place)
        add_arguments(decoder, ct_sim_operand_at(decoder, 0));
    call.has_result = kernel->spans.count != call.first_argument;
    if (decoder->statement.operand_count > place + 1 &&
        ct_sim_operand_at(decoder, place + 1)->is_list)
        add_arguments(decoder, ct_sim_operand_at(decoder, place + 1));
    call.argument_count = (uint32_t)kernel->spans.count - call.first_argument;

    /* A pointer may lead to any function of the module. */
    const ct_sim_term *callee = ct_sim_term_at(decoder, place, 0);
    const ct_sim_function *named = ct_sim_function_named(decoder->module, callee->name);
    for (size_t index = 0; !named && index < decoder->module->functions.count; ++index)
        if (!decoder->module->functions.items[index].is_kernel)
            ct_sim_add_routine(decoder, &decoder->module->functions.items[index]);
    if (named && named->is_kernel)
        ct_sim_malformed(&decoder->lexer, "a kernel cannot be called");
    const uint32_t routine = named ? ct_sim_routine_for_call(decoder, named) : 0;
    const ct_sim_value address = ct_sim_source(decoder, callee, CT_SIM_TYPE('u', 64));
    ct_sim_instruction *instruction = ct_sim_emit(decoder, CT_SIM_CALL, address.of, 0, 2);
    instruction->detail = (uint32_t)kernel->calls.count;
    instruction->target = routine;
    *CT_SIM_ADD(kernel->calls) = call;
}

void ct_sim_lower_end(ct_sim_decoder *decoder)
{
    const ct_sim_word stem = decoder->statement.stem;
    const ct_sim_kind kind = ct_sim_is(stem, "trap")                      ? CT_SIM_STOP_AT_TRAP
                             : ct_sim_is(stem, "ret") && decoder->routine ? CT_SIM_RETURN
                                                                          : CT_SIM_EXIT;
    ct_sim_emit(decoder, kind, NULL, 0, 0);
}

void ct_sim_lower_sleep(ct_sim_decoder *decoder)
{
    ct_sim_emit(decoder, CT_SIM_SLEEP, ct_sim_source_at(decoder, 0, CT_SIM_TYPE('u', 32)).of, 0, 1);
}
