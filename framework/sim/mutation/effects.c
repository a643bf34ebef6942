/* Faults in what a statement does to memory and with other threads. */
#include "sim/mutation/edit.h"

static bool has(const ct_sim_edit *edit, const char *modifier)
{
    return ct_sim_has_modifier(edit->statement->opcode, modifier);
}

/* The compiler adds none of these instructions, but a library's function may hold some that its
 * caller knows nothing of. */
static bool is_asked_for(const ct_sim_edit *edit, const char *names)
{
    return !edit->is_inlined || ct_sim_mentions(edit->passage, names);
}

/* The stack and the parameters are the compiler's business. */
static bool is_access(const ct_sim_edit *edit, const char *stem)
{
    return ct_sim_has_stem(edit->statement, stem) && edit->statement->operand_count >= 2 &&
           edit->statement->opcode->space <= CT_SIM_SHARED;
}

static bool is_written_store(const ct_sim_edit *edit)
{
    if (!is_access(edit, "st"))
        return false;
    if (ct_sim_calls(edit->passage, "store __st") && !ct_sim_mentions(edit->passage, "matrix"))
        return true;
    return ct_sim_find_sign(edit->passage, "= += -= *= /= %= &= |= ^= <<= >>= ++ --", 0) != NULL;
}

static bool drop_store(ct_sim_edit *edit)
{
    return is_written_store(edit) && ct_sim_describe_edit(edit, "", "the store is dropped");
}

/* By the whole access, so that a vector stays aligned. */
static void move_access(ct_sim_edit *edit, size_t address)
{
    const ct_sim_statement *statement = edit->statement;
    ct_sim_operand *operands = ct_sim_arena_keep(edit->arena, statement->operands,
                                                 statement->operand_count * sizeof *operands);
    operands[address].offset +=
        (int64_t)operands[1 - address].length * (statement->opcode->type.bits / 8);
    ct_sim_copy_statement(edit)->operands = operands;
}

static bool shift_load(ct_sim_edit *edit)
{
    if (!is_access(edit, "ld") || !ct_sim_find_sign(edit->passage, "[", 0))
        return false;
    move_access(edit, 1);
    return ct_sim_describe_edit(edit, "load", "it reads one element further on");
}

static bool shift_store(ct_sim_edit *edit)
{
    if (!is_written_store(edit) || !ct_sim_find_sign(edit->passage, "[", 0))
        return false;
    move_access(edit, 0);
    return ct_sim_describe_edit(edit, "store", "it writes one element further on");
}

static bool drop_barrier(ct_sim_edit *edit)
{
    if (!ct_sim_has_stem(edit->statement, "bar barrier") || !has(edit, "sync") ||
        !is_asked_for(edit, "sync") || ct_sim_mentions(edit->passage, "_sync("))
        return false;
    return has(edit, "warp") ? ct_sim_describe_edit(edit, "warp", "the warp's barrier is dropped")
                             : ct_sim_describe_edit(edit, "", "the barrier is dropped");
}

static bool drop_fence(ct_sim_edit *edit)
{
    return ct_sim_has_stem(edit->statement, "membar fence") && is_asked_for(edit, "fence") &&
           ct_sim_describe_edit(edit, "", "the fence is dropped");
}

static bool relax_order(ct_sim_edit *edit)
{
    const char *order = has(edit, "acquire")   ? "acquire"
                        : has(edit, "release") ? "release"
                                               : "acq_rel";
    if (!ct_sim_has_stem(edit->statement, "ld st atom red") || !has(edit, order) ||
        !is_asked_for(edit, "acq release"))
        return false;
    const char *text = edit->statement->opcode->text, *word = strstr(text, order);
    ct_sim_copy_statement(edit)->opcode =
        ct_sim_format_opcode("%.*srelaxed%s", (int)(word - text), text, word + strlen(order));
    return ct_sim_describe_edit(edit, order, "the %s becomes relaxed", order);
}

static bool drop_wait(ct_sim_edit *edit)
{
    if (!strstr(edit->statement->opcode->text, "wait") || !is_asked_for(edit, "wait") ||
        ct_sim_has_stem(edit->statement, "griddepcontrol"))
        return false;
    /* A wait that is polled succeeds at once. */
    if (ct_sim_result_of(edit->statement))
        CT_SIM_ADD_COMPUTATION(edit, ct_sim_format_opcode("mov.pred"), ct_sim_edit_term(edit, 0),
                               ct_sim_number_term(1));
    return ct_sim_describe_edit(edit, "", "the wait is dropped");
}

