#include "sim/mutation/flow.h"

static bool is_register(const ct_sim_term *term)
{
    return term && term->kind == CT_SIM_TERM_REGISTER;
}

bool ct_sim_is_same_register(const ct_sim_term *one, const ct_sim_term *other)
{
    return is_register(one) && is_register(other) && one->row == other->row;
}

bool ct_sim_has_stem(const ct_sim_statement *statement, const char *list)
{
    return ct_sim_is_among(statement->opcode->stem, list);
}

static bool has_results(const ct_sim_statement *statement)
{
    return statement->operand_count > 1 && !statement->operands[0].is_address &&
           !ct_sim_has_stem(statement, "bar barrier brx call");
}

const ct_sim_term *ct_sim_result_of(const ct_sim_statement *statement)
{
    const ct_sim_term *term = has_results(statement) ? ct_sim_lone_term(statement, 0) : NULL;
    return is_register(term) ? term : NULL;
}

const ct_sim_statement *ct_sim_definition_of(const ct_sim_routine_flow *flow,
                                             const ct_sim_term *term)
{
    const ct_sim_register_use *use = is_register(term) ? &flow->registers[term->row] : NULL;
    return use && use->definition_count == 1 ? use->definition : NULL;
}

const ct_sim_term *ct_sim_constant_of(const ct_sim_routine_flow *flow, const ct_sim_term *term)
{
    const ct_sim_statement *definition = ct_sim_definition_of(flow, term);
    if (definition && ct_sim_has_stem(definition, "mov"))
        term = ct_sim_lone_term(definition, 1);
    return term && term->kind == CT_SIM_TERM_NUMBER ? term : NULL;
}

bool ct_sim_is_thread_index(const ct_sim_routine_flow *flow, const ct_sim_term *term)
{
    if (is_register(term))
        return flow->registers[term->row].is_thread_index;
    return term && term->kind == CT_SIM_TERM_OTHER_NAME &&
           ct_sim_is_among(term->name, "%tid %laneid");
}

static void follow_thread_index(ct_sim_routine_flow *flow, const ct_sim_statement *statement)
{
    const ct_sim_term *result = ct_sim_result_of(statement);
    if (!result || !ct_sim_has_stem(statement, "mov cvt add sub mad and or rem"))
        return;
    for (size_t operand = 1; operand < statement->operand_count; ++operand)
        flow->registers[result->row].is_thread_index |=
            ct_sim_is_thread_index(flow, ct_sim_lone_term(statement, operand));
}

bool ct_sim_is_comparison(const ct_sim_statement *statement)
{
    return ct_sim_has_stem(statement, "setp") && statement->operand_count == 3 &&
           statement->opcode->modifier_count && ct_sim_result_of(statement) &&
           ct_sim_lone_term(statement, 1) && ct_sim_lone_term(statement, 2);
}

bool ct_sim_is_ordering(const ct_sim_statement *statement)
{
    return ct_sim_is_comparison(statement) &&
           ct_sim_is_among(statement->opcode->modifiers[0], "lt le gt ge ltu leu gtu geu");
}

/* A line that calls CUB or Thrust is not the place of all that they do. */
static const ct_sim_place *users_place(const ct_sim_place *place)
{
    const ct_sim_place *own = ct_sim_users_place(place);
    if (!own->file || ct_sim_is_library(own->file))
        return NULL;
    for (; place != own; place = place->caller)
        if (place->is_near || strstr(place->file, "/cub/") || strstr(place->file, "/thrust/"))
            return NULL;
    return own;
}

static void note_definitions(ct_sim_routine_flow *flow, const ct_sim_statement *statement)
{
    for (size_t index = 0; has_results(statement) && index < statement->operands[0].length;
         ++index) {
        const ct_sim_term *term = &statement->operands[0].terms[index];
        if (is_register(term)) {
            flow->registers[term->row].definition = statement;
            flow->registers[term->row].definition_count += 1;
        }
    }
}

static void note_use(ct_sim_routine_flow *flow, const ct_sim_statement *user, size_t operand,
                     const ct_sim_term *term)
{
    ct_sim_register_use *use = &flow->registers[term->row];
    use->is_address |= user->operands[operand].is_address;
    if (!use->definition)
        return;
    const bool leaves_statement = flow->uses[user - flow->statements].place !=
                                  flow->uses[use->definition - flow->statements].place;
    const bool is_converted =
        ct_sim_has_stem(user, "cvt") && !ct_sim_has_modifier(user->opcode, "sat");
    use->is_final |= leaves_statement || use->definition_count > 1 || is_converted ||
                     ct_sim_has_stem(user, "st atom red shfl");
}

