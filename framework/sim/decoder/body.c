/* A function's body: its declarations, scopes and labels. */
#include "sim/decoder/decoder.h"

enum { DEEPEST_SCOPE = 256, LARGEST_SHARED = 1 << (CT_SIM_SHARED_SLOT_BITS - 2) };

static size_t round_up(size_t value, size_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

static ct_sim_routine *routine_of(const ct_sim_decoder *decoder)
{
    return &decoder->kernel->routines.items[decoder->routine];
}

const ct_sim_symbol *ct_sim_find_symbol(const ct_sim_decoder *decoder, ct_sim_word name,
                                        uint32_t *number)
{
    ct_sim_word stem = name;
    uint64_t digits = 0;
    for (uint64_t scale = 1; stem.length > 1 && scale < UINT32_MAX; scale *= 10, --stem.length) {
        const char last = stem.text[stem.length - 1];
        if (last < '0' || last > '9')
            break;
        digits += scale * (uint64_t)(last - '0');
    }
    for (uint32_t scope = decoder->scope;; scope = decoder->scopes.items[scope].parent) {
        uint64_t found = ct_sim_table_get(&decoder->names, (ct_sim_key){stem, scope, true});
        *number = (uint32_t)digits;
        if (!found || stem.length == name.length ||
            digits >= decoder->symbols.items[found - 1].count) {
            found = ct_sim_table_get(&decoder->names, (ct_sim_key){name, scope, false});
            *number = 0;
        }
        if (found || !scope)
            return found ? &decoder->symbols.items[found - 1] : NULL;
    }
}

uint32_t ct_sim_add_shared(ct_sim_decoder *decoder, const ct_sim_variable *variable)
{
    ct_sim_kernel *kernel = decoder->kernel;
    const char *name = ct_sim_plain_name(variable->name);
    if (variable->is_extern) {
        kernel->shared.items[0].name = name;
        return 0;
    }
    ct_sim_span *dynamic = &kernel->shared.items[0];
    if (variable->bytes + dynamic->offset > LARGEST_SHARED ||
        kernel->shared.count == CT_SIM_MOST_SHARED_VARIABLES) {
        ct_sim_malformed(&decoder->lexer, "there is no room for `%s` in shared memory", name);
        return 0;
    }
    const ct_sim_span span = {name, dynamic->offset, (uint32_t)variable->bytes};
    dynamic->offset += (uint32_t)round_up(variable->bytes, CT_SIM_FRAME_ALIGNMENT);
    kernel->facts.static_shared_bytes =
        round_up(kernel->facts.static_shared_bytes, variable->alignment) + variable->bytes;
    *CT_SIM_ADD(kernel->shared) = span;
    return (uint32_t)kernel->shared.count - 1;
}

uint32_t ct_sim_add_object(ct_sim_decoder *decoder, ct_sim_span span)
{
    if (decoder->kernel->objects.count == CT_SIM_MOST_OBJECTS)
        return 0;
    *CT_SIM_ADD(decoder->kernel->objects) = span;
    return (uint32_t)decoder->kernel->objects.count - 1;
}

uint32_t ct_sim_new_routine(ct_sim_decoder *decoder, const ct_sim_function *function)
{
    *CT_SIM_ADD(decoder->kernel->routines) =
        (ct_sim_routine){.function = function,
                         .name = ct_sim_plain_name(function->name),
                         .address = ct_sim_function_address(decoder->module, function)};
    return (uint32_t)decoder->kernel->routines.count - 1;
}

uint32_t ct_sim_add_routine(ct_sim_decoder *decoder, const ct_sim_function *function)
{
    uint64_t *place =
        ct_sim_table_at(&decoder->routines, (ct_sim_key){.first = (uintptr_t)function});
    if (!*place)
        *place = ct_sim_new_routine(decoder, function) + 1;
    return (uint32_t)*place - 1;
}

/* Each starts a row, so that a call can copy arguments a row at a time. */
static ct_sim_span place_in_frame(ct_sim_decoder *decoder, const ct_sim_variable *variable)
{
    const size_t offset = round_up(decoder->frame_top, round_up(variable->alignment, 4));
    if (offset + variable->bytes > CT_SIM_MOST_STACK) {
        ct_sim_malformed(&decoder->lexer, "%s needs over %d bytes of stack",
                         routine_of(decoder)->name, CT_SIM_MOST_STACK);
        return (ct_sim_span){.name = ""};
    }
    decoder->frame_top = (uint32_t)round_up(offset + variable->bytes, 4);
    const uint32_t bytes = (uint32_t)round_up(decoder->frame_top, CT_SIM_FRAME_ALIGNMENT);
    if (routine_of(decoder)->frame_bytes < bytes)
        routine_of(decoder)->frame_bytes = bytes;
    return (ct_sim_span){routine_of(decoder)->name, (uint32_t)offset, (uint32_t)variable->bytes};
}

static void add_symbol(ct_sim_decoder *decoder, const ct_sim_variable *variable,
                       ct_sim_symbol symbol)
{
    symbol.space = variable->space;
    symbol.type = variable->type;
    *CT_SIM_ADD(decoder->symbols) = symbol;
    const ct_sim_key key = {variable->name, decoder->scope, variable->register_count != 0};
    *ct_sim_table_at(&decoder->names, key) = decoder->symbols.count;
}

static void declare(ct_sim_decoder *decoder, const ct_sim_variable *variable)
{
    ct_sim_symbol symbol = {0};
    if (variable->space == CT_SIM_REG) {
        const uint32_t count = variable->register_count ? variable->register_count : 1;
        symbol.row = ct_sim_new_rows(decoder, (uint64_t)count * ct_sim_rows_in(variable->type));
        symbol.count = variable->bytes == variable->type.bits / 8U ? count : 0;
    } else if (variable->space == CT_SIM_SHARED) {
        symbol.number = ct_sim_add_shared(decoder, variable);
    } else if (variable->space == CT_SIM_LOCAL || variable->space == CT_SIM_PARAM) {
        symbol.span = place_in_frame(decoder, variable);
        if (variable->space == CT_SIM_LOCAL) {
            symbol.number = ct_sim_add_object(decoder, symbol.span);
            decoder->kernel->facts.local_bytes += variable->bytes;
        }
    }
    add_symbol(decoder, variable, symbol);
}

static void declare_argument(ct_sim_decoder *decoder, const ct_sim_variable *variable)
{
    enum { MOST_ARGUMENT_BYTES = 32764 };
    ct_sim_kernel *kernel = decoder->kernel;
    const size_t offset = round_up(kernel->argument_bytes, variable->alignment);
    if (offset + variable->bytes > MOST_ARGUMENT_BYTES || variable->space != CT_SIM_PARAM) {
        ct_sim_malformed(&decoder->lexer, "a kernel takes at most %d bytes, all of them .param",
                         MOST_ARGUMENT_BYTES);
        return;
    }
    const ct_sim_span span = {"", (uint32_t)offset, (uint32_t)variable->bytes};
    *CT_SIM_ADD(kernel->spans) = span;
    kernel->argument_bytes = offset + variable->bytes;
    kernel->parameter_sizes[kernel->facts.parameter_count++] = variable->bytes;
    add_symbol(decoder, variable, (ct_sim_symbol){.span = span, .is_argument = true});
}

static void declare_parameters(ct_sim_decoder *decoder, const ct_sim_function *function)
{
    routine_of(decoder)->first_parameter = (uint32_t)decoder->kernel->spans.count;
    for (size_t index = 0; index < function->parameters.count; ++index) {
        const ct_sim_variable *parameter = &function->parameters.items[index];
        if (function->is_kernel) {
            declare_argument(decoder, parameter);
            continue;
        }
        declare(decoder, parameter);
        *CT_SIM_ADD(decoder->kernel->spans) = decoder->symbols.items[index].span;
    }
}

/* `brx` finds a list of labels under the same name, with a second number of 1. */
static bool take_label(ct_sim_decoder *decoder)
{
    ct_sim_lexer *lexer = &decoder->lexer, ahead = *lexer;
    const ct_sim_word name = ct_sim_take(&ahead);
    if (lexer->token != CT_SIM_TOKEN_NAME || !ct_sim_accept(&ahead, ":"))
        return false;
    *lexer = ahead;
    if (ct_sim_accept(lexer, ".branchtargets")) {
        *CT_SIM_ADD(decoder->jump_tables) = *lexer;
        *ct_sim_table_at(&decoder->labels, (ct_sim_key){name, 0, 1}) = decoder->jump_tables.count;
        ct_sim_skip_past(lexer, ';');
    } else if (ct_sim_accept(lexer, ".callprototype") || ct_sim_accept(lexer, ".calltargets")) {
        ct_sim_skip_past(lexer, ';');
    } else {
        *ct_sim_table_at(&decoder->labels, (ct_sim_key){name, decoder->scope, 0}) =
            decoder->kernel->code.count + 1;
    }
    return true;
}

static void take_directive(ct_sim_decoder *decoder)
{
    ct_sim_lexer *lexer = &decoder->lexer;
    ct_sim_variable variable;
    if (ct_sim_accept(lexer, ".loc")) {
        ct_sim_take_place(decoder);
    } else if (ct_sim_accept(lexer, ".pragma")) {
        ct_sim_skip_past(lexer, ';');
    } else if (ct_sim_take_qualifiers(lexer, &variable)) {
        do {
            ct_sim_take_declarator(lexer, &variable);
            declare(decoder, &variable);
        } while (ct_sim_accept(lexer, ","));
        ct_sim_expect(lexer, ";");
    } else {
        ct_sim_malformed(lexer, "`%.*s` has no place in a function", CT_SIM_SHOW(lexer->word));
    }
}

static void take_body(ct_sim_decoder *decoder)
{
    ct_sim_lexer *lexer = &decoder->lexer;
    for (int depth = 0; !lexer->problem->status;) {
        if (ct_sim_accept(lexer, "{")) {
            *CT_SIM_ADD(decoder->scopes) =
                (struct ct_sim_braces){decoder->scope, decoder->frame_top};
            decoder->scope = (uint32_t)decoder->scopes.count - 1;
            if (++depth > DEEPEST_SCOPE)
                ct_sim_malformed(lexer, "braces nest over %d deep", DEEPEST_SCOPE);
        } else if (ct_sim_accept(lexer, "}")) {
            if (depth-- == 0)
                return;
            decoder->frame_top = decoder->scopes.items[decoder->scope].frame_top;
            decoder->scope = decoder->scopes.items[decoder->scope].parent;
        } else if (lexer->token == CT_SIM_TOKEN_DOTTED) {
            take_directive(decoder);
        } else if (!ct_sim_accept(lexer, ";") && !take_label(decoder)) {
            ct_sim_decode_statement(decoder);
        }
    }
}

static void resolve_jumps(ct_sim_decoder *decoder)
{
    for (size_t index = 0; index < decoder->jumps.count; ++index) {
        const struct ct_sim_jump *jump = &decoder->jumps.items[index];
        ct_sim_key key = {jump->label, jump->scope, 0};
        while (!ct_sim_table_get(&decoder->labels, key) && key.first)
            key.first = decoder->scopes.items[key.first].parent;
        const uint64_t target = ct_sim_table_get(&decoder->labels, key);
        if (!target) {
            decoder->lexer.line = jump->line;
            ct_sim_malformed(&decoder->lexer, "there is no label %.*s", CT_SIM_SHOW(jump->label));
            return;
        }
        decoder->kernel->code.items[jump->instruction].target = (uint32_t)target - 1;
    }
}

/* nvcc puts a function's local arrays in one variable, and takes each one's address as an offset
 * from its start. So each ends where the next begins. */
static void end_objects(ct_sim_decoder *decoder)
{
    ct_sim_span *objects = decoder->kernel->objects.items;
    for (size_t one = decoder->first_object + 1; one < decoder->kernel->objects.count; ++one)
        for (size_t other = decoder->first_object + 1; other < decoder->kernel->objects.count;
             ++other)
            if (objects[other].offset - objects[one].offset - 1 < objects[one].bytes)
                objects[one].bytes = objects[other].offset - objects[one].offset;
}

void ct_sim_decode_routine(ct_sim_decoder *decoder, size_t routine)
{
    const ct_sim_function *function = decoder->kernel->routines.items[routine].function;
    ct_sim_problem *problem = decoder->lexer.problem;
    decoder->lexer = function->body;
    decoder->lexer.problem = problem;
    decoder->routine = routine;
    decoder->symbols.count = decoder->scopes.count = decoder->jumps.count = 0;
    decoder->scope = decoder->frame_top = 0;
    decoder->place = routine_of(decoder)->call;
    decoder->first_object = decoder->kernel->objects.count;
    (void)CT_SIM_ADD(decoder->scopes);
    routine_of(decoder)->entry = (uint32_t)decoder->kernel->code.count;
    routine_of(decoder)->first_row = decoder->frame_row = ct_sim_new_rows(decoder, 1);
    decoder->carry_row = ct_sim_new_rows(decoder, 1);

    declare_parameters(decoder, function);
    take_body(decoder);
    decoder->statement.guard = CT_SIM_NO_ROW;
    ct_sim_emit(decoder, routine ? CT_SIM_RETURN : CT_SIM_EXIT, NULL, 0, 0);
    resolve_jumps(decoder);
    end_objects(decoder);
    ct_sim_table_free(&decoder->names);
    ct_sim_table_free(&decoder->labels);
    ct_sim_table_free(&decoder->places);
    ct_sim_table_free(&decoder->latest_places);
}
