/* The functions that the linker puts in place of Criterion's; probe/meson.build lists them. */
#include "runner/criterion/hooks.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */

void __wrap_criterion_send_assert(struct criterion_assert_stats *assertion)
{
    ct_hook_assert(assertion);
}

void __wrap_cri_asserts_passed_incr(void)
{
    ct_hook_check();
}

/* A new-style assertion that holds calls nothing else. */
void __wrap_cri_assert_node_init(struct cri_assert_node *node)
{
    ct_hook_check();
    ct_real_node_init(node);
}

void __wrap_cri_assert_node_send(const char *file, size_t line, struct cri_assert_node *tree)
{
    ct_hook_assert_tree((ct_site_){file, (int)line}, tree);
}

void __wrap_criterion_abort_test(void)
{
    ct_hook_abort();
}

CT_PRINTF_(1) void __wrap_criterion_skip_test(const char *format, ...)
{
    va_list list;
    va_start(list, format);
    ct_hook_skip(format, list);
    va_end(list);
    ct_hook_leave();
}

CT_PRINTF_(1) void __wrap_criterion_test_die(const char *format, ...)
{
    va_list list;
    va_start(list, format);
    ct_hook_log(CR_LOG_ERROR, format, list);
    va_end(list);
    ct_hook_leave();
}

CT_PRINTF_(2) void __wrap_cr_log(enum criterion_severity severity, const char *format, ...)
{
    va_list list;
    va_start(list, format);
    ct_hook_log(severity, format, list);
    va_end(list);
}

void __wrap_cr_theory_main(struct criterion_datapoints *points, size_t count, void (*body)(void))
{
    ct_hook_theory(points, count, body);
}

/* A plain test is a function that calls these three in turn. The runner has its own set-up and
 * tear-down, and wants only the body. */
void __wrap_criterion_internal_test_setup(void)
{
}

void __wrap_criterion_internal_test_main(void (*body)(void))
{
    ct_hook_body(body);
}

void __wrap_criterion_internal_test_teardown(void)
{
}

/* NOLINTEND(bugprone-reserved-identifier) */
