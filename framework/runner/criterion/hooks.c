#include "runner/criterion/hooks.h"

#include "cases/sections.h"
#include "runner/criterion/bridge.h"
#include "runner/criterion/messages.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Criterion's headers declare these two const, though it sets them for each test. */
extern const struct criterion_test *ct_criterion_test __asm__("criterion_current_test");
extern const struct criterion_suite *ct_criterion_suite __asm__("criterion_current_suite");

static struct {
    const ct_entry *entry;
    /* NULL outside a step. */
    ct_record *record;
    pthread_t thread;
    jmp_buf way_out;
    bool body_began, in_theory, in_sandbox;
    void *parameter;
} current;

/* A case's own threads may use cr_expect. */
static pthread_mutex_t record_lock = PTHREAD_MUTEX_INITIALIZER;

void ct_hooks_enter_sandbox(void *parameter)
{
    current.in_sandbox = true;
    current.parameter = parameter;
}

static void report_failure(ct_site_ site, const char *message, ct_failure_kind kind)
{
    if (!current.record) {
        fprintf(stderr, "%s:%d: an assertion failed outside any case: %s\n", site.file, site.line,
                message);
        abort();
    }
    if (ct_sections_are_sought())
        return;
    pthread_mutex_lock(&record_lock);
    current.record->was_misused |= kind == CT_FAILURE_MISUSE;
    current.record->wrong_results += kind == CT_FAILURE_RESULT;
    current.record->expected_faults +=
        kind == CT_FAILURE_FAULT && ct_entry_expects_fault(current.entry, message);
    ct_record_fail(current.record, site, *message ? message : "an assertion failed");
    pthread_mutex_unlock(&record_lock);
}

static void fail(ct_site_ site, const char *message)
{
    report_failure(site, message, CT_FAILURE_RESULT);
}

static void report_skip(const char *reason, bool is_unsupported)
{
    if (!current.record || ct_sections_are_sought())
        return;
    pthread_mutex_lock(&record_lock);
    if (is_unsupported)
        ct_record_unsupported(current.record, reason);
    else
        ct_record_skip(current.record, reason);
    pthread_mutex_unlock(&record_lock);
}

void ct_hook_check(void)
{
    if (current.record && !current.record->has_checked)
        current.record->has_checked = true;
}

static void report_bound(ct_site_ site, const char *subject, double share)
{
    pthread_mutex_lock(&record_lock);
    if (current.record && !ct_sections_are_sought())
        ct_record_bound(current.record, site, subject, share);
    pthread_mutex_unlock(&record_lock);
}

static void report_excused_races(size_t count)
{
    pthread_mutex_lock(&record_lock);
    if (current.record && !current.record->is_running_again)
        current.record->excused_races += count;
    pthread_mutex_unlock(&record_lock);
}

static void report_unchecked_traffic(void)
{
    pthread_mutex_lock(&record_lock);
    if (current.record && !current.record->has_unchecked_traffic) {
        current.record->has_unchecked_traffic = true;
        ct_record_note(current.record, "traffic was not checked: that needs the sim backend");
    }
    pthread_mutex_unlock(&record_lock);
}

static void report_timing(const ct_timing *timing)
{
    pthread_mutex_lock(&record_lock);
    if (current.record)
        ct_record_timing(current.record, timing);
    pthread_mutex_unlock(&record_lock);
}

/* A failure ends only the current round of a theory, and a skip ends it all. */
static void leave_step(void)
{
    if (current.record && current.record->failure_count)
        ct_hook_abort();
    ct_hook_leave();
}

const ct_sink ct_step_sink = {.fail = report_failure,
                              .skip = report_skip,
                              .check = ct_hook_check,
                              .use_bound = report_bound,
                              .excuse_races = report_excused_races,
                              .leave_traffic_unchecked = report_unchecked_traffic,
                              .time = report_timing,
                              .leave = leave_step};

void ct_hook_assert(const struct criterion_assert_stats *assertion)
{
    if (assertion->passed)
        return;
    ct_text text = {0};
    ct_text_printf(&text, "%s", assertion->message);
    ct_hide_call_sites(&text);
    fail((ct_site_){assertion->file, (int)assertion->line}, text.data);
    ct_text_free(&text);
}

void ct_hook_assert_tree(ct_site_ site, const struct cri_assert_node *tree)
{
    ct_text text = {0};
    ct_text_printf(&text, "%s", tree->message ? tree->message : "");
    ct_describe_assertion_tree(&text, tree);
    ct_hide_call_sites(&text);
    fail(site, text.data);
    ct_text_free(&text);
}

