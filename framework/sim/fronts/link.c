/* The reader already takes a function's first body and a variable's last declaration. That leaves
 * three things to do: drop an `.extern` that would hide a definition, rename what is private to a
 * unit if the name is taken, and number the files on. */
#include "sim/fronts/link.h"

#include "sim/ptx/lexer.h"

typedef struct {
    ct_link *link;
    ct_sim_lexer lexer;
    /* How far the unit's text has been copied. */
    const char *copied;
    ct_sim_table renamed, defined;
    uint32_t file_count;
} unit;

static bool holds(const ct_sim_table *names, ct_sim_word name)
{
    return ct_sim_table_get(names, (ct_sim_key){.word = name}) != 0;
}

static void add(ct_sim_table *names, ct_sim_word name)
{
    *ct_sim_table_at(names, (ct_sim_key){.word = name}) = 1;
}

static void skip_header(ct_sim_lexer *lexer)
{
    while (lexer->token != CT_SIM_TOKEN_END && !ct_sim_accept(lexer, ".address_size"))
        ct_sim_take(lexer);
    ct_sim_take(lexer);
}

/* Takes a declaration or a definition, and gives its name: the first outside parentheses. */
static ct_sim_word take_declaration(ct_sim_lexer *lexer)
{
    ct_sim_word name = {0};
    while (lexer->token != CT_SIM_TOKEN_END && !ct_sim_accept(lexer, ";")) {
        if (ct_sim_accept(lexer, "(")) {
            ct_sim_skip_past(lexer, ')');
        } else if (ct_sim_accept(lexer, "=")) {
            ct_sim_skip_past(lexer, ';');
            break;
        } else if (ct_sim_accept(lexer, "{")) {
            ct_sim_skip_past(lexer, '}');
            break;
        } else {
            name = !name.length && lexer->token == CT_SIM_TOKEN_NAME ? lexer->word : name;
            ct_sim_take(lexer);
        }
    }
    return name;
}

static void define(unit *unit, ct_sim_word name, bool is_private)
{
    if (is_private && holds(&unit->link->defined, name) && !holds(&unit->defined, name))
        add(&unit->renamed, name);
    add(&unit->defined, name);
    add(&unit->link->defined, name);
}

static void define_labels(unit *unit, ct_sim_lexer *lexer)
{
    while (lexer->token != CT_SIM_TOKEN_END && !ct_sim_accept(lexer, "}")) {
        const ct_sim_word word = ct_sim_take(lexer);
        if (ct_sim_accept(lexer, ":"))
            define(unit, word, true);
    }
}

static void find_names(unit *unit)
{
    ct_sim_lexer lexer = unit->lexer;
    while (lexer.token != CT_SIM_TOKEN_END) {
        const ct_sim_word first = ct_sim_take(&lexer);
        const bool is_public = ct_sim_is(first, ".visible") || ct_sim_is(first, ".weak") ||
                               ct_sim_is(first, ".common");
        if (ct_sim_is(first, ".file")) {
            while (lexer.token != CT_SIM_TOKEN_END && lexer.token != CT_SIM_TOKEN_DOTTED)
                ct_sim_take(&lexer);
        } else if (ct_sim_is(first, ".section")) {
            define_labels(unit, &lexer);
        } else {
            const ct_sim_word name = take_declaration(&lexer);
            if (name.length && !ct_sim_is(first, ".extern"))
                define(unit, name, !is_public);
        }
    }
}

static void copy_to(unit *unit, const char *end)
{
    ct_text_append(&unit->link->text, unit->copied, (size_t)(end - unit->copied));
    unit->copied = end;
}

static void renumber_file(unit *unit)
{
    const ct_sim_word word = unit->lexer.word;
    const uint32_t number = unit->link->file_count + ct_sim_take_count(&unit->lexer, UINT16_MAX);
    copy_to(unit, word.text);
    ct_text_printf(&unit->link->text, "%u", number);
    unit->copied += word.length;
    unit->file_count = number > unit->file_count ? number : unit->file_count;
}

/* The word `.extern` has been taken. */
static void drop_if_defined(unit *unit, ct_sim_word keyword)
{
    ct_sim_lexer after = unit->lexer;
    if (!holds(&unit->link->defined, take_declaration(&after)))
        return;
    copy_to(unit, keyword.text);
    unit->copied = after.token == CT_SIM_TOKEN_END ? after.end : after.word.text;
    unit->lexer = after;
}

static void copy_with_changes(unit *unit)
{
    while (unit->lexer.token != CT_SIM_TOKEN_END) {
        const ct_sim_token token = unit->lexer.token;
        const ct_sim_word word = ct_sim_take(&unit->lexer);
        if (token == CT_SIM_TOKEN_STRING)
            continue;
        if (ct_sim_is(word, ".file") || ct_sim_is(word, ".loc") || ct_sim_is(word, "inlined_at")) {
            renumber_file(unit);
        } else if (ct_sim_is(word, ".extern")) {
            drop_if_defined(unit, word);
        } else if (token == CT_SIM_TOKEN_NAME && holds(&unit->renamed, word)) {
            copy_to(unit, word.text + word.length);
            ct_text_printf(&unit->link->text, "$unit%u", unit->link->unit_count);
        }
    }
}

void ct_link_add(ct_link *link, const char *ptx, size_t length)
{
    ct_sim_problem problem = {0};
    unit unit = {.link = link,
                 .lexer = ct_sim_lexer_open(ptx, length, &problem),
                 .copied = ptx,
                 .file_count = link->file_count};
    skip_header(&unit.lexer);
    if (link->unit_count++ > 0)
        unit.copied = unit.lexer.token == CT_SIM_TOKEN_END ? ptx + length : unit.lexer.word.text;
    find_names(&unit);
    copy_with_changes(&unit);
    copy_to(&unit, ptx + length);
    ct_text_append(&link->text, "\n", 1);
    link->file_count = unit.file_count;
    ct_sim_table_free(&unit.renamed);
    ct_sim_table_free(&unit.defined);
}
