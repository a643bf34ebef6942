/* What lies between a body's statements: declarations, braces and labels. */
#include "sim/ptx/body.h"

#include "sim/ptx/reader.h"

#include <assert.h>

enum { DEEPEST_SCOPE = 256, MOST_ARGUMENT_BYTES = 32764 };

typedef struct {
    ct_sim_reader reader;
    ct_sim_body body;
    CT_SIM_LIST(ct_sim_statement) statements;
    CT_SIM_LIST(ct_sim_variable *) variables;
    /* What a scope puts in the frame is free again after it. */
    uint32_t frame_top;
} draft;

/* Each starts a row, so that a call can copy arguments a row at a time. */
static void place_in_frame(draft *work, ct_sim_variable *variable)
{
    const size_t offset = ct_sim_round_up(work->frame_top, ct_sim_round_up(variable->alignment, 4));
    if (offset + variable->bytes > CT_SIM_MOST_STACK) {
        ct_sim_malformed(&work->reader.lexer, "%s needs over %d bytes of stack", work->body.name,
                         CT_SIM_MOST_STACK);
        return;
    }
    variable->offset = (uint32_t)offset;
    work->frame_top = (uint32_t)ct_sim_round_up(offset + variable->bytes, 4);
    const uint32_t bytes = (uint32_t)ct_sim_round_up(work->frame_top, CT_SIM_FRAME_ALIGNMENT);
    if (work->body.frame_bytes < bytes)
        work->body.frame_bytes = bytes;
}

static void place_argument(draft *work, ct_sim_variable *variable)
{
    const size_t offset = ct_sim_round_up(work->body.argument_bytes, variable->alignment);
    if (offset + variable->bytes > MOST_ARGUMENT_BYTES || variable->space != CT_SIM_PARAM)
        ct_sim_malformed(&work->reader.lexer, "a kernel takes at most %d bytes, all of them .param",
                         MOST_ARGUMENT_BYTES);
    variable->offset = (uint32_t)offset;
    work->body.argument_bytes = (uint32_t)(offset + variable->bytes);
}

static ct_sim_variable *add_variable(draft *work, ct_sim_variable declared)
{
    declared.number = (uint32_t)work->variables.count + 1;
    if (declared.is_argument)
        place_argument(work, &declared);
    else if (declared.space == CT_SIM_LOCAL || declared.space == CT_SIM_PARAM)
        place_in_frame(work, &declared);
    ct_sim_variable *kept =
        ct_sim_arena_keep(&work->reader.module->arena, &declared, sizeof declared);
    *CT_SIM_ADD(work->variables) = kept;
    return kept;
}

static ct_sim_symbol add_registers(draft *work, const ct_sim_variable *declared)
{
    const ct_sim_symbol symbol = {.type = declared->type,
                                  .row = work->body.row_count,
                                  .count = declared->register_count ? declared->register_count : 1,
                                  .is_vector = declared->bytes != declared->type.bits / 8U};
    const uint64_t end = symbol.row + (uint64_t)symbol.count * ct_sim_rows_in(symbol.type);
    if (end > CT_SIM_MOST_ROWS)
        ct_sim_malformed(&work->reader.lexer, "a function has over %d registers", CT_SIM_MOST_ROWS);
    work->body.row_count = (uint32_t)end;
    return symbol;
}

static void declare(draft *work, const ct_sim_variable *declared, bool is_parameter)
{
    const bool is_register = declared->space == CT_SIM_REG;
    ct_sim_variable *kept = is_parameter || !is_register ? add_variable(work, *declared) : NULL;
    ct_sim_add_symbol(&work->reader.scopes, declared,
                      is_register ? add_registers(work, declared)
                                  : (ct_sim_symbol){.variable = kept, .count = 1});
}

static bool take_label(draft *work)
{
    ct_sim_lexer *lexer = &work->reader.lexer, ahead = *lexer;
    /* Most names here start an opcode, and a dot follows them. */
    if (lexer->token != CT_SIM_TOKEN_NAME || (lexer->next < lexer->end && *lexer->next == '.'))
        return false;
    const ct_sim_word name = ct_sim_take(&ahead);
    if (!ct_sim_accept(&ahead, ":"))
        return false;
    *lexer = ahead;
    if (ct_sim_accept(lexer, ".branchtargets"))
        ct_sim_take_label_list(&work->reader, name);
    else if (ct_sim_accept(lexer, ".callprototype") || ct_sim_accept(lexer, ".calltargets"))
        ct_sim_skip_past(lexer, ';');
    else
        ct_sim_add_label(&work->reader.scopes, name, (uint32_t)work->statements.count);
    return true;
}

