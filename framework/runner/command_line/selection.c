#include "runner/command_line/selection.h"

#include "report/results.h"
#include "runner/command_line/tags.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The tests that a case must pass, as bits. */
enum { BY_FILTER = 1, BY_TAGS = 2, BY_RERUN = 4 };

/* An error lists about this much of an axis's values. */
enum { MOST_VALUE_BYTES = 400 };

typedef struct {
    const ct_catalog *catalog;
    const ct_options *options;
    unsigned char *marks;
    /* The first tag or filter that chose nothing. */
    ct_text *idle;
} chooser;

/* Copies a name or a filter with a NUL in place of each comma, and one after the last part. */
static void split(ct_text *parts, const char *text)
{
    ct_text_clear(parts);
    ct_text_append(parts, text, strlen(text) + 1);
    for (char *comma = parts->data; (comma = strchr(comma, ',')); ++comma)
        *comma = '\0';
}

static bool glob_matches(const char *glob, const char *text)
{
    return !fnmatch(glob, text, FNM_EXTMATCH);
}

/* A part with = is held against each axis, and any other against "suite/test". */
static bool part_matches(const char *part, const ct_text *name)
{
    if (!strchr(part, '='))
        return glob_matches(part, name->data);
    for (const char *axis = name->data; (axis = ct_next_string(name, axis));)
        if (glob_matches(part, axis))
            return true;
    return false;
}

static bool parts_match(const ct_text *parts, const ct_text *name)
{
    for (const char *part = NULL; (part = ct_next_string(parts, part));)
        if (!part_matches(part, name))
            return false;
    return true;
}

static bool mark_name(const chooser *choice, const char *name, unsigned char mark)
{
    const ct_entry *entry = ct_catalog_find(choice->catalog, name);
    if (entry)
        choice->marks[entry - choice->catalog->entries] |= mark;
    return entry != NULL;
}

/* Adds to `values` each axis of a name that starts as `part` does, up to its =. */
static void add_values(ct_text *values, const char *part, const ct_text *name)
{
    const size_t length = strcspn(part, "=") + 1;
    for (const char *axis = name->data; (axis = ct_next_string(name, axis));) {
        bool is_new = strncasecmp(axis, part, length) == 0;
        for (const char *known = NULL; is_new && (known = ct_next_string(values, known));)
            is_new = strcmp(known, axis) != 0;
        if (is_new && values->length < MOST_VALUE_BYTES)
            ct_text_append(values, axis, strlen(axis) + 1);
    }
}

/* If a part of a filter gives an axis a value that no case has, lists those that they do have. */
static bool explain_part(const chooser *choice, const char *part)
{
    ct_text values = {0}, name = {0};
    bool is_met = !strchr(part, '=');
    for (size_t i = 0; i < choice->catalog->count && !is_met; ++i) {
        split(&name, choice->catalog->entries[i].name);
        is_met = part_matches(part, &name);
        add_values(&values, part, &name);
    }
    const bool explains = !is_met && values.length;
    for (const char *value = NULL; explains && (value = ct_next_string(&values, value));)
        ct_text_printf(choice->idle, "%s %s", value == values.data ? "; the cases have" : ",",
                       value);
    if (explains && values.length >= MOST_VALUE_BYTES)
        ct_text_printf(choice->idle, ", ...");
    ct_text_free(&values);
    ct_text_free(&name);
    return explains;
}

/* Names spell things otherwise than sources do: `T=half` for ct_half, and `block` for BLOCK. */
static void explain_filter(const chooser *choice, const char *filter, const ct_text *parts)
{
    ct_text_printf(choice->idle, "--filter '%s' matches no case", filter);
    for (const char *part = NULL; (part = ct_next_string(parts, part));)
        if (explain_part(choice, part))
            return;
    if (choice->catalog->count)
        ct_text_printf(choice->idle, "; --list shows their names, such as %s",
                       choice->catalog->entries[0].name);
}

static void mark_filter(const chooser *choice, const char *filter)
{
    if (mark_name(choice, filter, BY_FILTER))
        return;
    ct_text parts = {0}, name = {0};
    split(&parts, filter);
    bool chose = false;
    for (size_t i = 0; i < choice->catalog->count; ++i) {
        const char *whole = choice->catalog->entries[i].name;
        split(&name, whole);
        if (parts_match(&parts, &name) || glob_matches(filter, whole)) {
            choice->marks[i] |= BY_FILTER;
            chose = true;
        }
    }
    if (!chose && !choice->idle->length)
        explain_filter(choice, filter, &parts);
    ct_text_free(&parts);
    ct_text_free(&name);
}

