/* Criterion's sandbox. An executor acts as Criterion's runner, for one test. */
#include "runner/criterion/bridge.h"
#include "runner/criterion/hooks.h"

#include <criterion/options.h>

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

static void (*sandboxed_body)(void);

static void run_with_parameter(void *parameter)
{
    ct_hooks_enter_sandbox(parameter);
    sandboxed_body();
}

static void run_without_parameter(void)
{
    run_with_parameter(NULL);
}

/* To Criterion, the whole case is the test's body, fixtures included. */
void ct_criterion_serve_sandbox(void (*body)(void), bool is_parameterized)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sandboxed_body = body;
    ct_real_test_setup();
    ct_real_test_main(is_parameterized ? (void (*)(void))run_with_parameter
                                       : run_without_parameter);
    ct_real_test_teardown();
}

/* The rest runs in the executor. Criterion's logger passes no context. */
static const ct_entry *logged_entry;
static ct_record *logged_record;
static int runs_logged;

/* A sandbox that ends while its case runs has died in it. */
static void log_end(struct criterion_test_stats *stats)
{
    if (logged_record->running_since > 0)
        ct_record_exit(logged_record, logged_entry, stats->signal, stats->exit_code);
    else if (logged_record->runs == runs_logged || stats->signal)
        ct_record_death(logged_record, logged_entry, "the sandbox died before or after the case");
    runs_logged = logged_record->runs;
}

static void log_theory_failure(struct criterion_theory_stats *stats)
{
    ct_text message = {0};
    ct_text_printf(&message, "the theory failed for (%s)", stats->formatted_args);
    ct_record_fail(logged_record, logged_entry->site, message.data);
    ct_text_free(&message);
}

/* An assertion that the hooks missed, such as one in a shared library. */
static void log_assertion(struct criterion_assert_stats *stats)
{
    logged_record->has_checked = true;
    if (!stats->passed)
        ct_record_fail(logged_record, (ct_site_){stats->file, (int)stats->line},
                       stats->message ? stats->message : "an assertion failed");
}

/* Criterion logs nothing when a theory exits. */
static void log_totals(struct criterion_global_stats *stats)
{
    if (logged_record->running_since > 0 && stats->suites && stats->suites->tests)
        log_end(stats->suites->tests);
}

static int compare_suites(void *left, void *right)
{
    return strcmp(((struct criterion_suite *)left)->name, ((struct criterion_suite *)right)->name);
}

void ct_criterion_run_in_sandbox(const ct_entry *entry, ct_record *record, void (*enter)(void))
{
    static struct criterion_logger logger = {.log_assert = log_assertion,
                                             .log_theory_fail = log_theory_failure,
                                             .log_test_crash = log_end,
                                             .log_other_crash = log_end,
                                             .log_post_test = log_end,
                                             .log_post_all = log_totals};
    logged_entry = entry;
    logged_record = record;

    struct criterion_test_extra_data settings;
    struct criterion_test test = ct_criterion_test_for(entry, &settings);
    test.test = enter;
    if (entry->is_parameterized) {
        settings.kind_ = CR_TEST_PARAMETERIZED;
        settings.param_ = entry->plain->data->param_;
    }
    criterion_initialize();
    criterion_options.logger = &logger;
    criterion_options.jobs = 1;
    struct criterion_test_set set = {new_ordered_set(compare_suites, NULL), 0};
    criterion_register_test(&set, &test);
    bool criterion_agrees = criterion_run_all_tests(&set);

    bool expects_death = entry->expected_signal || entry->expected_exit;
    if (record->failure_count)
        return;
    if (!criterion_agrees && !expects_death)
        ct_record_fail(record, entry->site, "Criterion's sandbox failed the case");
    else if (!record->runs && entry->is_parameterized)
        ct_record_skip(record, "it has no parameters");
    else if (!record->runs)
        ct_record_fail(record, entry->site, "Criterion's sandbox did not start the case");
}

void ct_criterion_clean_up_after(pid_t process)
{
    char path[64];
    snprintf(path, sizeof path, "/tmp/criterion_%d.sock", (int)process);
    unlink(path);
}
