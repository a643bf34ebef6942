#include "vocabulary.h"

#include "sim/decoder/vocabulary.h"

#include <stdio.h>

enum { MOST_PATTERNS = 128, LONGEST_PATTERN = 512 };

#define BETWEEN_WORDS " |?"

/* For each pattern, the places of the words that an opcode of its own has had. */
static bool is_tried[MOST_PATTERNS][LONGEST_PATTERN];

static const char *next_word(const char *word)
{
    word += strcspn(word, BETWEEN_WORDS);
    return word + strspn(word, BETWEEN_WORDS);
}

/* -1 if the pattern lacks the word. */
static int place_of(const char *pattern, const char *word, size_t length)
{
    for (const char *at = pattern; *at; at = next_word(at))
        if (strcspn(at, BETWEEN_WORDS) == length && memcmp(at, word, length) == 0)
            return (int)(at - pattern);
    return -1;
}

static void note_opcode(const char *opcode, size_t length)
{
    const char *pattern;
    for (size_t index = 0; (pattern = ct_sim_pattern_at(index)); index++) {
        int places[LONGEST_PATTERN], count = 0;
        bool fits = *pattern == *opcode;
        for (const char *word = opcode; fits && word < opcode + length; count++) {
            const size_t size = strcspn(word, ". ;\n");
            places[count] = place_of(pattern, word, size);
            fits = count ? places[count] > 0 : places[count] == 0;
            word += size + 1;
        }
        while (fits && count)
            is_tried[index][places[--count]] = true;
    }
}

void note_opcodes(const char *ptx)
{
    while (*ptx) {
        const size_t length = strcspn(ptx, " ;\n");
        note_opcode(ptx, length);
        ptx += length + (ptx[length] != 0);
    }
}

size_t show_untried_words(void)
{
    size_t count = 0;
    const char *pattern;
    for (size_t index = 0; (pattern = ct_sim_pattern_at(index)); index++) {
        for (const char *word = pattern; *word; word = next_word(word)) {
            const size_t length = strcspn(word, BETWEEN_WORDS);
            if (!is_tried[index][place_of(pattern, word, length)]) {
                printf("# no trial has `%.*s` in %.40s\n", (int)length, word, pattern);
                count++;
            }
        }
    }
    return count;
}
