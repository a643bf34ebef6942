/* Uses each of Criterion's public calls, and prints those that do not reach the functions which the
 * runner replaces. It is linked with the runner's --wrap flags. */
#include <stdint.h>

#include <criterion/criterion.h>
#include <criterion/internal/assert/types.h>
#include <criterion/logging.h>
#include <criterion/theories.h>

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

enum { FAILED = 1, CHECKED = 2, ABORTED = 4, SKIPPED = 8, LOGGED = 16, BODY = 32, THEORY = 64 };

static unsigned seen;
static jmp_buf way_out;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
extern struct criterion_test *const __start_cr_tst[] __attribute__((weak));
extern struct criterion_test *const __stop_cr_tst[] __attribute__((weak));
extern struct criterion_suite *const __start_cr_sts[] __attribute__((weak));
void __real_cri_assert_node_init(struct cri_assert_node *node);

void __wrap_criterion_send_assert(struct criterion_assert_stats *assertion)
{
    seen |= !assertion->passed && !strcmp(assertion->message, "text") ? FAILED : 0;
}

void __wrap_cri_assert_node_send(const char *file, size_t line, struct cri_assert_node *tree)
{
    seen |= file && line && tree->nchild == 1 ? FAILED : 0;
}

void __wrap_cri_asserts_passed_incr(void)
{
    seen |= CHECKED;
}

void __wrap_cri_assert_node_init(struct cri_assert_node *node)
{
    seen |= CHECKED;
    __real_cri_assert_node_init(node);
}

void __wrap_criterion_abort_test(void)
{
    seen |= ABORTED;
    longjmp(way_out, 1);
}

void __wrap_criterion_skip_test(const char *format, ...)
{
    seen |= format ? SKIPPED : 0;
    longjmp(way_out, 1);
}

void __wrap_cr_log(enum criterion_severity severity, const char *format, ...)
{
    seen |= severity == CR_LOG_ERROR && format ? LOGGED : 0;
}

void __wrap_cr_theory_main(struct criterion_datapoints *points, size_t count, void (*body)(void))
{
    seen |= points && count && body ? THEORY : 0;
}

void __wrap_criterion_internal_test_setup(void)
{
}

void __wrap_criterion_internal_test_main(void (*body)(void))
{
    seen |= BODY;
    body();
}

void __wrap_criterion_internal_test_teardown(void)
{
}
/* NOLINTEND(bugprone-reserved-identifier) */

TestSuite(probe);

Test(probe, passing)
{
    cr_assert(true);
}

Test(probe, fatal)
{
    cr_assert(false, "text");
}

Test(probe, skipping)
{
    cr_skip_test("text");
}

Test(probe, logging)
{
    cr_log_error("text");
}

TheoryDataPoints(probe, theory) = {DataPoints(int, 1)};

Theory((int value), probe, theory)
{
    (void)value;
}

/* This header redefines cr_assert, so it comes after the uses of the old one. */
#include <criterion/new/assert.h>

Test(probe, new_fatal)
{
    cr_assert(eq(int, 1, 2));
}

Test(probe, greater)
{
    cr_assert(any(gt(int, 1, 1), not(all(true, true))));
}

static unsigned run(const char *name)
{
    static struct criterion_test *const *test;
    seen = 0;
    for (test = __start_cr_tst; test < __stop_cr_tst; ++test) {
        if (!*test || strcmp((*test)->name, name) != 0)
            continue;
        if (!setjmp(way_out))
            (*test)->test();
    }
    return seen;
}

int main(void)
{
    static const struct {
        const char *test, *call;
        unsigned expected;
    } probes[] = {{"passing", "a cr_assert that holds", CHECKED},
                  {"fatal", "a failed cr_assert", FAILED | ABORTED},
                  {"skipping", "cr_skip_test", SKIPPED},
                  {"logging", "cr_log_error", LOGGED},
                  {"theory", "Theory()", THEORY},
                  {"new_fatal", "a failed cr_assert(eq(...))", CHECKED | FAILED | ABORTED},
                  {"greater", "the failure of gt(int, 1, 1) or not(all(true, true))",
                   CHECKED | FAILED | ABORTED}};
    setvbuf(stdout, NULL, _IONBF, 0);
    if (!__start_cr_tst || !__start_cr_sts) {
        puts("Test() and TestSuite() do not fill the sections cr_tst and cr_sts");
        return 1;
    }
    int status = 0;
    for (size_t i = 0; i < sizeof probes / sizeof probes[0]; ++i) {
        if (run(probes[i].test) == (probes[i].expected | BODY))
            continue;
        printf("%s does not reach the runner\n", probes[i].call);
        status = 1;
    }
    return status;
}