static void take_directive(draft *work)
{
    ct_sim_lexer *lexer = &work->reader.lexer;
    ct_sim_variable variable;
    if (ct_sim_accept(lexer, ".loc")) {
        ct_sim_take_place(&work->reader.places, lexer);
    } else if (ct_sim_accept(lexer, ".pragma")) {
        ct_sim_skip_past(lexer, ';');
    } else if (ct_sim_take_qualifiers(lexer, &variable)) {
        do {
            ct_sim_take_declarator(lexer, &variable);
            declare(work, &variable, false);
        } while (ct_sim_accept(lexer, ","));
        ct_sim_expect(lexer, ";");
    } else {
        ct_sim_malformed(lexer, "`%.*s` has no place in a function", CT_SIM_SHOW(lexer->word));
    }
}

/* Stops at the brace that closes the scope. */
static void take_scope(draft *work, int depth)
{
    ct_sim_lexer *lexer = &work->reader.lexer;
    if (depth > DEEPEST_SCOPE)
        ct_sim_malformed(lexer, "braces nest over %d deep", DEEPEST_SCOPE);
    while (!lexer->problem->status &&
           !(lexer->token == CT_SIM_TOKEN_SIGN && *lexer->word.text == '}')) {
        if (ct_sim_accept(lexer, "{")) {
            const uint32_t frame_top = work->frame_top;
            ct_sim_open_scope(&work->reader.scopes);
            take_scope(work, depth + 1);
            ct_sim_close_scope(&work->reader.scopes);
            work->frame_top = frame_top;
            ct_sim_take(lexer);
        } else if (lexer->token == CT_SIM_TOKEN_DOTTED) {
            take_directive(work);
        } else if (!ct_sim_accept(lexer, ";") && !take_label(work)) {
            *CT_SIM_ADD(work->statements) = ct_sim_take_statement(&work->reader);
        }
    }
}

static void take_body(draft *work, const ct_sim_function *function)
{
    for (size_t index = 0; index < function->parameters.count; ++index) {
        ct_sim_variable parameter = function->parameters.items[index];
        parameter.is_argument = function->is_kernel;
        declare(work, &parameter, true);
    }
    take_scope(work, 0);
    const ct_sim_lexer *lexer = &work->reader.lexer;
    *CT_SIM_ADD(work->statements) =
        (ct_sim_statement){.opcode = ct_sim_opcode_of(ct_sim_word_of("ret")),
                           .place = ct_sim_next_place(&work->reader.places, lexer->line),
                           .text = lexer->word,
                           .ptx_line = lexer->line};
    work->body.place_count = work->reader.places.known.count;
    ct_sim_finish_reading(&work->reader);
}

static const ct_sim_body *keep_body(ct_sim_arena *arena, draft *work)
{
    ct_sim_body *body = &work->body;
    body->statement_count = work->statements.count;
    body->statements = ct_sim_arena_keep(arena, work->statements.items,
                                         body->statement_count * sizeof(ct_sim_statement));
    body->variable_count = work->variables.count;
    body->variables = ct_sim_arena_keep(arena, work->variables.items,
                                        body->variable_count * sizeof(ct_sim_variable *));
    return ct_sim_arena_keep(arena, body, sizeof *body);
}

const ct_sim_body *ct_sim_read_body(ct_sim_module *module, ct_sim_function *function,
                                    ct_sim_problem *problem)
{
    assert(function->has_body);
    if (function->body)
        return function->body;
    const char *name = ct_sim_plain_name(function->name);
    draft work = {.reader = {.module = module,
                             .lexer = function->text,
                             .places = {.module = module, .function = name}},
                  .body.name = name};
    work.reader.lexer.problem = problem;
    take_body(&work, function);
    if (!problem->status)
        function->body = keep_body(&module->arena, &work);
    free(work.statements.items);
    free(work.variables.items);
    return function->body;
}
