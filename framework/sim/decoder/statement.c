/* One instruction of PTX: its guard, opcode and operands. */
#include "sim/decoder/decoder.h"

#include <stdio.h>

enum { MOST_TERMS = 4096 };

void ct_sim_lack(ct_sim_decoder *decoder, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(decoder->statement.lack, sizeof decoder->statement.lack, format, arguments);
    va_end(arguments);
}

bool ct_sim_has(const ct_sim_decoder *decoder, const char *modifier)
{
    for (size_t index = 0; index < decoder->statement.modifier_count; ++index)
        if (*decoder->statement.modifiers[index].text == *modifier &&
            ct_sim_is(decoder->statement.modifiers[index], modifier))
            return true;
    return false;
}

int ct_sim_which(const ct_sim_decoder *decoder, const char *const *words)
{
    for (int index = 0; words[index]; ++index)
        if (ct_sim_has(decoder, words[index]))
            return index;
    return -1;
}

static ct_sim_word with_dot(ct_sim_word modifier)
{
    return (ct_sim_word){modifier.text - 1, modifier.length + 1};
}

ct_sim_type ct_sim_type_of(const ct_sim_decoder *decoder)
{
    ct_sim_type type = {'b', 32};
    for (size_t index = decoder->statement.modifier_count; index-- > 0;)
        if (ct_sim_parse_type(with_dot(decoder->statement.modifiers[index]), &type))
            break;
    return type;
}

ct_sim_space ct_sim_space_of(const ct_sim_decoder *decoder)
{
    ct_sim_space space = CT_SIM_GENERIC;
    for (size_t index = 0; index < decoder->statement.modifier_count && !space; ++index)
        space = ct_sim_parse_space(with_dot(decoder->statement.modifiers[index]));
    return space;
}

const ct_sim_operand *ct_sim_operand_at(ct_sim_decoder *decoder, size_t operand)
{
    static const ct_sim_operand missing;
    if (operand < decoder->statement.operand_count)
        return &decoder->statement.operands[operand];
    ct_sim_malformed(&decoder->lexer, "%s has too few operands", decoder->statement.opcode);
    return &missing;
}

const ct_sim_term *ct_sim_term_at(ct_sim_decoder *decoder, size_t operand, size_t term)
{
    static const ct_sim_term missing = {.kind = CT_SIM_TERM_SINK, .name = {"_", 1}};
    const ct_sim_operand *found = ct_sim_operand_at(decoder, operand);
    if (term < found->length)
        return &found->terms[term];
    ct_sim_malformed(&decoder->lexer, "an operand of %s is too short", decoder->statement.opcode);
    return &missing;
}

static ct_sim_term take_term(ct_sim_decoder *decoder)
{
    ct_sim_lexer *lexer = &decoder->lexer;
    ct_sim_term term = {.is_negated = ct_sim_accept(lexer, "!"), .name = {"", 0}};
    if (lexer->token != CT_SIM_TOKEN_NAME || ct_sim_is(lexer->word, "WARP_SZ")) {
        term.kind = CT_SIM_TERM_NUMBER;
        term.number = ct_sim_take_number(lexer);
        return term;
    }
    term.name = ct_sim_take(lexer);
    if (lexer->token == CT_SIM_TOKEN_DOTTED)
        term.suffix = ct_sim_take(lexer);
    uint32_t number;
    const ct_sim_symbol *symbol = ct_sim_find_symbol(decoder, term.name, &number);
    term.kind = ct_sim_is(term.name, "_") ? CT_SIM_TERM_SINK : CT_SIM_TERM_NAME;
    if (symbol && symbol->space == CT_SIM_REG) {
        term.kind = CT_SIM_TERM_REGISTER;
        term.type = symbol->type;
        term.row = symbol->row + number * ct_sim_rows_in(symbol->type);
        if (term.suffix.length || !symbol->count)
            ct_sim_lack(decoder, "vector registers and parts of registers, in %s",
                        decoder->statement.opcode);
    }
    return term;
}

static bool is_at_offset(const ct_sim_lexer *lexer)
{
    return ct_sim_is(lexer->word, "+") || ct_sim_is(lexer->word, "-");
}

static void take_operand(ct_sim_decoder *decoder, ct_sim_operand *operand)
{
    ct_sim_lexer *lexer = &decoder->lexer;
    const size_t first = decoder->terms.count;
    const bool is_call = ct_sim_is(decoder->statement.stem, "call");
    *operand = (ct_sim_operand){.is_address = ct_sim_accept(lexer, "["),
                                .is_list = is_call && ct_sim_accept(lexer, "(")};
    const char *closing = operand->is_address         ? "]"
                          : operand->is_list          ? ")"
                          : ct_sim_accept(lexer, "{") ? "}"
                                                      : NULL;
    if (operand->is_list && ct_sim_accept(lexer, ")"))
        return;
    do {
        ct_sim_term term = take_term(decoder);
        if (operand->is_address && is_at_offset(lexer))
            operand->offset = (int64_t)ct_sim_take_number(lexer).bits;
        else if (term.kind == CT_SIM_TERM_NAME && is_at_offset(lexer))
            term.number = ct_sim_take_number(lexer);
        *CT_SIM_ADD(decoder->terms) = term;
        if (decoder->terms.count > MOST_TERMS)
            ct_sim_malformed(lexer, "an instruction has over %d operands", MOST_TERMS);
    } while (ct_sim_accept(lexer, closing ? "," : "|"));
    if (closing)
        ct_sim_expect(lexer, closing);
    operand->length = decoder->terms.count - first;
}

