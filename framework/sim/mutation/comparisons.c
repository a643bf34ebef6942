/* Faults in conditions. */
#include "sim/mutation/edit.h"

#include <stdio.h>

#define ORDERINGS "< <= > >="
#define COMPARISONS ORDERINGS " == !="

/* An inlined comparison is the passage's own only if it is an operator, such as half's. */
static bool is_in_condition(const ct_sim_edit *edit)
{
    return !edit->passage->is_loop &&
           (!edit->is_inlined || strncmp(edit->statement->place->function, "__h", 3) == 0 ||
            strncmp(edit->statement->place->function, "operator", 8) == 0);
}

/* The compiler may reorder a statement's comparisons, so the words do not say which is changed. */
static bool describe_one_of(ct_sim_edit *edit, size_t number, size_t count, const char *change)
{
    char variety[24];
    snprintf(variety, sizeof variety, "%zu", number + 1);
    return ct_sim_describe_edit(edit, variety, "one of the %zu comparisons %s", count, change);
}

static bool is_strict(ct_sim_word sign)
{
    return sign.length == 1;
}

/* Whether threads jump ahead, and so past the code that it guards, if the statement gives true. */
static bool skips_if_true(const ct_sim_edit *edit)
{
    const ct_sim_statement *next = edit->statement + 1;
    return ct_sim_has_stem(next, "bra") &&
           ct_sim_is_same_register(next->guard, ct_sim_result_of(edit->statement)) &&
           !next->guard->is_negated;
}

/* The compiler writes `x <= 15` and `x < 16` alike, so it is the constant that has to move. */
static int64_t edge_step(const ct_sim_edit *edit, const ct_sim_sign *sign)
{
    bool holds_below = (*sign->word.text == '<') != sign->has_constant_before;
    if (!sign->has_constant_before && !sign->has_constant_after && skips_if_true(edit))
        holds_below = *edit->statement->opcode->modifiers[0].text == 'g';
    return holds_below == is_strict(sign->word) ? 1 : -1;
}

static void move_edge(ct_sim_edit *edit, const ct_sim_sign *sign)
{
    const ct_sim_opcode *opcode = edit->statement->opcode;
    const ct_sim_term *constant =
        ct_sim_constant_of(edit->flow, ct_sim_lone_term(edit->statement, 2));
    const char *rest = opcode->plain + strlen("setp.lt");
    char order = opcode->modifiers[0].text[0], edge = opcode->modifiers[0].text[1];
    ct_sim_term bound = ct_sim_edit_term(edit, 2);
    const int64_t step = constant && opcode->type.kind != 'f' ? edge_step(edit, sign) : 0;
    /* Changing `lt` to `le` or `ge` to `gt` moves the edge up. */
    const bool would_rise = (order == 'l') == (edge == 't');
    if (step && would_rise != (step > 0))
        bound = ct_sim_number_term((int64_t)(constant->number.bits + (uint64_t)step));
    else
        edge = edge == 't' ? 'e' : 't';
    CT_SIM_ADD_COMPUTATION(edit, ct_sim_format_opcode("setp.%c%c%s", order, edge, rest),
                           ct_sim_edit_term(edit, 0), ct_sim_edit_term(edit, 1), bound);
}

static bool change_edge(ct_sim_edit *edit)
{
    if (!ct_sim_is_ordering(edit->statement) || !is_in_condition(edit))
        return false;
    const size_t count = ct_sim_count_signs(edit->passage, ORDERINGS);
    /* In `a > b ? a : b`, a tie gives one value either way. */
    if (!count || edit->flow->registers[ct_sim_edit_term(edit, 0).row].picks_extreme)
        return false;
    const size_t number = edit->use->ordering % count;
    const ct_sim_sign *sign = ct_sim_find_sign(edit->passage, ORDERINGS, number);
    move_edge(edit, sign);
    if (count > 1)
        return describe_one_of(edit, number, count, "gains or loses its `=`");
    return ct_sim_describe_edit(edit, "", "`%.*s` becomes `%c%s`", CT_SIM_SHOW(sign->word),
                                *sign->word.text, is_strict(sign->word) ? "=" : "");
}

/* After `if (lane == 0)`, the other threads would often do the same thing just as well. */
static bool elects_a_thread(const ct_sim_edit *edit)
{
    const ct_sim_statement *test = edit->statement;
    return !ct_sim_is_ordering(test) && ct_sim_find_sign(edit->passage, "== !=", 0) &&
           (ct_sim_is_thread_index(edit->flow, ct_sim_lone_term(test, 1)) ||
            ct_sim_is_thread_index(edit->flow, ct_sim_lone_term(test, 2)));
}

static bool reverse_sense(ct_sim_edit *edit)
{
    if (!ct_sim_is_comparison(edit->statement) || !is_in_condition(edit) || elects_a_thread(edit))
        return false;
    const ct_sim_passage *passage = edit->passage;
    const size_t count = ct_sim_count_signs(passage, COMPARISONS);
    if (!count && !passage->is_if && !ct_sim_find_sign(passage, "?", 0))
        return false;
    const ct_sim_term result = ct_sim_edit_term(edit, 0);
    const ct_sim_term original = ct_sim_new_register(edit, result.type);
    ct_sim_copy_with(edit, 0, original);
    CT_SIM_ADD_COMPUTATION(edit, ct_sim_format_opcode("not.pred"), result, original);
    if (count > 1)
        return describe_one_of(edit, edit->use->comparison % count, count, "is negated");
    return ct_sim_describe_edit(edit, "", "the condition is negated");
}

static bool swap_logic(ct_sim_edit *edit)
{
    if (!ct_sim_has_stem(edit->statement, "and or") || edit->statement->opcode->type.kind != 'p' ||
        !ct_sim_edit_has_sources(edit, 2) || !is_in_condition(edit) ||
        !ct_sim_find_sign(edit->passage, "&& ||", 0))
        return false;
    CT_SIM_ADD_COMPUTATION(
        edit, ct_sim_typed_opcode(edit, ct_sim_has_stem(edit->statement, "or") ? "and" : "or"),
        ct_sim_edit_term(edit, 0), ct_sim_edit_term(edit, 1), ct_sim_edit_term(edit, 2));
    return ct_sim_describe_edit(edit, "logic", "%s",
                                !ct_sim_find_sign(edit->passage, "||", 0)   ? "`&&` becomes `||`"
                                : !ct_sim_find_sign(edit->passage, "&&", 0) ? "`||` becomes `&&`"
                                                                            : "`&&` and `||` swap");
}

const ct_sim_fault ct_sim_comparison_faults[] = {
    {CT_MUTATOR_EDGE, change_edge, .only_computes = true},
    {CT_MUTATOR_SENSE, reverse_sense, .only_computes = true},
    {CT_MUTATOR_OPERATOR, swap_logic, .only_computes = true},
    {0},
};
