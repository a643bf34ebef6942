#include "sim/instructions/pattern.h"

#include "sim/instructions/variant.h"

#include <assert.h>
#include <string.h>

enum { MOST_GROUPS = 16 };

static const char *next_group(const char *group)
{
    group += strcspn(group, " ");
    return group + (*group == ' ');
}

static bool is_optional(const char *group)
{
    return group[strcspn(group, " ?")] == '?';
}

static bool offers(const char *group, const char *word, size_t length)
{
    for (;; group++) {
        size_t offered = strcspn(group, "|? ");
        if (offered == length && memcmp(group, word, length) == 0)
            return true;
        group += offered;
        if (*group != '|')
            return false;
    }
}

bool ct_sim_pattern_fits(const char *pattern, const char *opcode)
{
    size_t length = strcspn(opcode, ".");
    if (!offers(pattern, opcode, length))
        return false;

    const char *unused[MOST_GROUPS];
    int count = 0, after_last_type = 0;
    for (const char *group = next_group(pattern); *group; group = next_group(group)) {
        assert(count < MOST_GROUPS);
        unused[count++] = group;
    }

    for (const char *word = opcode + length; *word; word += length) {
        length = strcspn(++word, ".");
        bool is_type = ct_sim_find_element(word, length) != NULL;
        int at = is_type ? after_last_type : 0;
        while (at < count && !(unused[at] && offers(unused[at], word, length)))
            at++;
        if (at == count)
            return false;
        unused[at] = NULL;
        if (is_type)
            after_last_type = at + 1;
    }
    for (int at = 0; at < count; at++)
        if (unused[at] && !is_optional(unused[at]))
            return false;
    return true;
}

bool ct_sim_pattern_spell(const char *pattern, size_t index, char opcode[CT_SIM_LONGEST_OPCODE])
{
    char *end = opcode;
    for (const char *group = pattern; *group; group = next_group(group)) {
        size_t words = 1;
        for (const char *at = group; *at && *at != ' '; at++)
            words += *at == '|';
        size_t choices = words + is_optional(group), choice = index % choices;
        index /= choices;
        if (choice == words)
            continue;
        const char *word = group;
        while (choice--)
            word += strcspn(word, "|") + 1;
        if (end != opcode)
            *end++ = '.';
        while (*word && !strchr("|? ", *word))
            *end++ = *word++;
    }
    *end = '\0';
    return index == 0;
}
