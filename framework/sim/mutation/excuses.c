#include "sim/mutation/excuses.h"

#include <stdio.h>

#define MARK "NOMUTATE"

/* A name is a kind, such as `edge`, or one variety of it, such as `edge.2`. */
static bool names(ct_sim_word name, const ct_mutant *mutant)
{
    char full[2 * sizeof mutant->variety];
    snprintf(full, sizeof full, "%s.%s", ct_mutator_name(mutant->mutator), mutant->variety);
    return ct_sim_is(name, full) || ct_sim_is(name, ct_mutator_name(mutant->mutator));
}

static bool is_mutator(ct_sim_word name)
{
    const char *dot = memchr(name.text, '.', name.length);
    if (dot)
        name.length = (size_t)(dot - name.text);
    for (ct_mutator each = 0; each < CT_MUTATOR_COUNT; ++each)
        if (ct_sim_is(name, ct_mutator_name(each)))
            return true;
    return false;
}

static ct_sim_word reason_at(const char *text)
{
    text += strspn(text, " \t");
    ct_sim_word reason = {text, strcspn(text, "\r\n")};
    const char *close = memmem(text, reason.length, "*/", 2);
    if (close)
        reason.length = (size_t)(close - text);
    while (reason.length && strchr(" \t", text[reason.length - 1]))
        --reason.length;
    return reason;
}

/* `at` is just past the mark. */
static void read_excuse(const char *at, int line, ct_mutant *mutant)
{
    ct_text unknown = {0};
    bool is_named = false;
    for (char before = '('; *at == before; before = ',') {
        at += 1 + strspn(at + 1, " ");
        const ct_sim_word name = {at, strcspn(at, " ,)\r\n")};
        at += name.length + strspn(at + name.length, " ");
        is_named |= names(name, mutant);
        if (!is_mutator(name) && !unknown.length)
            ct_text_printf(&unknown, "'%.*s'", name.length < 32 ? (int)name.length : 32, name.text);
    }
    const ct_sim_word reason = strncmp(at, "):", 2) == 0 ? reason_at(at + 2) : (ct_sim_word){0};
    if (unknown.length) {
        ct_text_printf(&unknown, " is no kind of mutant; those are");
        for (ct_mutator each = 0; each < CT_MUTATOR_COUNT; ++each)
            ct_text_printf(&unknown, "%s %s", each ? "," : "", ct_mutator_name(each));
        snprintf(mutant->complaint, sizeof mutant->complaint, "%d: in " MARK ", %s", line,
                 unknown.data);
    } else if (!reason.length) {
        snprintf(mutant->complaint, sizeof mutant->complaint,
                 "%d: " MARK " needs a kind and a reason, as in " MARK "(edge): ties do no harm",
                 line);
    } else if (is_named) {
        snprintf(mutant->excuse, sizeof mutant->excuse, "%.*s", (int)reason.length, reason.text);
    }
    ct_text_free(&unknown);
}

static void read_line(const char *text, int line, ct_mutant *mutant)
{
    const char *end = text + strcspn(text, "\n");
    while ((text = memmem(text, (size_t)(end - text), MARK, strlen(MARK)))) {
        text += strlen(MARK);
        read_excuse(text, line, mutant);
    }
}

static bool is_comment(const char *line)
{
    line += strspn(line, " \t");
    return strncmp(line, "//", 2) == 0 || strncmp(line, "/*", 2) == 0 ||
           strncmp(line, "* ", 2) == 0;
}

void ct_sim_read_excuses(const ct_sim_passage *passage, ct_mutant *mutant)
{
    if (passage->above && is_comment(passage->above))
        read_line(passage->above, passage->line - 1, mutant);
    read_line(passage->written, passage->line, mutant);
}
