/* Many verdicts in a few lines. */
#include "report/console.h"
#include "report/escape.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_GROUPS = 6, MAX_NAMES = 8 };

/* Results that an order holds equal. */
typedef struct {
    const ct_result **members;
    size_t count;
} group;

typedef int order(const void *left, const void *right);

static int by_test(const void *left, const void *right)
{
    const char *one = (*(const ct_result *const *)left)->name;
    const char *other = (*(const ct_result *const *)right)->name;
    size_t length = ct_test_name_length(one), other_length = ct_test_name_length(other);
    int sign = memcmp(one, other, length < other_length ? length : other_length);
    return sign ? sign : (length > other_length) - (length < other_length);
}

static int by_reason(const void *left, const void *right)
{
    const ct_result *one = *(const ct_result *const *)left;
    const ct_result *other = *(const ct_result *const *)right;
    if (one->verdict != other->verdict)
        return one->verdict < other->verdict ? -1 : 1;
    return strcmp(ct_text_string(&ct_result_details(one)->message),
                  ct_text_string(&ct_result_details(other)->message));
}

static int largest_first(const void *left, const void *right)
{
    const group *one = left, *other = right;
    if (one->count != other->count)
        return one->count > other->count ? -1 : 1;
    return (one->members > other->members) - (one->members < other->members);
}

static group gather(const ct_results *results, ct_verdict verdict, ct_verdict or_verdict)
{
    group all = {ct_reallocate(NULL, results->count * sizeof(const ct_result *)), 0};
    for (size_t i = 0; i < results->count; ++i)
        if (results->cases[i].verdict == verdict || results->cases[i].verdict == or_verdict)
            all.members[all.count++] = &results->cases[i];
    return all;
}

/* Writes a line for each of the largest groups, and one for the rest. */
static void write_groups(FILE *file, group all, order *compare, void (*write)(FILE *, group),
                         const char *rest)
{
    qsort(all.members, all.count, sizeof(const ct_result *), compare);
    group *groups = ct_reallocate(NULL, all.count * sizeof *groups);
    size_t count = 0, left = all.count;
    for (size_t i = 0; i < all.count; ++i) {
        if (!i || compare(&all.members[i - 1], &all.members[i]))
            groups[count++] = (group){&all.members[i], 0};
        ++groups[count - 1].count;
    }
    qsort(groups, count, sizeof *groups, largest_first);
    for (size_t i = 0; i < count && i < MAX_GROUPS; ++i) {
        write(file, groups[i]);
        left -= groups[i].count;
    }
    if (left)
        fprintf(file, rest, left);
    free(groups);
}

/* `axis` is ",name=value". */
static bool all_have(group cases, const char *axis, size_t length)
{
    for (size_t i = 0; i < cases.count; ++i) {
        const char *at = strchr(cases.members[i]->name, ',');
        while (at && (strncmp(at, axis, length) != 0 || (at[length] && at[length] != ',')))
            at = strchr(at + 1, ',');
        if (!at)
            return false;
    }
    return true;
}

static void end_with_shared_axes(FILE *file, group cases)
{
    bool is_first = true;
    for (const char *axis = strchr(cases.members[0]->name, ','); axis;
         axis = strchr(axis + 1, ',')) {
        size_t length = strcspn(axis + 1, ",");
        if (!all_have(cases, axis, length + 1))
            continue;
        if (is_first)
            fprintf(file, "; all %zu have", cases.count);
        fprintf(file, "%s%.*s", is_first ? " " : ", ", (int)length, axis + 1);
        is_first = false;
    }
    fputc('\n', file);
}

static void write_failed_test(FILE *file, group cases)
{
    const char *name = cases.members[0]->name;
    if (cases.count == 1) {
        fprintf(file, "  %s\n", name);
        return;
    }
    fprintf(file, "  %zu in %.*s", cases.count, (int)ct_test_name_length(name), name);
    end_with_shared_axes(file, cases);
}

static bool is_one_test(group cases)
{
    for (size_t i = 1; i < cases.count; ++i)
        if (by_test(&cases.members[0], &cases.members[i]))
            return false;
    return true;
}

void ct_summarise_failures(FILE *file, const ct_results *results)
{
    group failed = gather(results, CT_VERDICT_FAILED, CT_VERDICT_FAILED);
    if (failed.count) {
        const char *name = failed.members[0]->name;
        bool one_test = is_one_test(failed);
        fprintf(file, "%zu cases failed", failed.count);
        if (one_test)
            fprintf(file, " in %.*s", (int)ct_test_name_length(name), name);
        end_with_shared_axes(file, failed);
        if (failed.count <= MAX_NAMES)
            for (size_t i = 0; i < failed.count; ++i)
                write_failed_test(file, (group){&failed.members[i], 1});
        else if (!one_test)
            write_groups(file, failed, by_test, write_failed_test, "  %zu in other tests\n");
    }
    free(failed.members);
}

static void write_reason(FILE *file, group cases)
{
    const ct_text *reason = &ct_result_details(cases.members[0])->message;
    bool is_skip = cases.members[0]->verdict == CT_VERDICT_SKIPPED;
    fprintf(file, "%s %zu: ", is_skip ? "skipped" : "known to fail", cases.count);
    ct_write_escaped(file, CT_ESCAPE_LINE, ct_text_string(reason), reason->length);
    fputc('\n', file);
}

void ct_summarise_skips(FILE *file, const ct_results *results)
{
    group skipped = gather(results, CT_VERDICT_SKIPPED, CT_VERDICT_KNOWN_FAILURE);
    write_groups(file, skipped, by_reason, write_reason,
                 "skipped %zu for other reasons, which --verbose gives\n");
    free(skipped.members);
}
