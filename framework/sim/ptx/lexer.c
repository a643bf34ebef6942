#include "sim/ptx/lexer.h"

#include <limits.h>
#include <stdio.h>

enum { DEEPEST_EXPRESSION = 64 };

bool ct_sim_malformed_at(ct_sim_problem *problem, int line, const char *format, va_list arguments)
{
    char cause[512];
    vsnprintf(cause, sizeof cause, format, arguments);
    return ct_sim_fail(problem, CT_SIM_BAD_PTX, "line %d of the PTX: %s", line, cause);
}

bool ct_sim_malformed(ct_sim_lexer *lexer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ct_sim_malformed_at(lexer->problem, lexer->line, format, arguments);
    va_end(arguments);
    lexer->next = lexer->end;
    lexer->token = CT_SIM_TOKEN_END;
    lexer->word = ct_sim_word_of("");
    return false;
}

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static bool is_in_name(char letter)
{
    /* A bit for each of `$` and the digits; for each of the letters and `_`. */
    static const uint64_t bits[4] = {0x03ff001000000000, 0x07fffffe87fffffe};
    return bits[(unsigned char)letter / 64] >> (unsigned char)letter % 64 & 1;
}

static char peek(const ct_sim_lexer *lexer, size_t ahead)
{
    return (char)((size_t)(lexer->end - lexer->next) > ahead ? lexer->next[ahead] : '\0');
}

/* Gives its last letter, or the text's if it has no end. */
static const char *skip_comment(ct_sim_lexer *lexer, const char *at)
{
    const bool is_line = at[1] == '/';
    const size_t rest = (size_t)(lexer->end - at - 2);
    const char *close = is_line ? memchr(at + 2, '\n', rest) : memmem(at + 2, rest, "*/", 2);
    const char *last = !close ? lexer->end - 1 : is_line ? close - 1 : close + 1;
    while (!is_line && at < last)
        lexer->line += *at++ == '\n';
    return last;
}

static void skip_space(ct_sim_lexer *lexer)
{
    const char *at = lexer->next, *const end = lexer->end;
    for (; at < end; ++at) {
        if (*at == ' ' || *at == '\t' || *at == '\r')
            continue;
        if (*at == '\n')
            lexer->line += 1;
        else if (*at == '/' && end - at > 1 && (at[1] == '/' || at[1] == '*'))
            at = skip_comment(lexer, at);
        else
            break;
    }
    lexer->next = at;
}

static size_t number_length(const ct_sim_lexer *lexer)
{
    const int prefix = peek(lexer, 0) == '0' ? peek(lexer, 1) | 32 : 0;
    const bool is_decimal = prefix != 'x' && prefix != 'f' && prefix != 'd';
    size_t length = 1;
    for (char letter; (letter = peek(lexer, length)); ++length) {
        const bool is_exponent_sign =
            is_decimal && (letter == '-' || letter == '+') && (lexer->next[length - 1] | 32) == 'e';
        if (!is_in_name(letter) && letter != '.' && !is_exponent_sign)
            break;
    }
    return length;
}

/* A modifier may have `::` in it. */
static size_t name_length(const ct_sim_lexer *lexer)
{
    const char *at = lexer->next + 1, *const end = lexer->end;
    for (;; at += 2) {
        while (at < end && is_in_name(*at))
            ++at;
        if (*lexer->next != '.' || end - at < 2 || at[0] != ':' || at[1] != ':')
            return (size_t)(at - lexer->next);
    }
}

static void take_string(ct_sim_lexer *lexer)
{
    size_t length = 1;
    while (peek(lexer, length) && peek(lexer, length) != '"' && peek(lexer, length) != '\n')
        length += peek(lexer, length) == '\\' ? 2 : 1;
    if (peek(lexer, length) != '"') {
        ct_sim_malformed(lexer, "a string has no end");
        return;
    }
    lexer->token = CT_SIM_TOKEN_STRING;
    lexer->word = (ct_sim_word){lexer->next + 1, length - 1};
    lexer->next += length + 1;
}

