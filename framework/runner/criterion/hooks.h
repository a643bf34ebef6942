/* What stands in for Criterion's own functions while a case runs. */
#ifndef CT_RUNNER_CRITERION_HOOKS_H
#define CT_RUNNER_CRITERION_HOOKS_H

#include "runner/records/catalog.h"

#include <criterion/criterion.h>
#include <criterion/internal/assert/types.h>
#include <criterion/theories.h>

#include <stdarg.h>

#define CT_VPRINTF_(format_index) __attribute__((format(printf, format_index, 0)))

void ct_hook_check(void);
void ct_hook_assert(const struct criterion_assert_stats *assertion);
void ct_hook_assert_tree(ct_site_ site, const struct cri_assert_node *tree);
CT_VPRINTF_(2) void ct_hook_log(enum criterion_severity severity, const char *format, va_list list);
CT_VPRINTF_(1) void ct_hook_skip(const char *format, va_list list);
void ct_hook_body(void (*body)(void));
void ct_hook_theory(struct criterion_datapoints *points, size_t count, void (*body)(void));

/* Leaves the current step, or only the current round of a theory. */
CT_NORETURN_ void ct_hook_abort(void);
CT_NORETURN_ void ct_hook_leave(void);

/* Tells the hooks that this process is a sandbox, and a parameterized test's parameter. */
void ct_hooks_enter_sandbox(void *parameter);

/* A case as a Criterion test, with no function and no fixtures. It points at `settings`. */
struct criterion_test ct_criterion_test_for(const ct_entry *entry,
                                            struct criterion_test_extra_data *settings);

/* The functions themselves, under the names that `--wrap` gives them. */
#define CT_REAL_(name) __asm__("__real_" #name)
CT_NORETURN_ void ct_real_abort_test(void) CT_REAL_(criterion_abort_test);
void ct_real_node_init(struct cri_assert_node *node) CT_REAL_(cri_assert_node_init);
void ct_real_test_setup(void) CT_REAL_(criterion_internal_test_setup);
void ct_real_test_main(void (*body)(void)) CT_REAL_(criterion_internal_test_main);
void ct_real_test_teardown(void) CT_REAL_(criterion_internal_test_teardown);
void ct_real_theory_main(struct criterion_datapoints *points, size_t count, void (*body)(void))
    CT_REAL_(cr_theory_main);

#endif
