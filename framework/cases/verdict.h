/* What a running case reports. It all leaves through the sink that ct_case_begin was given. */
#ifndef CT_CASES_VERDICT_H
#define CT_CASES_VERDICT_H

#include "support/text.h"
#include "support/timing.h"

/* A result is wrong. CT_KNOWN_FAILURE expects this kind. */
CT_NORETURN_ CT_PRINTF_(2) void ct_fail(ct_site_ site, const char *format, ...);

/* As ct_fail; frees the message. */
CT_NORETURN_ void ct_fail_with(ct_site_ site, ct_text *message);

/* As ct_fail_with, for a stray access, a race or an error in a launch. CT_KNOWN_FAILURE expects
 * only a fault that it names. */
CT_NORETURN_ void ct_fail_with_fault(ct_site_ site, ct_text *message);

/* The test itself is wrong, so the case fails even under CT_KNOWN_FAILURE. */
CT_NORETURN_ CT_PRINTF_(2) void ct_misuse_at(ct_site_ site, const char *format, ...);

/* As ct_misuse_at, at the user's call that CT_CALL_ noted. Outside one it names the test's line. */
CT_NORETURN_ CT_PRINTF_(1) void ct_misuse(const char *format, ...);

/* Only for a skip that the test or the command line has asked for. */
CT_NORETURN_ CT_PRINTF_(1) void ct_skip(const char *format, ...);

/* This backend or device lacks something, such as an instruction. The case fails, and under
 * --allow-skips it is skipped. */
CT_NORETURN_ CT_PRINTF_(1) void ct_skip_unsupported(const char *format, ...);

/* As ct_skip_unsupported, when `bytes` could not be had. `where` is "host" or "device". */
CT_NORETURN_ void ct_out_of_memory(size_t bytes, const char *where, size_t available);

/* Calls `step`. If that fails, so does the case, but it goes on and this gives false. Misuse and
 * skips end the case as ever. */
bool ct_attempt(void (*step)(void *context), void *context);

/* Counts a check that held. */
void ct_pass(void);

/* Says how much of its bound the check of `subject` used: its worst error over the error allowed
 * there. The case keeps the largest share for each line. */
void ct_report_share(ct_site_ site, const char *subject, double share);

/* Adds to the case's count of races that were found and that the test had excused. */
void ct_count_excused_races(size_t count);

/* Says that this backend cannot check an assertion on traffic. */
void ct_leave_traffic_unchecked(void);

/* Keeps the time of one launch, with the values of the loops around it. */
void ct_report_timing(const ct_timing *timing);

#endif
