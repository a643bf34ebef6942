/* Finding Criterion's own tests. criterion_initialize would do it, but it also starts libgit2 and
 * takes over the process group and SIGTERM. */
#include "runner/criterion/bridge.h"

#include <criterion/types.h>

#include <stdlib.h>
#include <string.h>

/* The linker marks the ends of the sections that Test() and TestSuite() fill. */
#define SECTION_END(name) __asm__(name) __attribute__((weak))
extern struct criterion_test *const ct_tests_begin[] SECTION_END("__start_cr_tst");
extern struct criterion_test *const ct_tests_end[] SECTION_END("__stop_cr_tst");
extern struct criterion_suite *const ct_suites_begin[] SECTION_END("__start_cr_sts");
extern struct criterion_suite *const ct_suites_end[] SECTION_END("__stop_cr_sts");

const char *ct_criterion_version(void)
{
    return CT_CRITERION_VERSION;
}

static const struct criterion_suite *find_suite(const char *name)
{
    for (struct criterion_suite *const *suite = ct_suites_begin; suite < ct_suites_end; ++suite)
        if (*suite && !strcmp((*suite)->name, name))
            return *suite;
    return NULL;
}

static void add_test(ct_catalog *catalog, const struct criterion_test *test)
{
    static const struct criterion_test_extra_data no_settings;
    const struct criterion_suite *suite = find_suite(test->category);
    const struct criterion_test_extra_data *own = test->data;
    const struct criterion_test_extra_data *shared = suite ? suite->data : &no_settings;
    ct_entry entry = {.tags = "",
                      .site = {own->file_, (int)own->line_},
                      .skip = own->disabled || shared->disabled ? "disabled" : NULL,
                      .timeout = own->timeout > 0 ? own->timeout : shared->timeout,
                      .plain = test,
                      .suite = suite,
                      .expected_signal = own->signal,
                      .expected_exit = own->exit_code,
                      .is_parameterized = own->kind_ == CR_TEST_PARAMETERIZED};
    ct_catalog_add(catalog, entry, test->category, test->name, "");
}

static int by_site(const void *left, const void *right)
{
    const ct_entry *one = left, *other = right;
    int sign = strcmp(one->site.file, other->site.file);
    sign = sign ? sign : one->site.line - other->site.line;
    return sign ? sign : strcmp(one->name, other->name);
}

void ct_criterion_add_tests(ct_catalog *catalog)
{
    size_t first = catalog->count;
    for (struct criterion_test *const *test = ct_tests_begin; test < ct_tests_end; ++test)
        if (*test && *(*test)->category && *(*test)->name)
            add_test(catalog, *test);
    /* The order in a section is the compiler's choice. */
    if (catalog->count > first)
        qsort(catalog->entries + first, catalog->count - first, sizeof(ct_entry), by_site);
}
