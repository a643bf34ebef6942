/* Criterion's own ways to write a test. Each name says what verdict it must get. */
#include <criterion/criterion.h>
#include <criterion/parameterized.h>
#include <criterion/redirect.h>
#include <criterion/theories.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

Test(passed, assertion)
{
    cr_assert_eq(1 + 1, 2);
}

Test(passed, knows_its_name)
{
    cr_assert_str_eq(criterion_current_test->name, "knows_its_name");
    cr_assert_str_eq(criterion_current_suite->name, "passed");
}

Test(passed, with_notes)
{
    cr_log_info("%d steps down", 350);
    cr_log_warn("close to the bound");
    cr_assert(true);
}

Test(passed, expected_signal, .signal = SIGSEGV)
{
    raise(SIGSEGV);
}

Test(passed, expected_exit, .exit_code = 3)
{
    exit(3);
}

Test(passed, redirect, .init = cr_redirect_stdout)
{
    printf("one");
    fflush(stdout);
    cr_assert_stdout_eq_str("one");
}

Test(passed, redirect_again, .init = cr_redirect_stdout)
{
    printf("two");
    fflush(stdout);
    cr_assert_stdout_eq_str("two");
}

Test(passed, child_that_returns)
{
    pid_t child = fork();
    if (child)
        cr_assert_eq(waitpid(child, NULL, 0), child);
}

Test(failed, assertion)
{
    puts("printed before the failure");
    cr_assert_eq(1 + 1, 3, "sums are hard");
    puts("printed after the failure");
}

Test(failed, two_expectations)
{
    cr_expect(false, "the first");
    cr_expect(false, "the second");
}

Test(failed, logged_error)
{
    cr_log_error("something broke");
}

Test(failed, exit_zero)
{
    exit(0);
}

Test(failed, other_signal, .signal = SIGSEGV)
{
    abort();
}

Test(failed, missing_signal, .signal = SIGSEGV)
{
}

Test(failed, other_exit, .exit_code = 3)
{
    exit(4);
}

Test(failed, timeout, .timeout = 0.1)
{
    pause();
}

static void fail_fixture(void)
{
    cr_assert_fail("the fixture failed");
}

static void crash_fixture(void)
{
    raise(SIGSEGV);
}

Test(failed, in_init, .init = fail_fixture)
{
    puts("the body ran");
}

Test(failed, in_fini, .fini = fail_fixture)
{
}

Test(failed, signal_too_early, .init = crash_fixture, .signal = SIGSEGV)
{
}

Test(skipped, disabled, .disabled = true)
{
    abort();
}

Test(skipped, on_request)
{
    cr_skip_test("needs %d GPUs", 2);
}

TestSuite(skipped_suite, .disabled = true);

Test(skipped_suite, member)
{
    abort();
}

static void suite_init(void)
{
    cr_log_info("suite init");
}

static void suite_fini(void)
{
    cr_log_info("suite fini");
}

static void test_init(void)
{
    cr_log_info("test init");
}

static void test_fini(void)
{
    cr_log_info("test fini");
}

TestSuite(failed_suite, .init = suite_init, .fini = suite_fini, .timeout = 0.3);

Test(failed_suite, fixtures, .init = test_init, .fini = test_fini)
{
    cr_assert_fail("fatal");
}

Test(failed_suite, timeout)
{
    pause();
}

/* Criterion does not align a parameter. */
static unsigned char numbers[] = {2, 4, 7};

ParameterizedTestParameters(passed, parameters)
{
    return cr_make_param_array(unsigned char, numbers, 2);
}

ParameterizedTest(const unsigned char *number, passed, parameters)
{
    cr_log_info("got %d", *number);
    cr_assert_eq(*number % 2, 0);
}

ParameterizedTestParameters(failed, parameters)
{
    return cr_make_param_array(unsigned char, numbers, 3);
}

ParameterizedTest(const unsigned char *number, failed, parameters)
{
    if (*number == 4)
        abort();
    cr_assert_eq(*number % 2, 0, "%d is odd", *number);
}

TheoryDataPoints(passed, theory) = {DataPoints(int, 0, 2, 4)};

Theory((int number), passed, theory)
{
    cr_assume(number != 0);
    cr_assert_eq(8 % number, 0);
}

TheoryDataPoints(failed, theory) = {DataPoints(int, 2, 7, 4)};

Theory((int number), failed, theory)
{
    cr_assert_eq(number % 2, 0);
}

TheoryDataPoints(failed, theory_exit) = {DataPoints(int, 5)};

Theory((int status), failed, theory_exit)
{
    exit(status);
}

/* The newer assertions replace the older from here on. */
#include <criterion/new/assert.h>

Test(passed, new_style)
{
    cr_assert(eq(int, 1 + 1, 2));
    cr_assert(ne(str, "a", "b"));
}

Test(failed, new_style)
{
    cr_expect(eq(int, 20 + 21, 42), "off by %d", 1);
    cr_assert(all(lt(int, 1, 2), eq(str, "left", "right")));
    cr_fail("after the fatal one");
}
