/* Seeded property tests of the tag parser. */
#include "runner/command_line/tags.h"
#include "support/hash.h"

#include <criterion/criterion.h>

#include <string.h>

/* Some start with a keyword, and one is the start of another. */
static const char *const names[] = {"scan", "scanner", "nothing", "order", "android"};
enum { NAME_COUNT = 5, SET_COUNT = 1 << NAME_COUNT };
enum { LEVEL_OR, LEVEL_AND, LEVEL_FACTOR };

static uint64_t state;

static unsigned draw(unsigned count)
{
    state = ct_hash(state, 0);
    return (unsigned)(state % count);
}

/* A truth table has a bit for each set of tags. */
static uint32_t write_tag(ct_text *text, const char *open, const char *close)
{
    unsigned name = draw(NAME_COUNT);
    ct_text_printf(text, "%s%s%s", open, names[name], close);
    uint32_t table = 0;
    for (unsigned set = 0; set < SET_COUNT; ++set)
        table |= (set >> name & 1u) << set;
    return table;
}

/* Writes a random expression with no more parentheses than `level` needs, and gives its table. */
static uint32_t write_expression(ct_text *text, int depth, int level)
{
    unsigned kind = draw(depth ? 6 : 2);
    if (kind == 0)
        return write_tag(text, "", "");
    if (kind == 1) {
        uint32_t table = write_tag(text, "[", "]");
        while (draw(2))
            table &= write_tag(text, "[", "]");
        return table;
    }
    if (kind == 2) {
        ct_text_printf(text, "not ");
        return ~write_expression(text, depth - 1, LEVEL_FACTOR);
    }
    int own_level = kind == 3 ? LEVEL_AND : LEVEL_OR;
    bool is_bracketed = own_level < level || !draw(4);
    ct_text_printf(text, "%s", is_bracketed ? "(" : "");
    uint32_t left = write_expression(text, depth - 1, own_level);
    ct_text_printf(text, "%s%s ", draw(2) ? " " : "\t ", own_level == LEVEL_AND ? "and" : "or");
    uint32_t right = write_expression(text, depth - 1, own_level);
    ct_text_printf(text, "%s", is_bracketed ? ")" : "");
    return own_level == LEVEL_AND ? left & right : left | right;
}

static void write_set(ct_text *tags, unsigned set)
{
    ct_text_clear(tags);
    for (unsigned name = 0; name < NAME_COUNT; ++name)
        if (set >> name & 1u)
            ct_text_printf(tags, "[%s]", names[name]);
}

static ct_text expression, tags, error;

static void start(void)
{
    state = 1;
}

static void finish(void)
{
    ct_text_free(&expression);
    ct_text_free(&tags);
    ct_text_free(&error);
}

TestSuite(tags, .init = start, .fini = finish);

Test(tags, an_expression_has_the_truth_table_of_its_tree)
{
    for (int round = 0; round < 1000; ++round) {
        ct_text_clear(&expression);
        uint32_t table = write_expression(&expression, 5, LEVEL_OR);
        for (unsigned set = 0; set < SET_COUNT; ++set) {
            write_set(&tags, set);
            bool value = ct_tags_match(expression.data, ct_text_string(&tags), &error);
            cr_assert_eq(error.length, 0, "%s", error.data);
            cr_assert_eq(value, table >> set & 1u, "%s for %s", expression.data,
                         ct_text_string(&tags));
        }
    }
}

/* An independent reading of the grammar: operands and operators alternate, and brackets pair. */
static bool is_well_formed(const char *const *tokens, int count)
{
    bool wants_operand = true;
    int depth = 0;
    for (int i = 0; i < count; ++i) {
        bool joins = !strcmp(tokens[i], "and") || !strcmp(tokens[i], "or");
        if (wants_operand == (joins || tokens[i][0] == ')'))
            return false;
        depth += (tokens[i][0] == '(') - (tokens[i][0] == ')');
        if (depth < 0)
            return false;
        wants_operand = joins || tokens[i][0] == '(' || !strcmp(tokens[i], "not");
    }
    return !wants_operand && !depth;
}

Test(tags, exactly_the_malformed_are_refused)
{
    static const char *const alphabet[] = {"scan", "order", "and", "or", "not", "(", ")"};
    int accepted = 0;
    for (int round = 0; round < 50000; ++round) {
        const char *tokens[8];
        int count = (int)draw(8);
        ct_text_clear(&expression);
        ct_text_clear(&error);
        for (int i = 0; i < count; ++i)
            ct_text_printf(&expression, "%s ", tokens[i] = alphabet[draw(7)]);
        ct_tags_match(ct_text_string(&expression), "[scan]", &error);
        cr_assert_eq(!error.length, is_well_formed(tokens, count), "'%s'",
                     ct_text_string(&expression));
        accepted += !error.length;
    }
    cr_assert_gt(accepted, 1000);
}

Test(tags, what_is_refused_matches_nothing)
{
    static const char alphabet[] = "ab []()!&|,~\t\xff";
    for (int round = 0; round < 50000; ++round) {
        ct_text_clear(&expression);
        ct_text_clear(&error);
        for (unsigned length = 1 + draw(10); length; --length)
            ct_text_append(&expression, &alphabet[draw(sizeof alphabet - 1)], 1);
        bool value = ct_tags_match(expression.data, "[a][b]", &error);
        cr_assert(!value || !error.length, "'%s'", expression.data);
        cr_assert(error.length || !strpbrk(expression.data, "!&|,~"), "'%s'", expression.data);
    }
}

Test(tags, deep_nesting_is_refused)
{
    for (int i = 0; i < 100000; ++i)
        ct_text_printf(&expression, "(not ");
    cr_assert_not(ct_tags_match(expression.data, "", &error));
    cr_assert_not_null(strstr(error.data, "less nesting"));
}
