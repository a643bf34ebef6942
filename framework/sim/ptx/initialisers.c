/* Gives the variables of a module their memory and their first values. */
#include "sim/ptx/module.h"
#include "sim/source.h"

#include <stdio.h>

/* An initialiser may point to another variable, and so on further than the stack would allow. */
typedef struct {
    ct_sim_module *module;
    ct_sim_problem *problem;
    CT_SIM_LIST(ct_sim_variable *) waiting;
} placing;

static ct_sim_allocation *allocate(placing *work, ct_sim_variable *variable)
{
    if (variable->allocation || variable->is_extern ||
        (variable->space != CT_SIM_GLOBAL && variable->space != CT_SIM_CONST))
        return variable->allocation;
    const ct_sim_memory_kind kind = variable->is_managed              ? CT_SIM_MANAGED
                                    : variable->space == CT_SIM_CONST ? CT_SIM_CONSTANT
                                                                      : CT_SIM_VARIABLE;
    ct_sim_allocation *allocation = variable->allocation = ct_sim_allocate(kind, variable->bytes);
    if (!allocation) {
        ct_sim_fail(work->problem, CT_SIM_OUT_OF_MEMORY,
                    "there is no room for the %zu bytes of %.*s", variable->bytes,
                    CT_SIM_SHOW(variable->name));
        return NULL;
    }
    memset(allocation->storage, 0, variable->bytes);
    snprintf(allocation->extent.name, sizeof allocation->extent.name, "`%.90s`",
             ct_sim_plain_name(variable->name));
    allocation->extent.is_read_only = kind == CT_SIM_CONSTANT;
    if (variable->has_initialiser)
        *CT_SIM_ADD(work->waiting) = variable;
    return allocation;
}

/* A number, `name`, `generic(name)` or either plus a number. */
static uint64_t take_plain_value(placing *work, ct_sim_lexer *lexer, ct_sim_type type)
{
    if (lexer->token != CT_SIM_TOKEN_NAME)
        return ct_sim_number_as(ct_sim_take_number(lexer), type.kind, type.bits);
    const bool is_generic = ct_sim_accept(lexer, "generic");
    if (is_generic)
        ct_sim_expect(lexer, "(");
    const ct_sim_word name = ct_sim_take_name(lexer);
    if (is_generic)
        ct_sim_expect(lexer, ")");
    const uint64_t offset = ct_sim_is(lexer->word, "+") ? ct_sim_take_number(lexer).bits : 0;
    const ct_sim_function *function = ct_sim_function_named(work->module, name);
    if (function)
        return ct_sim_function_address(work->module, function);
    ct_sim_variable *variable = ct_sim_variable_named(work->module, name);
    const ct_sim_allocation *target = variable ? allocate(work, variable) : NULL;
    if (!target)
        ct_sim_malformed(lexer, "an initialiser cannot hold `%.*s`", CT_SIM_SHOW(name));
    return target ? target->address + offset : 0;
}

/* `0xFF00(value)` is one byte of a value. */
static uint64_t take_value(placing *work, ct_sim_lexer *lexer, ct_sim_type type)
{
    const uint64_t value = take_plain_value(work, lexer, type);
    if (!value || !ct_sim_accept(lexer, "("))
        return value;
    const uint64_t whole = take_plain_value(work, lexer, (ct_sim_type){'u', 64});
    ct_sim_expect(lexer, ")");
    return (whole & value) >> __builtin_ctzll(value);
}

static void initialise(placing *work, const ct_sim_variable *variable)
{
    ct_sim_lexer lexer = variable->initialiser;
    lexer.problem = work->problem;
    const size_t size = variable->type.bits / 8;
    size_t at = 0, depth = 0;
    do {
        while (ct_sim_accept(&lexer, "{"))
            ++depth;
        const uint64_t value[2] = {take_value(work, &lexer, variable->type)};
        if (at + size > variable->bytes) {
            ct_sim_malformed(&lexer, "%.*s has too many values", CT_SIM_SHOW(variable->name));
            return;
        }
        memcpy(variable->allocation->storage + at, value, size);
        at += size;
        while (depth && ct_sim_accept(&lexer, "}"))
            --depth;
    } while (depth && ct_sim_accept(&lexer, ","));
    if (depth)
        ct_sim_expect(&lexer, "}");
}

ct_sim_allocation *ct_sim_place_variable(ct_sim_module *module, ct_sim_variable *variable,
                                         ct_sim_problem *problem)
{
    placing work = {.module = module, .problem = problem};
    allocate(&work, variable);
    while (work.waiting.count)
        initialise(&work, work.waiting.items[--work.waiting.count]);
    free(work.waiting.items);
    return variable->allocation;
}
