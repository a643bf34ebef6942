#include "sim/ptx/reader.h"

enum { MOST_TERMS = 1 << 16 };

static void resolve(const ct_sim_reader *reader, ct_sim_statement *statement, ct_sim_term *term)
{
    uint32_t number;
    const ct_sim_symbol *symbol = ct_sim_find_symbol(&reader->scopes, term->name, &number);
    if (symbol && !symbol->variable) {
        term->kind = CT_SIM_TERM_REGISTER;
        term->type = symbol->type;
        term->row = symbol->row + number * ct_sim_rows_in(symbol->type);
        if (term->axis || symbol->is_vector)
            statement->lack = "vector registers and parts of registers";
        return;
    }
    term->kind = CT_SIM_TERM_VARIABLE;
    term->variable = symbol ? symbol->variable : ct_sim_variable_named(reader->module, term->name);
    if (term->variable)
        return;
    term->function = ct_sim_function_named(reader->module, term->name);
    term->kind = term->function               ? CT_SIM_TERM_FUNCTION
                 : ct_sim_is(term->name, "_") ? CT_SIM_TERM_SINK
                                              : CT_SIM_TERM_OTHER_NAME;
}

static void take_term(ct_sim_reader *reader, ct_sim_statement *statement, ct_sim_term *term)
{
    ct_sim_lexer *lexer = &reader->lexer;
    term->is_negated = ct_sim_accept(lexer, "!");
    if (lexer->token != CT_SIM_TOKEN_NAME || ct_sim_is(lexer->word, "WARP_SZ")) {
        term->kind = CT_SIM_TERM_NUMBER;
        term->name = ct_sim_word_of("");
        term->number = ct_sim_take_number(lexer);
        return;
    }
    term->name = ct_sim_take(lexer);
    if (lexer->token == CT_SIM_TOKEN_DOTTED) {
        const ct_sim_word suffix = ct_sim_take(lexer);
        term->axis = (char)(suffix.length == 2 ? suffix.text[1] : '?');
    }
    resolve(reader, statement, term);
}

static ct_sim_term *add_term(ct_sim_reader *reader)
{
    if (reader->terms.count == MOST_TERMS)
        ct_sim_malformed(&reader->lexer, "an operand has over %d parts", MOST_TERMS);
    return CT_SIM_ADD(reader->terms);
}

static ct_sim_term *keep_terms(ct_sim_reader *reader, ct_sim_operand *operand)
{
    ct_sim_term *terms = ct_sim_arena_keep(&reader->module->arena, reader->terms.items,
                                           reader->terms.count * sizeof *terms);
    operand->terms = terms;
    operand->length = (uint32_t)reader->terms.count;
    reader->terms.count = 0;
    return terms;
}

static bool is_at_offset(const ct_sim_lexer *lexer)
{
    return ct_sim_is(lexer->word, "+") || ct_sim_is(lexer->word, "-");
}

/* The coordinates in `[map, {x, y}]` are further terms of the address. */
static void take_address(ct_sim_reader *reader, ct_sim_statement *statement,
                         ct_sim_operand *operand)
{
    ct_sim_lexer *lexer = &reader->lexer;
    bool is_in_braces = false;
    do {
        is_in_braces = is_in_braces || ct_sim_accept(lexer, "{");
        take_term(reader, statement, add_term(reader));
        if (is_at_offset(lexer))
            operand->offset = (int64_t)ct_sim_take_number(lexer).bits;
        is_in_braces = is_in_braces && !ct_sim_accept(lexer, "}");
    } while (ct_sim_accept(lexer, ","));
    ct_sim_expect(lexer, is_in_braces ? "}" : "]");
}

static void take_terms(ct_sim_reader *reader, ct_sim_statement *statement, const char *closing)
{
    ct_sim_lexer *lexer = &reader->lexer;
    do {
        ct_sim_term *term = add_term(reader);
        take_term(reader, statement, term);
        if (term->kind == CT_SIM_TERM_VARIABLE && is_at_offset(lexer))
            term->number = ct_sim_take_number(lexer);
    } while (ct_sim_accept(lexer, closing ? "," : "|"));
    if (closing)
        ct_sim_expect(lexer, closing);
}

static void take_labels(ct_sim_reader *reader, ct_sim_operand *operand, bool is_list)
{
    const int line = reader->lexer.line;
    do {
        *add_term(reader) =
            (ct_sim_term){.name = ct_sim_take_name(&reader->lexer), .kind = CT_SIM_TERM_LABEL};
    } while (is_list && ct_sim_accept(&reader->lexer, ","));
    ct_sim_term *labels = keep_terms(reader, operand);
    for (size_t index = 0; index < operand->length; ++index)
        *CT_SIM_ADD(reader->label_uses) =
            (ct_sim_label_use){&labels[index], reader->scopes.current, line};
}

void ct_sim_take_label_list(ct_sim_reader *reader, ct_sim_word name)
{
    ct_sim_operand list = {0};
    take_labels(reader, &list, true);
    ct_sim_expect(&reader->lexer, ";");
    *ct_sim_table_at(&reader->label_lists, (ct_sim_key){.word = name}) =
        (uintptr_t)ct_sim_arena_keep(&reader->module->arena, &list, sizeof list);
}

