#include "runner/criterion/hooks.h"

#include "runner/criterion/bridge.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Criterion's headers declare these two const, though it sets them for each test. */
extern const struct criterion_test *ct_criterion_test __asm__("criterion_current_test");
extern const struct criterion_suite *ct_criterion_suite __asm__("criterion_current_suite");

static struct {
    const ct_entry *entry;
    /* NULL outside a step. */
    ct_record *record;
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

static void fail(ct_site_ site, const char *message)
{
    if (!current.record) {
        fprintf(stderr, "%s:%d: an assertion failed outside any case: %s\n", site.file, site.line,
                message);
        abort();
    }
    pthread_mutex_lock(&record_lock);
    ct_record_fail(current.record, site, *message ? message : "an assertion failed");
    pthread_mutex_unlock(&record_lock);
}

void ct_hook_assert(const struct criterion_assert_stats *assertion)
{
    if (!assertion->passed)
        fail((ct_site_){assertion->file, (int)assertion->line}, assertion->message);
}

/* A node with parameters is a comparison; any other combines its children. */
static void describe_tree(ct_text *text, const struct cri_assert_node *node)
{
    const struct cri_assert_param *parameter = node->params;
    if (parameter->name || !node->nchild) {
        ct_text_printf(text, "%s%s", text->length ? "\n" : "", node->repr ? node->repr : "");
        for (; parameter < node->params + CRI_ASSERT_MAX_PARAMS && parameter->name; ++parameter)
            if (parameter->type == CRI_ASSERT_RT_STR && parameter->data)
                ct_text_printf(text, "\n  %s: %s", parameter->name, (const char *)parameter->data);
        return;
    }
    for (size_t i = 0; i < node->nchild; ++i)
        if (!node->children[i].pass)
            describe_tree(text, &node->children[i]);
}

void ct_hook_assert_tree(ct_site_ site, const struct cri_assert_node *tree)
{
    ct_text text = {0};
    ct_text_printf(&text, "%s", tree->message ? tree->message : "");
    describe_tree(&text, tree);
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
    if (current.record)
        ct_record_skip(current.record, reason);
}

void ct_hook_leave(void)
{
    if (!current.record)
        abort();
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