static void take_operands(ct_sim_decoder *decoder)
{
    ct_sim_statement *statement = &decoder->statement;
    decoder->terms.count = 0;
    for (bool has_more = !ct_sim_is(decoder->lexer.word, ";"); has_more;) {
        if (statement->operand_count == CT_SIM_MOST_OPERANDS) {
            ct_sim_malformed(&decoder->lexer, "%s has too many operands", statement->opcode);
            break;
        }
        take_operand(decoder, &statement->operands[statement->operand_count++]);
        has_more = ct_sim_accept(&decoder->lexer, ",");
    }
    for (size_t index = 0, first = 0; index < statement->operand_count; ++index) {
        statement->operands[index].terms = decoder->terms.items + first;
        first += statement->operands[index].length;
    }
}

static void take_opcode(ct_sim_decoder *decoder)
{
    ct_sim_statement *statement = &decoder->statement;
    ct_sim_lexer *lexer = &decoder->lexer;
    size_t length = 0;
    statement->stem = ct_sim_take_name(lexer);
    for (ct_sim_word word = statement->stem;; word = ct_sim_take(lexer)) {
        if (length + word.length >= sizeof statement->opcode ||
            statement->modifier_count == CT_SIM_MOST_MODIFIERS) {
            ct_sim_malformed(lexer, "an opcode is too long");
            break;
        }
        memcpy(statement->opcode + length, word.text, word.length);
        const bool is_modifier = length != 0;
        length += word.length;
        if (ct_sim_is(word, ".shared::cta"))
            word.length = strlen(".shared");
        if (ct_sim_is(word, ".param::func") || ct_sim_is(word, ".param::entry"))
            word.length = strlen(".param");
        if (is_modifier)
            statement->modifiers[statement->modifier_count++] =
                (ct_sim_word){word.text + 1, word.length - 1};
        if (lexer->token != CT_SIM_TOKEN_DOTTED)
            break;
    }
    statement->opcode[length] = '\0';
}

static void take_guard(ct_sim_decoder *decoder)
{
    if (!ct_sim_accept(&decoder->lexer, "@"))
        return;
    const ct_sim_term term = take_term(decoder);
    if (term.kind != CT_SIM_TERM_REGISTER || term.type.kind != 'p') {
        ct_sim_malformed(&decoder->lexer, "a guard must be a predicate");
        return;
    }
    decoder->statement.guard = term.row;
    decoder->statement.guard_is_negated = term.is_negated;
}

/* Textures and the like have operands of shapes that nothing here reads. */
static bool has_brackets_ahead(const ct_sim_lexer *lexer)
{
    const char *at = lexer->word.text;
    while (lexer->token != CT_SIM_TOKEN_END && at < lexer->end && *at != ';' && *at != '[')
        ++at;
    return lexer->token != CT_SIM_TOKEN_END && at < lexer->end && *at == '[';
}

static void widen(ct_sim_decoder *decoder, struct ct_sim_widening widening)
{
    const ct_sim_value low = {{widening.row}}, high = {{widening.row + 1}};
    ct_sim_emit_copy(decoder, high,
                     widening.is_signed
                         ? CT_SIM_COMPUTED(decoder, "shr.s32", low, ct_sim_literal(decoder, 31))
                         : ct_sim_literal(decoder, 0),
                     1);
}

void ct_sim_decode_statement(ct_sim_decoder *decoder)
{
    ct_sim_statement *statement = &decoder->statement;
    ct_sim_kernel *kernel = decoder->kernel;
    const size_t code_count = kernel->code.count, row_count = kernel->rows.count;
    const size_t jump_count = decoder->jumps.count;
    statement->modifier_count = statement->operand_count = decoder->widenings.count = 0;
    statement->guard = CT_SIM_NO_ROW;
    statement->guard_is_negated = false;
    *statement->lack = *statement->opcode = '\0';
    take_guard(decoder);
    take_opcode(decoder);
    if (decoder->lexer.problem->status)
        return;

    ct_sim_lowering *lower = ct_sim_find_lowering(statement);
    if (!lower && has_brackets_ahead(&decoder->lexer)) {
        ct_sim_lack(decoder, "the instruction %s", statement->opcode);
        while (decoder->lexer.token != CT_SIM_TOKEN_END && !ct_sim_is(decoder->lexer.word, ";"))
            ct_sim_take(&decoder->lexer);
    } else {
        take_operands(decoder);
    }
    if (!*statement->lack && !decoder->lexer.problem->status)
        (lower ? lower : ct_sim_lower_computation)(decoder);
    for (size_t index = 0; index < decoder->widenings.count; ++index)
        widen(decoder, decoder->widenings.items[index]);
    if (*statement->lack) {
        kernel->code.count = code_count;
        kernel->rows.count = row_count;
        decoder->jumps.count = jump_count;
        ct_sim_emit(decoder, CT_SIM_STOP_AT_UNKNOWN, NULL, 0, 0)->text = strdup(statement->lack);
    }
    decoder->ordinal += 1;
    decoder->place_is_new = false;
    ct_sim_expect(&decoder->lexer, ";");
}