ct_sim_word ct_sim_take(ct_sim_lexer *lexer)
{
    const ct_sim_word taken = lexer->word;
    skip_space(lexer);
    const char first = peek(lexer, 0);
    size_t length = 1;
    if (first == '"') {
        take_string(lexer);
        return taken;
    }
    if (!first) {
        lexer->token = CT_SIM_TOKEN_END;
        length = 0;
    } else if (is_digit(first)) {
        lexer->token = CT_SIM_TOKEN_NUMBER;
        length = number_length(lexer);
    } else if (is_in_name(first) ||
               ((first == '%' || first == '.') && is_in_name(peek(lexer, 1)))) {
        lexer->token = first == '.' ? CT_SIM_TOKEN_DOTTED : CT_SIM_TOKEN_NAME;
        length = name_length(lexer);
    } else {
        lexer->token = CT_SIM_TOKEN_SIGN;
        length += (first == '<' || first == '>') && peek(lexer, 1) == first;
    }
    lexer->word = (ct_sim_word){lexer->next, length};
    lexer->next += length;
    return taken;
}

ct_sim_lexer ct_sim_lexer_open(const char *text, size_t length, ct_sim_problem *problem)
{
    ct_sim_lexer lexer = {.next = text, .end = text + length, .line = 1, .problem = problem};
    ct_sim_take(&lexer);
    return lexer;
}

static void miss(ct_sim_lexer *lexer, const char *quote, const char *what)
{
    if (lexer->token == CT_SIM_TOKEN_END)
        ct_sim_malformed(lexer, "it is cut off where %s%s%s should follow", quote, what, quote);
    else
        ct_sim_malformed(lexer, "expected %s%s%s, and found `%.*s`", quote, what, quote,
                         CT_SIM_SHOW(lexer->word));
}

void ct_sim_expect(ct_sim_lexer *lexer, const char *text)
{
    if (!ct_sim_accept(lexer, text))
        miss(lexer, "`", text);
}

ct_sim_word ct_sim_take_name(ct_sim_lexer *lexer)
{
    if (lexer->token != CT_SIM_TOKEN_NAME)
        miss(lexer, "", "a name");
    return ct_sim_take(lexer);
}

/* Passes tokens that cannot open or close anything. Most of a module is only ever skipped. */
static void hurry(ct_sim_lexer *lexer, char closing)
{
    static const bool matters[UCHAR_MAX + 1] = {
        [0] = true, ['{'] = true, ['"'] = true, ['/'] = true};
    const char *at = lexer->next;
    int line = lexer->line;
    for (; at < lexer->end && *at != closing && !matters[(unsigned char)*at]; ++at)
        line += *at == '\n';
    lexer->next = at;
    lexer->line = line;
}

void ct_sim_skip_past(ct_sim_lexer *lexer, char closing)
{
    for (size_t depth = 0; lexer->token != CT_SIM_TOKEN_END; ct_sim_take(lexer)) {
        const bool is_sign = lexer->token == CT_SIM_TOKEN_SIGN;
        if (is_sign && *lexer->word.text == closing && depth-- == 0) {
            ct_sim_take(lexer);
            return;
        }
        depth += is_sign && *lexer->word.text == '{' && closing == '}';
        hurry(lexer, closing);
    }
    miss(lexer, "`", (char[]){closing, '\0'});
}

/* Most of a module's numbers are the lines and columns of its source. */
static bool accept_small_decimal(ct_sim_lexer *lexer, uint64_t *value)
{
    const ct_sim_word word = lexer->word;
    if (lexer->token != CT_SIM_TOKEN_NUMBER || word.length > 9 ||
        (word.length > 1 && *word.text == '0'))
        return false;
    uint64_t sum = 0;
    for (size_t index = 0; index < word.length; ++index) {
        if (!is_digit(word.text[index]))
            return false;
        sum = 10 * sum + (uint64_t)(word.text[index] - '0');
    }
    *value = sum;
    ct_sim_take(lexer);
    return true;
}

static ct_sim_numeral take_literal(ct_sim_lexer *lexer)
{
    char text[80] = {0}, *end = text;
    ct_sim_numeral number = {0};
    if (lexer->token != CT_SIM_TOKEN_NUMBER || lexer->word.length >= sizeof text) {
        miss(lexer, "", "a number");
        return number;
    }
    memcpy(text, lexer->word.text, lexer->word.length);
    const int prefix = text[0] == '0' ? text[1] | 32 : 0;
    if (prefix == 'f' || prefix == 'd') {
        number = (ct_sim_numeral){prefix == 'f' ? 32 : 64, strtoull(text + 2, &end, 16)};
    } else if (prefix != 'x' && strpbrk(text, ".eE")) {
        const double value = strtod(text, &end);
        number.float_bits = 64;
        memcpy(&number.bits, &value, sizeof value);
    } else {
        number.bits = prefix == 'b' ? strtoull(text + 2, &end, 2) : strtoull(text, &end, 0);
        end += *end == 'U';
    }
    if (*end)
        ct_sim_malformed(lexer, "`%s` is no number", text);
    ct_sim_take(lexer);
    return number;
}

