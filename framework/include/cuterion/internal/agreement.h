/* Holds what `cuterion stamp` read in a source to what the compiler reads there. The two differ
 * when a macro, such as NDEBUG or _OPENMP, reaches only one of them. */
#ifndef CUTERION_INTERNAL_AGREEMENT_H
#define CUTERION_INTERNAL_AGREEMENT_H

#include <cuterion/internal/common.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The declaration has completed the array's type, unless the compiler has skipped it. */
#define CT_REQUIRE_DECLARED_(title, words)                                                 \
    extern const char words[];                                                             \
    CT_STATIC_ASSERT_(!__builtin_types_compatible_p(__typeof__(words), char[1]) &&         \
                          !__builtin_types_compatible_p(__typeof__(words), const char[1]), \
                      "`cuterion stamp` saw " title ", and the compiler does not" CT_SAME_FLAGS_)

#define CT_REQUIRE_MEANING_(text, ...) \
    CT_STATIC_ASSERT_(__VA_ARGS__,     \
                      "`cuterion stamp` took " text " for something else" CT_SAME_FLAGS_)

/* Sets every bit of a bit-field, and looks where they are. */
#define CT_REQUIRE_BIT_FIELD_(T, member, Scalar, first, width)                           \
    do {                                                                                 \
        T probe;                                                                         \
        memset(&probe, 0, sizeof probe);                                                 \
        probe.member = CT_LOWEST_BITS_(Scalar, width) | CT_HIGHEST_BITS_(Scalar, width); \
        ct_require_bits_(#T "." #member, &probe, first, width);                          \
    } while (0)

static inline void ct_require_bits_(const char *name, const void *probe, int first, int width)
{
    for (int bit = first; bit < first + width; ++bit) {
        if (((const unsigned char *)probe)[bit / 8] >> bit % 8 & 1)
            continue;
        (void)fprintf(stderr, "error: the bit-field %s is not laid out as declared\n", name);
        _Exit(2);
    }
}

/* The arguments of one declaration, with their macros expanded. */
typedef struct ct_reading_ {
    ct_site_ site;
    const char *stamped, *compiled;
} ct_reading_;

/* How the standard headers spell these depends on the compiler and on the version of C. */
static inline bool ct_skip_synonyms_(const char **one, const char **other)
{
    static const char *const synonyms[][2] = {
        {"bool", "_Bool"}, {"alignas", "_Alignas"}, {"alignof", "_Alignof"}, {"true", "1"},
        {"false", "0"},    {"((_Bool)+1u)", "1"},   {"((_Bool)+0u)", "0"}};
    for (size_t i = 0; i < sizeof synonyms / sizeof *synonyms; ++i) {
        const size_t first = strlen(synonyms[i][0]), second = strlen(synonyms[i][1]);
        if (!strncmp(*one, synonyms[i][0], first) && !strncmp(*other, synonyms[i][1], second)) {
            *one += first;
            *other += second;
            return true;
        }
    }
    return false;
}

/* INT_MAX is in hexadecimal for gcc, and in decimal for clang. */
static inline bool ct_skip_equal_numbers_(const char **one, const char **other)
{
    char *one_end, *other_end;
    if (strtoull(*one, &one_end, 0) != strtoull(*other, &other_end, 0) || one_end == *one ||
        other_end == *other || **one == '-' || **other == '-')
        return false;
    *one = one_end;
    *other = other_end;
    return true;
}

static inline bool ct_same_words_(const char *one, const char *other)
{
    for (;;) {
        one += strspn(one, " ");
        other += strspn(other, " ");
        if (ct_skip_equal_numbers_(&one, &other))
            continue;
        if (*one == *other) {
            if (!*one)
                return true;
            ++one;
            ++other;
        } else if (!ct_skip_synonyms_(&one, &other) && !ct_skip_synonyms_(&other, &one)) {
            return false;
        }
    }
}

/* Prints without the calls that CT_AXIS adds to its arguments. */
static inline void ct_print_words_(const char *reader, const char *words)
{
    (void)fprintf(stderr, "  %s reads: ", reader);
    while (*words) {
        if (!strncmp(words, ", (CT_ITEM_)", strlen(", (CT_ITEM_)")))
            words += strlen(", (CT_ITEM_)");
        else if (!strncmp(words, "(CT_ITEM_)", strlen("(CT_ITEM_)")))
            words += strlen("(CT_ITEM_)");
        else
            (void)fputc(*words++, stderr);
    }
    (void)fputc('\n', stderr);
}

/* C cannot compare strings while it compiles, so this runs before main. */
static inline void ct_require_agreement_(const ct_reading_ *reading)
{
    for (; reading->stamped; ++reading) {
        if (!strcmp(reading->stamped, reading->compiled) ||
            ct_same_words_(reading->stamped, reading->compiled))
            continue;
        (void)fprintf(stderr, "%s:%d: error: this declaration has two readings%s\n",
                      reading->site.file, reading->site.line, CT_SAME_FLAGS_);
        ct_print_words_("`cuterion stamp`", reading->stamped);
        ct_print_words_("the compiler", reading->compiled);
        _Exit(2);
    }
}

#endif