static void add_tags(ct_text *known, const char *tags)
{
    size_t length;
    for (const char *tag; (tag = ct_next_tag(&tags, &length));)
        if (!ct_tags_contain(ct_text_string(known), tag, length))
            ct_text_printf(known, "[%.*s]", (int)length, tag);
}

static void list_tags(const ct_catalog *catalog, ct_text *known)
{
    for (size_t i = 0; i < catalog->count; ++i)
        if (!i || catalog->entries[i].tags != catalog->entries[i - 1].tags)
            add_tags(known, catalog->entries[i].tags);
}

/* Under a harness a tag may be another executable's, unless the build says that it is none's. */
static void check_expression(const chooser *choice, const char *expression, ct_text *error)
{
    const char *of_project = choice->options->project_tags;
    ct_text known = {0};
    add_tags(&known, of_project ? of_project : "");
    list_tags(choice->catalog, &known);
    ct_tags_match(expression, "", error);
    size_t length;
    const char *missing = ct_tags_first_missing(expression, ct_text_string(&known), &length);
    if (missing && of_project && !error->length)
        ct_text_printf(error, "unknown tag '%.*s'; this project has %s", (int)length, missing,
                       known.length ? known.data : "no tags");
    else if (missing && !choice->idle->length)
        ct_text_printf(choice->idle, "unknown tag '%.*s'; this executable has %s", (int)length,
                       missing, known.length ? known.data : "no tags");
    ct_text_free(&known);
}

static void mark_tags(const chooser *choice, ct_text *error)
{
    const ct_text *all = &choice->options->tags;
    for (const char *expression = NULL;
         !error->length && (expression = ct_next_string(all, expression));)
        check_expression(choice, expression, error);
    bool matches = false;
    for (size_t i = 0; i < choice->catalog->count && !error->length; ++i) {
        const char *tags = choice->catalog->entries[i].tags;
        if (!i || tags != choice->catalog->entries[i - 1].tags) {
            matches = true;
            for (const char *expression = NULL; (expression = ct_next_string(all, expression));)
                matches &= ct_tags_match(expression, tags, error);
        }
        choice->marks[i] |= matches ? BY_TAGS : 0;
    }
}

static void mark_failures(const chooser *choice)
{
    const ct_text *names = &choice->options->earlier.failures;
    bool chose = false;
    for (const char *name = NULL; (name = ct_next_string(names, name));)
        chose |= mark_name(choice, name, BY_RERUN);
    if (!chose && !choice->idle->length)
        ct_text_printf(choice->idle, "no case of this executable failed in %s",
                       choice->options->rerun_failed);
}

/* Deals the marked cases out in turn, so that each shard gets its share of each slow test. */
static void collect(ct_selection *selection, const chooser *choice)
{
    const ct_options *options = choice->options;
    int wanted = BY_TAGS | (options->filters.length ? BY_FILTER : 0) |
                 (options->rerun_failed ? BY_RERUN : 0);
    size_t shards = options->shard_count ? options->shard_count : 1;
    selection->entries = ct_reallocate(NULL, choice->catalog->count * sizeof(size_t));
    for (size_t i = 0; i < choice->catalog->count; ++i)
        if (choice->marks[i] == wanted &&
            selection->count_before_sharding++ % shards == options->shard_index)
            selection->entries[selection->count++] = i;
}

static void explain(ct_selection *selection, const chooser *choice, ct_text *error)
{
    ct_text *why = &selection->why_empty;
    if (!selection->count_before_sharding && !why->length)
        ct_text_printf(why, "%s",
                       choice->catalog->count ? "no case meets all the conditions given"
                                              : "this executable has no cases");
    if (why->length && !choice->options->harness)
        ct_text_printf(error, "%s", why->data);
    if (selection->count_before_sharding)
        ct_text_clear(why);
    if (selection->count_before_sharding && !selection->count)
        ct_text_printf(why, "the chosen cases all fall to other shards");
}

bool ct_select(ct_selection *selection, const ct_catalog *catalog, const ct_options *options,
               ct_text *error)
{
    *selection = (ct_selection){0};
    unsigned char *marks = memset(ct_reallocate(NULL, catalog->count), 0, catalog->count);
    chooser choice = {catalog, options, marks, &selection->why_empty};
    const ct_text *filters = &options->filters;
    mark_tags(&choice, error);
    for (const char *filter = NULL; (filter = ct_next_string(filters, filter));)
        mark_filter(&choice, filter);
    if (options->rerun_failed && !error->length)
        mark_failures(&choice);
    if (!error->length) {
        collect(selection, &choice);
        explain(selection, &choice, error);
    }
    free(marks);
    return !error->length;
}

void ct_selection_free(ct_selection *selection)
{
    free(selection->entries);
    ct_text_free(&selection->why_empty);
}