static void add_access(ct_sim_edit *edit, bool is_store, ct_sim_operand address, ct_sim_term value)
{
    const ct_sim_opcode *opcode = edit->statement->opcode;
    ct_sim_operand operands[2] = {address, address};
    operands[is_store] = (ct_sim_operand){
        .terms = ct_sim_arena_keep(edit->arena, &value, sizeof value), .length = 1};
    ct_sim_statement *access = ct_sim_copy_statement(edit);
    access->opcode = ct_sim_format_opcode("%s%s.b%d", is_store ? "st" : "ld",
                                          opcode->space == CT_SIM_SHARED   ? ".shared"
                                          : opcode->space == CT_SIM_GLOBAL ? ".global"
                                                                           : "",
                                          opcode->type.bits);
    access->operands = ct_sim_arena_keep(edit->arena, operands, sizeof operands);
    access->operand_count = 2;
}

static bool make_atomic_plain(ct_sim_edit *edit)
{
    static const char *const operations[] = {"add", "min", "max", "and", "or", "xor", "exch", NULL};
    const ct_sim_statement *statement = edit->statement;
    const size_t address = ct_sim_has_stem(statement, "atom");
    if (!ct_sim_has_stem(statement, "atom red") || !is_asked_for(edit, "atomic fetch exchange") ||
        statement->operand_count != address + 2 || !ct_sim_lone_term(statement, address + 1))
        return false;
    const char *const *operation = operations;
    while (*operation && !has(edit, *operation))
        ++operation;
    if (!*operation)
        return false;
    const ct_sim_type type = statement->opcode->type;
    const ct_sim_term old = ct_sim_new_register(edit, type);
    ct_sim_term value = ct_sim_edit_term(edit, address + 1);
    add_access(edit, false, statement->operands[address], old);
    if (!has(edit, "exch"))
        value = CT_SIM_ADD_COMPUTATION(edit, ct_sim_typed_opcode(edit, *operation),
                                       ct_sim_new_register(edit, type), old, value);
    add_access(edit, true, statement->operands[address], value);
    if (ct_sim_result_of(statement))
        CT_SIM_ADD_COMPUTATION(edit, ct_sim_format_opcode("mov.b%d", type.bits),
                               ct_sim_edit_term(edit, 0), old);
    return ct_sim_describe_edit(edit, "", "the atomic becomes a plain read and write");
}

static bool change_shuffle(ct_sim_edit *edit)
{
    if (!ct_sim_has_stem(edit->statement, "shfl") || !is_asked_for(edit, "shfl shuffle") ||
        !ct_sim_lone_term(edit->statement, 2))
        return false;
    /* A butterfly whose masks are each one more still sums the whole warp. */
    const bool is_butterfly = has(edit, "bfly");
    const ct_sim_term further =
        CT_SIM_ADD_COMPUTATION(edit, ct_sim_format_opcode(is_butterfly ? "shl.b32" : "add.s32"),
                               ct_sim_new_register(edit, (ct_sim_type){'b', 32}),
                               ct_sim_edit_term(edit, 2), ct_sim_number_term(1));
    ct_sim_copy_with(edit, 2, further);
    if (is_butterfly)
        return ct_sim_describe_edit(edit, "xor", "the shuffle's distance is doubled");
    return has(edit, "idx") ? ct_sim_describe_edit(edit, "lane", "the shuffle reads the next lane")
                            : ct_sim_describe_edit(edit, "", "the shuffle's distance is one more");
}

const ct_sim_fault ct_sim_effect_faults[] = {
    {.mutator = CT_MUTATOR_STORE, .make = drop_store},
    {.mutator = CT_MUTATOR_INDEX, .make = shift_load},
    {.mutator = CT_MUTATOR_INDEX, .make = shift_store},
    {.mutator = CT_MUTATOR_BARRIER, .make = drop_barrier},
    {.mutator = CT_MUTATOR_FENCE, .make = drop_fence},
    {.mutator = CT_MUTATOR_FENCE, .make = relax_order},
    {.mutator = CT_MUTATOR_WAIT, .make = drop_wait},
    {.mutator = CT_MUTATOR_ATOMIC, .make = make_atomic_plain},
    {.mutator = CT_MUTATOR_SHUFFLE, .make = change_shuffle},
    {0},
};