static ct_sim_numeral take_expression(ct_sim_lexer *lexer, int level, int depth);

static ct_sim_numeral take_factor(ct_sim_lexer *lexer, int depth)
{
    ct_sim_numeral number = {0};
    if (accept_small_decimal(lexer, &number.bits))
        return number;
    if (depth > DEEPEST_EXPRESSION) {
        ct_sim_malformed(lexer, "an expression nests over %d deep", DEEPEST_EXPRESSION);
    } else if (ct_sim_accept(lexer, "(")) {
        number = take_expression(lexer, 0, depth + 1);
        ct_sim_expect(lexer, ")");
    } else if (ct_sim_accept(lexer, "-")) {
        number = take_factor(lexer, depth + 1);
        number.bits =
            number.float_bits ? number.bits ^ UINT64_C(1) << (number.float_bits - 1) : -number.bits;
    } else if (ct_sim_accept(lexer, "~")) {
        number.bits = ~take_factor(lexer, depth + 1).bits;
    } else if (ct_sim_accept(lexer, "+")) {
        number = take_factor(lexer, depth + 1);
    } else if (ct_sim_accept(lexer, "WARP_SZ")) {
        number.bits = 32;
    } else {
        number = take_literal(lexer);
    }
    return number;
}

static uint64_t apply(char sign, uint64_t left, uint64_t right)
{
    switch (sign) {
    case '|':
        return left | right;
    case '^':
        return left ^ right;
    case '&':
        return left & right;
    case '<':
        return left << right % 64;
    case '>':
        return (uint64_t)((int64_t)left >> right % 64);
    case '*':
        return left * right;
    default:
        return sign == '+' ? left + right : left - right;
    }
}

/* How tightly the token binds as an operator; -1 if it is none. */
static int level_of(const ct_sim_lexer *lexer)
{
    switch (lexer->token == CT_SIM_TOKEN_SIGN ? *lexer->word.text : 0) {
    case '|':
        return 0;
    case '^':
        return 1;
    case '&':
        return 2;
    case '<':
    case '>':
        return lexer->word.length == 2 ? 3 : -1;
    case '+':
    case '-':
        return 4;
    case '*':
        return 5;
    default:
        return -1;
    }
}

static ct_sim_numeral take_expression(ct_sim_lexer *lexer, int level, int depth)
{
    ct_sim_numeral left = take_factor(lexer, depth);
    for (int own; (own = level_of(lexer)) >= level;) {
        const char sign = *ct_sim_take(lexer).text;
        const ct_sim_numeral right = take_expression(lexer, own + 1, depth);
        if (left.float_bits || right.float_bits)
            ct_sim_malformed(lexer, "only integers can be combined in a constant");
        left.bits = apply(sign, left.bits, right.bits);
    }
    return left;
}

ct_sim_numeral ct_sim_take_number(ct_sim_lexer *lexer)
{
    return take_expression(lexer, 0, 0);
}

uint32_t ct_sim_take_count(ct_sim_lexer *lexer, uint32_t most)
{
    const ct_sim_numeral number = ct_sim_take_number(lexer);
    if (!number.float_bits && number.bits <= most)
        return (uint32_t)number.bits;
    ct_sim_malformed(lexer, "expected a whole number from 0 to %u", most);
    return 0;
}

uint64_t ct_sim_number_as(ct_sim_numeral number, char kind, int bits)
{
    if (kind == 'p')
        return number.bits ? UINT32_MAX : 0;
    if (number.float_bits == bits || bits < 32 || (kind != 'f' && !number.float_bits))
        return number.bits;
    float narrow;
    double wide = (double)(int64_t)number.bits;
    uint32_t word = (uint32_t)number.bits;
    memcpy(&narrow, &word, sizeof word);
    if (number.float_bits == 32)
        wide = narrow;
    else if (number.float_bits == 64)
        memcpy(&wide, &number.bits, sizeof wide);
    narrow = (float)wide;
    memcpy(&word, &narrow, sizeof word);
    memcpy(&number.bits, &wide, sizeof wide);
    return bits == 32 ? word : number.bits;
}
