#include "cases/verdict.h"

#include "cases/current.h"
#include "support/host_memory.h"

#include <cuterion/internal/call_site.h>

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

__thread ct_site_ ct_call_site_;

/* Where this thread goes after a failure, while it is in ct_attempt. */
static __thread jmp_buf *after_attempt;

CT_NORETURN_ static void leave(ct_text *message)
{
    after_attempt = NULL;
    ct_text_free(message);
    ct_call_site_ = (ct_site_){0};
    if (ct_current.sink)
        ct_current.sink->leave();
    abort();
}

CT_NORETURN_ static void fail(ct_site_ site, ct_text *message, ct_failure_kind kind)
{
    if (ct_current.sink)
        ct_current.sink->fail(site, ct_text_string(message), kind);
    else
        fprintf(stderr, "cuterion: outside any case: %s\n", ct_text_string(message));
    if (after_attempt && ct_current.sink && kind != CT_FAILURE_MISUSE) {
        ct_text_free(message);
        longjmp(*after_attempt, 1);
    }
    leave(message);
}

CT_NORETURN_ static void skip(ct_text *reason, bool is_unsupported)
{
    if (!ct_current.sink)
        fail(ct_call_site_, reason, CT_FAILURE_MISUSE);
    ct_current.sink->skip(ct_text_string(reason), is_unsupported);
    leave(reason);
}

void ct_fail_with(ct_site_ site, ct_text *message)
{
    fail(site, message, CT_FAILURE_RESULT);
}

void ct_fail_with_fault(ct_site_ site, ct_text *message)
{
    fail(site, message, CT_FAILURE_FAULT);
}

void ct_fail(ct_site_ site, const char *format, ...)
{
    ct_text message = {0};
    va_list arguments;
    va_start(arguments, format);
    ct_text_vprintf(&message, format, arguments);
    va_end(arguments);
    fail(site, &message, CT_FAILURE_RESULT);
}

void ct_misuse_at(ct_site_ site, const char *format, ...)
{
    ct_text message = {0};
    va_list arguments;
    va_start(arguments, format);
    ct_text_vprintf(&message, format, arguments);
    va_end(arguments);
    fail(site, &message, CT_FAILURE_MISUSE);
}

void ct_misuse(const char *format, ...)
{
    ct_text message = {0};
    va_list arguments;
    va_start(arguments, format);
    ct_text_vprintf(&message, format, arguments);
    va_end(arguments);
    fail(ct_call_site_.file ? ct_call_site_ : ct_current.site, &message, CT_FAILURE_MISUSE);
}

void ct_skip(const char *format, ...)
{
    ct_text reason = {0};
    va_list arguments;
    va_start(arguments, format);
    ct_text_vprintf(&reason, format, arguments);
    va_end(arguments);
    skip(&reason, false);
}

void ct_skip_unsupported(const char *format, ...)
{
    ct_text reason = {0};
    va_list arguments;
    va_start(arguments, format);
    ct_text_vprintf(&reason, format, arguments);
    va_end(arguments);
    skip(&reason, true);
}

void ct_out_of_memory(size_t bytes, const char *where, size_t available)
{
    if (bytes <= available && *ct_address_limit_note())
        ct_skip_unsupported("%zu more bytes do not fit%s", bytes, ct_address_limit_note());
    ct_skip_unsupported("%zu bytes do not fit in %s memory, of which %zu are free", bytes, where,
                        available);
}

bool ct_attempt(void (*step)(void *context), void *context)
{
    const ct_site_ call_site = ct_call_site_;
    jmp_buf after;
    if (setjmp(after)) {
        after_attempt = NULL;
        ct_call_site_ = call_site;
        return false;
    }
    after_attempt = &after;
    step(context);
    after_attempt = NULL;
    return true;
}

void ct_pass(void)
{
    if (ct_current.sink)
        ct_current.sink->check();
}

void ct_report_share(ct_site_ site, const char *subject, double share)
{
    if (ct_current.sink)
        ct_current.sink->use_bound(site, subject, share);
}

void ct_count_excused_races(size_t count)
{
    if (ct_current.sink)
        ct_current.sink->excuse_races(count);
}

void ct_leave_traffic_unchecked(void)
{
    if (ct_current.sink)
        ct_current.sink->leave_traffic_unchecked();
}

void ct_report_timing(const ct_timing *timing)
{
    if (ct_current.sink)
        ct_current.sink->time(timing);
}