static void note_uses(ct_sim_routine_flow *flow, const ct_sim_statement *statement)
{
    for (size_t operand = has_results(statement); operand < statement->operand_count; ++operand)
        for (size_t index = 0; index < statement->operands[operand].length; ++index)
            if (is_register(&statement->operands[operand].terms[index]))
                note_use(flow, statement, operand, &statement->operands[operand].terms[index]);
}

static bool is_same_value(const ct_sim_term *one, const ct_sim_term *other)
{
    return ct_sim_is_same_register(one, other) ||
           (one && other && one->kind == CT_SIM_TERM_NUMBER && other->kind == CT_SIM_TERM_NUMBER &&
            one->number.bits == other->number.bits);
}

static void note_choice(ct_sim_routine_flow *flow, const ct_sim_statement *choice)
{
    const ct_sim_term *predicate = ct_sim_lone_term(choice, 3);
    const ct_sim_statement *test = ct_sim_definition_of(flow, predicate);
    for (size_t first = 1; test && ct_sim_is_ordering(test) && first <= 2; ++first)
        flow->registers[predicate->row].picks_extreme |=
            is_same_value(ct_sim_lone_term(test, 1), ct_sim_lone_term(choice, first)) &&
            is_same_value(ct_sim_lone_term(test, 2), ct_sim_lone_term(choice, 3 - first));
}

/* Each copy of an unrolled `sum += x` is as final as the last. */
static void follow_sum(ct_sim_routine_flow *flow, const ct_sim_statement *statement)
{
    const ct_sim_term *result = ct_sim_result_of(statement);
    if (!result || !flow->registers[result->row].is_final || !ct_sim_has_stem(statement, "add fma"))
        return;
    for (size_t operand = ct_sim_has_stem(statement, "fma") ? 3 : 1;
         operand < statement->operand_count; ++operand) {
        const ct_sim_term *term = ct_sim_lone_term(statement, operand);
        const ct_sim_statement *earlier = ct_sim_definition_of(flow, term);
        if (earlier && earlier->opcode == statement->opcode && earlier->place == statement->place)
            flow->registers[term->row].is_final = true;
    }
}

/* The copies that unrolling makes of one comparison share the register that they compare with. */
static uint32_t number_comparison(ct_sim_table *numbers, const ct_sim_place *place,
                                  const ct_sim_statement *test)
{
    const ct_sim_term *second = ct_sim_lone_term(test, 2);
    const ct_sim_term *shared = is_register(second) ? second : ct_sim_lone_term(test, 1);
    const ct_sim_key key = {.first = (uintptr_t)place,
                            .second = 1 + (is_register(shared) ? shared->row : 0)};
    if (!ct_sim_table_get(numbers, key)) {
        const uint64_t count = ++*ct_sim_table_at(numbers, (ct_sim_key){.first = key.first});
        *ct_sim_table_at(numbers, key) = count;
    }
    return (uint32_t)ct_sim_table_get(numbers, key) - 1;
}

ct_sim_routine_flow ct_sim_trace_flow(const ct_sim_statement *statements, const ct_sim_body *body)
{
    ct_sim_routine_flow flow = {statements, body->statement_count,
                                ct_sim_zeros(body->statement_count * sizeof *flow.uses),
                                ct_sim_zeros((body->row_count + 1) * sizeof *flow.registers)};
    ct_sim_table comparisons = {0}, orderings = {0};
    for (size_t at = 0; at < flow.count; ++at) {
        ct_sim_statement_use *use = &flow.uses[at];
        if (at && statements[at].place == statements[at - 1].place) {
            *use = use[-1];
        } else {
            use->place = users_place(statements[at].place);
            use->passage = use->place ? ct_sim_passage_at(use->place) : NULL;
        }
        note_definitions(&flow, &statements[at]);
        follow_thread_index(&flow, &statements[at]);
        if (use->passage && ct_sim_is_comparison(&statements[at]))
            use->comparison = number_comparison(&comparisons, use->place, &statements[at]);
        if (use->passage && ct_sim_is_ordering(&statements[at]))
            use->ordering = number_comparison(&orderings, use->place, &statements[at]);
    }
    for (size_t at = 0; at < flow.count; ++at) {
        note_uses(&flow, &statements[at]);
        if (ct_sim_has_stem(&statements[at], "selp"))
            note_choice(&flow, &statements[at]);
    }
    for (size_t at = flow.count; at-- > 0;)
        follow_sum(&flow, &statements[at]);
    ct_sim_table_free(&comparisons);
    ct_sim_table_free(&orderings);
    return flow;
}

void ct_sim_free_flow(ct_sim_routine_flow *flow)
{
    free(flow->uses);
    free(flow->registers);
}
