/* PTX as tokens. After the first error there are no more, so callers need not test each step. */
#ifndef CT_SIM_PTX_LEXER_H
#define CT_SIM_PTX_LEXER_H

#include "sim/problem.h"
#include "sim/table.h"

#include <stdarg.h>

typedef enum {
    CT_SIM_TOKEN_END,
    CT_SIM_TOKEN_NAME,
    /* A directive or a modifier, with its dot. */
    CT_SIM_TOKEN_DOTTED,
    CT_SIM_TOKEN_NUMBER,
    /* Without its quotes. */
    CT_SIM_TOKEN_STRING,
    CT_SIM_TOKEN_SIGN
} ct_sim_token;

/* A copy is a bookmark. */
typedef struct {
    const char *next, *end;
    int line;
    ct_sim_problem *problem;
    /* The token that has yet to be taken. */
    ct_sim_token token;
    ct_sim_word word;
} ct_sim_lexer;

typedef struct {
    /* 0 for an integer; else 32 or 64, and `bits` are a float's or a double's. */
    int float_bits;
    uint64_t bits;
} ct_sim_numeral;

ct_sim_lexer ct_sim_lexer_open(const char *text, size_t length, ct_sim_problem *problem);
ct_sim_word ct_sim_take(ct_sim_lexer *lexer);

/* Takes the token if it has this text. */
static inline bool ct_sim_accept(ct_sim_lexer *lexer, const char *text)
{
    if (!lexer->word.length || *lexer->word.text != *text || lexer->token == CT_SIM_TOKEN_STRING ||
        !ct_sim_is(lexer->word, text))
        return false;
    ct_sim_take(lexer);
    return true;
}

void ct_sim_expect(ct_sim_lexer *lexer, const char *text);
ct_sim_word ct_sim_take_name(ct_sim_lexer *lexer);

/* A constant expression. */
ct_sim_numeral ct_sim_take_number(ct_sim_lexer *lexer);

/* An integer from 0 to `most`. */
uint32_t ct_sim_take_count(ct_sim_lexer *lexer, uint32_t most);

/* The bits that a number has as an operand or an initialiser of this kind and width. */
uint64_t ct_sim_number_as(ct_sim_numeral number, char kind, int bits);

/* Takes all up to and with a sign. After "{", `closing` is the "}" that matches it. */
void ct_sim_skip_past(ct_sim_lexer *lexer, char closing);

/* These always give false. */
bool ct_sim_malformed_at(ct_sim_problem *problem, int line, const char *format, va_list arguments);
CT_PRINTF_(2) bool ct_sim_malformed(ct_sim_lexer *lexer, const char *format, ...);

/* For "%.*s". */
#define CT_SIM_SHOW(word) (int)((word).length < 200 ? (word).length : 200), (word).text

#endif
