/* Loops that end too soon. One that the compiler has unrolled whole has no code left to change. */
#include "sim/mutation/edit.h"

/* What the compiler has left of one inlined copy of a loop, at the place of its head. */
typedef struct {
    /* Some steps are taken several at a time, and other code takes those left over. */
    bool is_unrolled;
    /* The register that it counts to, or NULL; and -1 if it counts up to that, else 1. */
    const ct_sim_term *bound;
    int64_t inwards;
    /* The code that counts the steps left over reads the bound, and no value made from it before.
     */
    bool counts_from_bound;
} loop;

static const ct_sim_statement *target_of(const ct_sim_routine_flow *flow,
                                         const ct_sim_statement *branch)
{
    return &flow->statements[ct_sim_lone_term(branch, 0)->target];
}

static bool is_guarded_branch(const ct_sim_statement *statement)
{
    return ct_sim_has_stem(statement, "bra") && statement->guard && ct_sim_lone_term(statement, 0);
}

static bool is_branch_back(const ct_sim_routine_flow *flow, const ct_sim_statement *statement)
{
    return is_guarded_branch(statement) && target_of(flow, statement) <= statement;
}

/* The comparison of order just before a branch back, which holds while the loop goes on; or NULL.
 */
static const ct_sim_statement *test_of(const ct_sim_routine_flow *flow,
                                       const ct_sim_statement *branch)
{
    if (!is_branch_back(flow, branch) || branch->guard->is_negated)
        return NULL;
    const ct_sim_statement *test = ct_sim_definition_of(flow, branch->guard);
    return test && test == branch - 1 && ct_sim_is_ordering(test) ? test : NULL;
}

static bool reads(const ct_sim_statement *statement, const ct_sim_term *term)
{
    return ct_sim_is_same_register(ct_sim_lone_term(statement, 1), term) ||
           ct_sim_is_same_register(ct_sim_lone_term(statement, 2), term);
}

/* The bound is the operand of the test that is set before the loop. */
static void find_bound(loop *self, const ct_sim_routine_flow *flow, const ct_sim_statement *test)
{
    const bool is_less = *test->opcode->modifiers[0].text == 'l';
    for (size_t operand = 1; operand <= 2; ++operand) {
        const ct_sim_statement *set = ct_sim_definition_of(flow, ct_sim_lone_term(test, operand));
        if (set && set < target_of(flow, test + 1)) {
            self->bound = ct_sim_lone_term(test, operand);
            self->inwards = is_less == (operand == 2) ? -1 : 1;
        }
    }
}

static loop find_loop(const ct_sim_edit *edit)
{
    const ct_sim_routine_flow *flow = edit->flow;
    const ct_sim_statement *entry_test = NULL, *end = flow->statements + flow->count;
    loop found = {.inwards = -1};
    size_t branches_ahead = 0, tests = 0;
    for (const ct_sim_statement *each = flow->statements; each < end; ++each) {
        if (each->place != edit->statement->place)
            continue;
        branches_ahead += is_guarded_branch(each) && !is_branch_back(flow, each);
        found.is_unrolled |= ct_sim_has_stem(each, "and") && each->opcode->type.kind != 'p';
        if (!entry_test && ct_sim_is_comparison(each))
            entry_test = each;
        if (test_of(flow, each)) {
            find_bound(&found, flow, test_of(flow, each));
            ++tests;
        }
    }
    /* A plain loop has at most one, which skips it. */
    found.is_unrolled |= branches_ahead > 1;
    /* A loop in steps of one counts down from its bound, after testing that it is above 0. */
    if (!tests && entry_test && ct_sim_constant_of(flow, ct_sim_lone_term(entry_test, 2)))
        found.bound = ct_sim_lone_term(entry_test, 1);
    for (const ct_sim_statement *each = flow->statements; each < end; ++each)
        found.counts_from_bound |= each->place == edit->statement->place &&
                                   ct_sim_has_stem(each, "add sub and") && reads(each, found.bound);
    return found;
}