void ct_hook_log(enum criterion_severity severity, const char *format, va_list list)
{
    ct_text text = {0};
    ct_text_printf(&text, "%s", severity == CR_LOG_WARNING ? "warning: " : "");
    ct_text_vprintf(&text, format, list);
    if (!current.record) {
        fprintf(stderr, "%s\n", text.data);
    } else if (severity == CR_LOG_ERROR) {
        fail(current.entry->site, text.data);
    } else {
        pthread_mutex_lock(&record_lock);
        ct_record_note(current.record, text.data);
        pthread_mutex_unlock(&record_lock);
    }
    ct_text_free(&text);
}

void ct_hook_skip(const char *format, va_list list)
{
    char reason[sizeof current.record->reason];
    vsnprintf(reason, sizeof reason, format, list);
    report_skip(reason, false);
}

/* No thread can jump to another's stack. The lock stays held, so that no other thread is cut off
 * while it writes the record. */
CT_NORETURN_ static void leave_from_thread(void)
{
    pthread_mutex_lock(&record_lock);
    current.record->left_from_thread = true;
    fflush(NULL);
    if (ct_run_settings.no_fork)
        fprintf(stderr, "cuterion: a thread ended %s, which under --no-fork ends the run\n%s\n",
                current.entry->name, current.record->failures);
    _exit(EXIT_FAILURE);
}

void ct_hook_leave(void)
{
    if (!current.record)
        abort();
    if (!pthread_equal(pthread_self(), current.thread))
        leave_from_thread();
    longjmp(current.way_out, 1);
}

void ct_hook_abort(void)
{
    if (current.record && !current.record->failure_count)
        fail(current.entry->site, "the case was aborted");
    if (current.in_theory)
        ct_real_abort_test();
    ct_hook_leave();
}

void ct_hook_theory(struct criterion_datapoints *points, size_t count, void (*body)(void))
{
    if (!current.in_sandbox) {
        current.record->needs_sandbox = true;
        ct_hook_leave();
    }
    current.in_theory = true;
    ct_real_theory_main(points, count, body);
    current.in_theory = false;
}

static void call(void (*fixture)(void))
{
    if (fixture)
        fixture();
}

void ct_hook_body(void (*body)(void))
{
    const ct_entry *entry = current.entry;
    call(entry->suite ? entry->suite->data->init : NULL);
    call(entry->plain->data->init);
    current.body_began = current.record->in_plain_body = true;
    if (entry->is_parameterized)
        ((void (*)(void *))body)(current.parameter);
    else
        body();

    char message[128];
    snprintf(message, sizeof message, "the test returned, but it expects %s %d",
             entry->expected_signal ? "signal" : "to exit with status",
             entry->expected_signal ? entry->expected_signal : entry->expected_exit);
    if (entry->expected_signal || entry->expected_exit)
        fail(entry->site, message);
}

void ct_criterion_run_plain(const ct_entry *entry)
{
    current.body_began = false;
    entry->plain->test();
}

void ct_criterion_finish_plain(const ct_entry *entry)
{
    if (!current.body_began)
        return;
    call(entry->plain->data->fini);
    call(entry->suite ? entry->suite->data->fini : NULL);
}

static void run_until_left(ct_step *step)
{
    if (!setjmp(current.way_out))
        step(current.entry);
}

void ct_criterion_run(const ct_entry *entry, ct_record *record, ct_step *step)
{
    const struct criterion_test *outer_test = ct_criterion_test;
    const struct criterion_suite *outer_suite = ct_criterion_suite;
    struct criterion_test_extra_data settings = {0};
    struct criterion_test test =
        entry->plain ? *entry->plain : ct_criterion_test_for(entry, &settings);
    struct criterion_suite suite = {test.category, entry->suite ? entry->suite->data : NULL};
    ct_criterion_test = &test;
    ct_criterion_suite = &suite;
    current.entry = entry;
    current.record = record;
    current.thread = pthread_self();
    run_until_left(step);
    current.record = NULL;
    current.in_theory = record->in_plain_body = false;
    ct_criterion_test = outer_test;
    ct_criterion_suite = outer_suite;
}

struct criterion_test ct_criterion_test_for(const ct_entry *entry,
                                            struct criterion_test_extra_data *settings)
{
    *settings = (struct criterion_test_extra_data){
        .identifier_ = entry->name, .file_ = entry->site.file, .line_ = (unsigned)entry->site.line};
    const char *suite = entry->plain ? entry->plain->category : entry->test->suite;
    return (struct criterion_test){entry->name + strlen(suite) + 1, suite, NULL, settings};
}
