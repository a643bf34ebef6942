/* The link wraps the calls that end a case, so that one case sees many failures. */
#include "cases/verdict.h"

#include <cuterion/cuterion.h>

#include <setjmp.h>
#include <stdio.h>

static jmp_buf *catcher;
static char complaint[4096];

CT_NORETURN_ void __real_ct_fail_with(ct_site_ site, ct_text *message);

CT_NORETURN_ void __wrap_ct_fail_with(ct_site_ site, ct_text *message)
{
    if (!catcher)
        __real_ct_fail_with(site, message);
    snprintf(complaint, sizeof complaint, "%s", ct_text_string(message));
    ct_text_free(message);
    longjmp(*catcher, 1);
}

CT_NORETURN_ CT_PRINTF_(2) void __real_ct_misuse_at(ct_site_ site, const char *format, ...);

CT_NORETURN_ CT_PRINTF_(2) void __wrap_ct_misuse_at(ct_site_ site, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(complaint, sizeof complaint, format, arguments);
    va_end(arguments);
    if (!catcher)
        __real_ct_misuse_at(site, "%s", complaint);
    longjmp(*catcher, 1);
}

static bool accepts(ct_buffer *actual, ct_comparison comparison)
{
    static jmp_buf landing;
    complaint[0] = '\0';
    catcher = &landing;
    if (!setjmp(landing))
        ct_check_(CT_HERE_, "out", actual, &comparison);
    catcher = NULL;
    return !complaint[0];
}
#define ACCEPTS(actual, ...) accepts(actual, (ct_comparison){.expected = __VA_ARGS__})

CT_PRINTF_(1) static void require_said(const char *format, ...)
{
    char words[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);
    cr_assert(strstr(complaint, words), "\"%s\" is not in:\n%s", words, complaint);
}
