/* Ending a case early, through Criterion's public calls. */
#ifndef CT_CASES_VERDICT_H
#define CT_CASES_VERDICT_H

#include "support/text.h"

CT_NORETURN_ CT_PRINTF_(2) void ct_fail(ct_site_ site, const char *format, ...);

/* Frees the message. */
CT_NORETURN_ void ct_fail_with(ct_site_ site, ct_text *message);

/* For a wrong call to a function that does not know its caller's line; it names the test's. */
CT_NORETURN_ CT_PRINTF_(1) void ct_misuse(const char *format, ...);

CT_NORETURN_ CT_PRINTF_(1) void ct_skip(const char *format, ...);

/* Counts as an assertion that held. */
void ct_pass(void);

#endif
