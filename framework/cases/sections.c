#include "cases/sections.h"

#include "cases/current.h"
#include "cases/verdict.h"

#include <cuterion/loops.h>

#include <stdio.h>
#include <string.h>

enum { BODY = 0, MOST_SECTIONS = 256 };

typedef struct {
    /* Such as "outer.inner". */
    char path[CT_SECTION_PATH_SIZE];
    ct_site_ site;
    int parent;
    /* The one section inside this that has its turn, or 0 until the run meets one. */
    int chosen;
    bool is_done;
} section;

/* The first stands for the body. */
static section sections[1 + MOST_SECTIONS];
static int count = 1, innermost;

/* Of the current run: the body returned, and it left a section by `return` or `goto`. */
static bool has_ended, has_jumped;
static bool last_was_cut_short;

void ct_sections_forget(void)
{
    count = 1;
    sections[BODY].chosen = 0;
    last_was_cut_short = false;
}

void ct_sections_begin_run(void)
{
    innermost = BODY;
    has_ended = has_jumped = false;
    ct_current.position->iteration.section[0] = '\0';
}

static int deepest_chosen(void)
{
    int index = BODY;
    while (sections[index].chosen)
        index = sections[index].chosen;
    return index;
}

/* The first section directly inside `parent` that has yet to run, or 0. */
static int first_waiting(int parent)
{
    for (int index = parent + 1; index < count; ++index)
        if (sections[index].parent == parent && !sections[index].is_done)
            return index;
    return 0;
}

static bool has_children(int parent)
{
    for (int index = parent + 1; index < count; ++index)
        if (sections[index].parent == parent)
            return true;
    return false;
}

static const char *wanted_path(void)
{
    return ct_current.pins ? ct_current.pins->section : "";
}

static bool lies_in(const char *inner, const char *outer)
{
    const size_t length = strlen(outer);
    return !length || (!strncmp(inner, outer, length) && (!inner[length] || inner[length] == '.'));
}

static int find_or_add(ct_site_ site, const char *name)
{
    section met = {.site = site, .parent = innermost};
    if (snprintf(met.path, sizeof met.path, "%s%s%s", sections[innermost].path,
                 innermost == BODY ? "" : ".", name) >= (int)sizeof met.path)
        ct_misuse_at(site, "the names of nested sections have at most %zu characters together",
                     sizeof met.path - 1);
    for (int index = 1; index < count; ++index)
        if (!strcmp(sections[index].path, met.path))
            return index;
    if (count > MOST_SECTIONS)
        ct_misuse_at(site, "a case has at most %d sections", MOST_SECTIONS);
    met.is_done = !lies_in(met.path, wanted_path()) && !lies_in(wanted_path(), met.path);
    sections[count] = met;
    return count++;
}

int ct_section_open_(ct_site_ site, const char *name)
{
    if (!ct_current.sink)
        ct_misuse_at(site, "CT_SECTION belongs in a test's body");
    const int index = find_or_add(site, name);
    section *parent = &sections[innermost];
    if (!parent->chosen && !sections[index].is_done)
        parent->chosen = index;
    if (parent->chosen != index)
        return CT_SECTION_PASSED_OVER_;
    innermost = index;
    ct_position *position = ct_current.position;
    memcpy(position->iteration.section, sections[deepest_chosen()].path, CT_SECTION_PATH_SIZE);
    if (!strcmp(sections[index].path, wanted_path()))
        position->pins_used |= CT_SECTION_PIN;
    return CT_SECTION_RUNNING_;
}

void ct_section_close_(const int *state)
{
    if (*state == CT_SECTION_PASSED_OVER_)
        return;
    has_jumped |= *state == CT_SECTION_RUNNING_;
    innermost = sections[innermost].parent;
}

void ct_sections_end_run(void)
{
    const int missed = first_waiting(deepest_chosen());
    if (missed)
        ct_misuse_at(sections[missed].site,
                     "the section %s is reached only after another has run, so it never runs",
                     sections[missed].path);
    has_ended = true;
    if (*wanted_path() && !(ct_current.position->pins_used & CT_SECTION_PIN) &&
        !ct_sections_remain())
        ct_skip("--section: there is no section %s", wanted_path());
}

bool ct_sections_remain(void)
{
    const int deepest = deepest_chosen();
    if (deepest == BODY)
        return false;
    /* The run did not get to see what follows the section. */
    if (!has_ended || has_jumped)
        return true;
    for (int index = 1; index < count; ++index)
        if (!sections[index].is_done && !lies_in(sections[deepest].path, sections[index].path))
            return true;
    return false;
}

bool ct_sections_are_sought(void)
{
    const int deepest = deepest_chosen();
    return last_was_cut_short && has_children(deepest) && !first_waiting(deepest);
}

bool ct_sections_advance(void)
{
    const bool remain = ct_sections_remain();
    int index = deepest_chosen();
    for (int inner = index + 1; inner < count; ++inner)
        sections[inner].is_done |= lies_in(sections[inner].path, sections[index].path);
    sections[index].is_done = true;
    while (has_ended && !has_jumped && index != BODY) {
        index = sections[index].parent;
        sections[index].is_done = !first_waiting(index);
    }
    for (index = 0; index < count; ++index)
        sections[index].chosen = 0;
    last_was_cut_short = !has_ended;
    return remain;
}