static ct_sim_operand take_name_of_list(ct_sim_reader *reader)
{
    const ct_sim_word name = ct_sim_take_name(&reader->lexer);
    const uint64_t list = ct_sim_table_get(&reader->label_lists, (ct_sim_key){.word = name});
    if (list)
        return *(const ct_sim_operand *)(uintptr_t)list;
    ct_sim_malformed(&reader->lexer, "%.*s is no list of labels", CT_SIM_SHOW(name));
    return (ct_sim_operand){0};
}

static ct_sim_operand take_operand(ct_sim_reader *reader, ct_sim_statement *statement)
{
    ct_sim_lexer *lexer = &reader->lexer;
    const ct_sim_word stem = statement->opcode->stem;
    ct_sim_operand operand = {0};
    if (ct_sim_is(stem, "brx") && statement->operand_count == 1)
        return take_name_of_list(reader);
    if (ct_sim_is(stem, "bra") && statement->operand_count == 0) {
        take_labels(reader, &operand, false);
        return operand;
    }
    operand.is_address = ct_sim_accept(lexer, "[");
    operand.is_list = !operand.is_address && ct_sim_is(stem, "call") && ct_sim_accept(lexer, "(");
    if (operand.is_address)
        take_address(reader, statement, &operand);
    else if (!operand.is_list)
        take_terms(reader, statement, ct_sim_accept(lexer, "{") ? "}" : NULL);
    else if (!ct_sim_accept(lexer, ")"))
        take_terms(reader, statement, ")");
    keep_terms(reader, &operand);
    return operand;
}

static void take_operands(ct_sim_reader *reader, ct_sim_statement *statement)
{
    ct_sim_operand operands[CT_SIM_MOST_STATEMENT_OPERANDS];
    for (bool has_more = !ct_sim_is(reader->lexer.word, ";"); has_more;) {
        if (statement->operand_count == CT_SIM_MOST_STATEMENT_OPERANDS) {
            ct_sim_malformed(&reader->lexer, "%s has too many operands", statement->opcode->text);
            return;
        }
        operands[statement->operand_count] = take_operand(reader, statement);
        statement->operand_count += 1;
        has_more = ct_sim_accept(&reader->lexer, ",");
    }
    statement->operands = ct_sim_arena_keep(&reader->module->arena, operands,
                                            statement->operand_count * sizeof *operands);
}

/* Spaces may come before its dots. */
static const ct_sim_opcode *take_opcode(ct_sim_lexer *lexer)
{
    char text[CT_SIM_OPCODE_BYTES];
    size_t length = 0;
    for (ct_sim_word word = ct_sim_take_name(lexer); length + word.length < sizeof text;
         word = ct_sim_take(lexer)) {
        memcpy(text + length, word.text, word.length);
        length += word.length;
        if (lexer->token == CT_SIM_TOKEN_DOTTED)
            continue;
        const ct_sim_opcode *opcode = ct_sim_opcode_of((ct_sim_word){text, length});
        if (opcode)
            return opcode;
        break;
    }
    ct_sim_malformed(lexer, "an opcode is too long");
    return NULL;
}

static void take_guard(ct_sim_reader *reader, ct_sim_statement *statement)
{
    ct_sim_term guard = {0};
    take_term(reader, statement, &guard);
    if (guard.kind != CT_SIM_TERM_REGISTER || guard.type.kind != 'p')
        ct_sim_malformed(&reader->lexer, "a guard must be a predicate");
    statement->guard = ct_sim_arena_keep(&reader->module->arena, &guard, sizeof guard);
}

ct_sim_statement ct_sim_take_statement(ct_sim_reader *reader)
{
    ct_sim_lexer *lexer = &reader->lexer;
    ct_sim_statement statement = {.text = lexer->word, .ptx_line = lexer->line};
    if (ct_sim_accept(lexer, "@"))
        take_guard(reader, &statement);
    statement.opcode = take_opcode(lexer);
    if (statement.opcode)
        take_operands(reader, &statement);
    if (ct_sim_is(lexer->word, ";"))
        statement.text.length = (size_t)(lexer->word.text + 1 - statement.text.text);
    ct_sim_expect(lexer, ";");
    statement.place = ct_sim_next_place(&reader->places, statement.ptx_line);
    return statement;
}

void ct_sim_finish_reading(ct_sim_reader *reader)
{
    for (size_t index = 0; index < reader->label_uses.count; ++index) {
        const ct_sim_label_use *use = &reader->label_uses.items[index];
        if (ct_sim_find_label(&reader->scopes, use->scope, use->label->name, &use->label->target))
            continue;
        reader->lexer.line = use->line;
        ct_sim_malformed(&reader->lexer, "there is no label %.*s", CT_SIM_SHOW(use->label->name));
        break;
    }
    free(reader->terms.items);
    free(reader->label_uses.items);
    ct_sim_table_free(&reader->label_lists);
    ct_sim_free_scopes(&reader->scopes);
    ct_sim_free_places(&reader->places);
}
