#include "runner/command_line/tags.h"

#include "report/results.h"

#include <string.h>

#define SPACES " \t\r\n"

typedef struct {
    const char *at, *tags;
    int depth;
    /* What should have come at `at`, once parsing has failed. */
    const char *expected;
    const char *missing;
    size_t missing_length;
} parser;

bool ct_tags_contain(const char *tags, const char *tag, size_t length)
{
    size_t other_length;
    for (const char *other; (other = ct_next_tag(&tags, &other_length));)
        if (other_length == length && !memcmp(other, tag, length))
            return true;
    return false;
}

static bool fail(parser *in, const char *expected)
{
    if (!in->expected)
        in->expected = expected;
    return false;
}

static size_t word_length(const char *text)
{
    return strcspn(text, SPACES "()[],&|!~");
}

/* Whether the next token is a given word or bracket. After a failure nothing is. */
static bool sees(parser *in, const char *token)
{
    in->at += strspn(in->at, SPACES);
    size_t length = strlen(token);
    return !in->expected && !strncmp(in->at, token, length) &&
           (length == 1 || word_length(in->at) == length);
}

static bool take(parser *in, const char *token)
{
    if (!sees(in, token))
        return false;
    in->at += strlen(token);
    return true;
}

static bool parse_tag(parser *in)
{
    size_t length = word_length(in->at);
    if (!length || in->expected)
        return fail(in, "a tag");
    bool present = ct_tags_contain(in->tags, in->at, length);
    if (!present && !in->missing) {
        in->missing = in->at;
        in->missing_length = length;
    }
    in->at += length;
    return present;
}

static bool parse_expression(parser *in);

static bool parse_factor(parser *in)
{
    if (in->depth == CT_MAX_TAG_NESTING)
        return fail(in, "less nesting");
    ++in->depth;
    bool value = true;
    if (take(in, "not")) {
        value = !parse_factor(in);
    } else if (take(in, "(")) {
        value = parse_expression(in);
        if (!take(in, ")"))
            fail(in, "')'");
    } else if (sees(in, "[")) {
        while (take(in, "[")) {
            value &= parse_tag(in);
            if (!take(in, "]"))
                fail(in, "']'");
        }
    } else {
        value = sees(in, "and") || sees(in, "or") ? fail(in, "a tag") : parse_tag(in);
    }
    --in->depth;
    return value;
}

static bool parse_term(parser *in)
{
    bool value = parse_factor(in);
    while (take(in, "and"))
        value &= parse_factor(in);
    return value;
}

static bool parse_expression(parser *in)
{
    bool value = parse_term(in);
    while (take(in, "or"))
        value |= parse_term(in);
    return value;
}

bool ct_tags_match(const char *expression, const char *tags, ct_text *error)
{
    parser in = {.at = expression, .tags = tags};
    bool value = parse_expression(&in);
    if (*in.at)
        fail(&in, "'and' or 'or'");
    if (!in.expected)
        return value;
    ct_text_printf(error, "--tag '%.200s': expected %s at ", expression, in.expected);
    ct_text_printf(error, *in.at ? "'%.20s'" : "the end%s", in.at);
    return false;
}

const char *ct_tags_first_missing(const char *expression, const char *tags, size_t *length)
{
    parser in = {.at = expression, .tags = tags};
    parse_expression(&in);
    *length = in.missing_length;
    return in.missing;
}
