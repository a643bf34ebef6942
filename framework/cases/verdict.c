#include "cases/verdict.h"

#include "cases/current.h"

#include <criterion/criterion.h>
#include <stdio.h>

void ct_fail_with(ct_site_ site, ct_text *message)
{
    struct criterion_assert_stats failure = {
        .message = ct_text_string(message), .file = site.file, .line = (unsigned)site.line};
    criterion_send_assert(&failure);
    ct_text_free(message);
    criterion_abort_test();
}

void ct_fail(ct_site_ site, const char *format, ...)
{
    ct_text message = {0};
    va_list arguments;
    va_start(arguments, format);
    ct_text_vprintf(&message, format, arguments);
    va_end(arguments);
    ct_fail_with(site, &message);
}

void ct_misuse(const char *format, ...)
{
    ct_text message = {0};
    va_list arguments;
    va_start(arguments, format);
    ct_text_vprintf(&message, format, arguments);
    va_end(arguments);
    ct_fail_with(ct_current.site, &message);
}

void ct_skip(const char *format, ...)
{
    char reason[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    cr_skip_test("%s", reason);
}

void ct_pass(void)
{
    cr_expect(true);
}
