/* Running one case. This is all that the runner knows of what happens inside a body.
 *
 * Each function here that runs a test's code may leave through the sink, and not return. */
#ifndef CT_CASES_CASE_H
#define CT_CASES_CASE_H

#include "support/settings.h"
#include "support/text.h"
#include "support/timing.h"

#include <cuterion/internal/registry.h>

enum { CT_MAX_LOOPS = 8, CT_MAX_CAPTURES = 16, CT_LOOP_NAME_SIZE = 48 };
enum { CT_LOOP_WORD_SIZE = 32, CT_SECTION_PATH_SIZE = 128 };

/* The bit of `pins_used` that stands for the section. */
enum { CT_SECTION_PIN = 1 << CT_MAX_LOOPS };

/* The current value of one run-time axis. */
typedef struct {
    char name[CT_LOOP_NAME_SIZE];
    int64_t value;
    /* What stands for a value that is no whole number, such as "padded" or "0.001"; else "". */
    char word[CT_LOOP_WORD_SIZE];
    /* A size may be shrunk, down to `least`. */
    bool is_size;
    int64_t least;
    /* In a pin: a loop that cannot take the value runs in full, where otherwise it would not run.
     */
    bool is_optional;
    /* In a pin: a size may lie outside those that its loop lists. */
    bool may_exceed;
} ct_loop_value;

/* Run-time axes, outermost first: where a case is, or where a replay holds it. */
typedef struct {
    int count;
    ct_loop_value values[CT_MAX_LOOPS];
    /* The CT_SECTION that this run of the body is for, such as "outer.inner", or "". */
    char section[CT_SECTION_PATH_SIZE];
} ct_iteration;

/* Appends "seed=3,n=100". */
void ct_describe_iteration(ct_text *text, const ct_iteration *iteration, const char *separator);

/* Appends the 100 of that. */
void ct_describe_loop_value(ct_text *text, const ct_loop_value *value);

/* Where a case is. It holds no pointers, so the runner can read it from shared memory after the
 * executor has died. */
typedef struct {
    ct_iteration iteration;
    /* A bit for each pin that a loop has taken. */
    unsigned pins_used;
    int capture_count;
    /* Each is "name = value". */
    char captures[CT_MAX_CAPTURES][128];
    /* Such as "in scan, launched at test.c:12"; "" while the body itself runs. Further lines say
     * what has gone wrong so far, for when the process dies before the case can fail. */
    char activity[4608];
    /* A line that any failure in this iteration shows, such as "scan ran under --schedule reverse".
     */
    char last_launch[160];
} ct_position;

typedef enum {
    /* An assertion or a comparison. CT_KNOWN_FAILURE expects this kind. */
    CT_FAILURE_RESULT,
    /* A launch went wrong: a stray access, a race or an error. */
    CT_FAILURE_FAULT,
    /* The test itself is wrong. */
    CT_FAILURE_MISUSE
} ct_failure_kind;

/* Where a case's verdicts go. Any of the case's threads may call these. */
typedef struct {
    void (*fail)(ct_site_ site, const char *message, ct_failure_kind kind);
    void (*skip)(const char *reason, bool is_unsupported);
    void (*check)(void);
    void (*use_bound)(ct_site_ site, const char *subject, double share);
    void (*excuse_races)(size_t count);
    void (*leave_traffic_unchecked)(void);
    void (*time)(const ct_timing *timing);
    /* Follows a failure or a skip, and does not return. */
    void (*leave)(void);
} ct_sink;

/* Every registered test, in the order of registration. */
const ct_test_ *ct_registered_tests(void);

/* Starts a case, after ct_backend_open. `name` is the full name, from which its data derives; a
 * plain Test() has one too. A loop named in `pins` runs once, with that value. All four
 * pointers must outlive ct_case_end. */
void ct_case_begin(const char *name, ct_site_ site, const ct_iteration *pins, ct_position *position,
                   const ct_sink *sink);

/* Asks the launches of this run to time themselves. */
void ct_case_time_launches(void);

/* Runs the set-up and the body. */
void ct_case_run(const ct_test_ *test, const ct_case_ *combination);

/* When a body has returned: skips the case if it has left out something that was asked for. */
void ct_case_leave_body(void);

/* Runs the tear-down, if ct_case_run got as far as the set-up. Call it however ct_case_run left. */
void ct_case_tear_down(const ct_test_ *test, const ct_case_ *combination);

/* The default schedules that the case has not met although it had the launches for all three, with
 * bit S for schedule S. That happens only where some iterations launch more than others. */
unsigned ct_case_missed_schedules(void);

/* Whether the latest run left the device unusable on purpose. */
bool ct_case_expected_loss(void);

/* Frees what the case owns. It always returns. */
void ct_case_end(void);

#endif