static bool is_in_head(const ct_sim_edit *edit)
{
    return edit->passage->is_loop && !edit->is_inlined;
}

/* The compiler gives a loop another form in each instantiation. All three faults below make one
 * mutant, so that it is in them all. */
static bool describe(ct_sim_edit *edit)
{
    return ct_sim_describe_edit(edit, "", "the loop ends %s",
                                ct_sim_calls(edit->passage, "for") ? "a step early" : "too soon");
}

/* All the code of an unrolled loop's head sees the new bound, so that its parts agree. */
static bool move_bound(ct_sim_edit *edit)
{
    const ct_sim_statement *statement = edit->statement;
    if (!is_in_head(edit) || statement->opcode->type.kind == 'f' ||
        !ct_sim_has_stem(statement, "setp add sub and") || !ct_sim_edit_has_sources(edit, 2) ||
        ct_sim_count_signs(edit->passage, "< <= > >=") != 1)
        return false;
    const loop self = find_loop(edit);
    if (!self.is_unrolled || !self.counts_from_bound || !reads(statement, self.bound))
        return false;
    const ct_sim_term moved = CT_SIM_ADD_COMPUTATION(
        edit, ct_sim_format_opcode("add.s%d", self.bound->type.bits),
        ct_sim_new_register(edit, self.bound->type), *self.bound, ct_sim_number_term(self.inwards));
    ct_sim_copy_with(
        edit, ct_sim_is_same_register(ct_sim_lone_term(statement, 1), self.bound) ? 1 : 2, moved);
    return describe(edit);
}

/* The statement in the loop that steps one of a test's operands, or NULL. */
static const ct_sim_statement *step_of(const ct_sim_routine_flow *flow,
                                       const ct_sim_statement *test)
{
    for (const ct_sim_statement *each = test; each-- > target_of(flow, test + 1);) {
        const ct_sim_term *counter = ct_sim_result_of(each);
        if (reads(test, counter))
            return ct_sim_has_stem(each, "add sub shl shr") && each->operand_count == 3 &&
                           ct_sim_is_same_register(ct_sim_lone_term(each, 1), counter)
                       ? each
                       : NULL;
    }
    return NULL;
}

/* The test looks a step ahead. */
static bool skip_last_step(ct_sim_edit *edit)
{
    const ct_sim_statement *test = edit->statement;
    if (!is_in_head(edit) || !ct_sim_is_ordering(test) || !test_of(edit->flow, test + 1))
        return false;
    const ct_sim_statement *step = step_of(edit->flow, test);
    if (!step || find_loop(edit).is_unrolled)
        return false;
    const ct_sim_term *counter = ct_sim_result_of(step);
    const ct_sim_term ahead =
        CT_SIM_ADD_COMPUTATION(edit, step->opcode, ct_sim_new_register(edit, counter->type),
                               *counter, *step->operands[2].terms);
    ct_sim_copy_with(edit, ct_sim_is_same_register(ct_sim_lone_term(test, 1), counter) ? 1 : 2,
                     ahead);
    return describe(edit);
}

/* For a loop with no counter, such as a wait. */
static bool stop_repeating(ct_sim_edit *edit)
{
    if (!is_in_head(edit) || !is_branch_back(edit->flow, edit->statement) ||
        find_loop(edit).is_unrolled)
        return false;
    const ct_sim_statement *test = test_of(edit->flow, edit->statement);
    return !(test && step_of(edit->flow, test)) && describe(edit);
}

const ct_sim_fault ct_sim_loop_faults[] = {
    {CT_MUTATOR_LOOP, move_bound, .only_computes = true},
    {CT_MUTATOR_LOOP, skip_last_step, .only_computes = true},
    {CT_MUTATOR_LOOP, stop_repeating, .only_computes = false},
    {0},
};
