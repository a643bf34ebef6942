/* One run of one case: what the runner asked for, and what happened. It lies in shared memory and
 * holds no pointers, so it outlives the process that wrote it. */
#ifndef CT_RUNNER_RECORDS_RECORD_H
#define CT_RUNNER_RECORDS_RECORD_H

#include "cases/case.h"
#include "runner/records/catalog.h"
#include "runner/records/inspection.h"
#include "support/bound_share.h"
#include "support/mutant.h"

enum { CT_FAILURE_SIZE = 16384, CT_MAX_FAILURES_KEPT = 10, CT_OUTPUT_SIZE = 16384 };
enum { CT_MAX_TIMINGS = 1000, CT_MAX_BOUNDS = 64 };

typedef struct {
    /* A position in the catalog. */
    size_t entry;
    ct_iteration pins;
    /* In seconds; 0 for none. */
    double timeout;
    /* A rerun that looks for a smaller size. It leaves no dump and no coverage. */
    bool is_trial;
    /* Replaces the run's schedule, unless it is CT_SCHEDULE_MIXED. */
    ct_schedule schedule;
    ct_trial trial;
} ct_request;

/* What a replay needs to know of a failure. */
typedef struct {
    ct_iteration iteration;
    /* CT_SCHEDULE_MIXED unless the case was running again for a schedule that it had missed. */
    ct_schedule schedule;
} ct_failure_place;

typedef struct {
    ct_request request;
    ct_position position;
    /* When the case started, while it runs; else 0. The runner reads it at any time. */
    _Atomic double running_since;
    double seconds;
    /* A parameterized test runs once for each parameter. */
    int runs, skips;
    /* The parameter's number from 1, or 0. */
    int parameter;
    /* Where a plain test's .signal and .exit_code apply. */
    bool in_plain_body;
    /* The case must run again in Criterion's sandbox: it is a theory, or needs a new process. */
    bool needs_sandbox;
    /* The process that ran the case runs no other. */
    bool ends_executor;
    /* Another thread than the case's own failed or skipped, and so had to end the process. */
    bool left_from_thread;
    /* Some check or assertion was made. */
    _Atomic bool has_checked;
    /* A failure lay in the test's own calls, and a skip was one that nobody asked for. */
    bool was_misused, is_unsupported;
    /* The case has passed once, so its notes and its excused races are already here. */
    bool is_running_again;
    /* It runs for --bench. */
    bool is_timed;
    /* Not CT_SCHEDULE_MIXED while the case runs again for a schedule that it had missed. */
    ct_schedule forced_schedule;
    /* That of the device after the case. The simulator's rises to that of the code it loads. */
    int architecture;
    size_t excused_races;
    ct_trial_outcome outcome;
    size_t failure_count, failures_kept;
    /* How many of the failures CT_KNOWN_FAILURE can excuse. */
    size_t wrong_results, expected_faults;
    /* Equal in two runs whose first failure is on one line, or that died in one way. */
    uint64_t failure_identity;
    /* Where the first failure was, and how much of `failures` it takes. */
    ct_failure_place first;
    size_t first_length;
    /* What --trace takes for the thread that it names, or "". */
    char suspect[80];
    bool has_unchecked_traffic;
    ct_inspection_sizes inspection_sizes;
    size_t notes_length, notes_dropped;
    size_t timing_count, bound_count, later_section_count;

    /* The texts come last, so that a reset need not touch their pages. */
    char reason[4096];
    /* Why the process died. */
    char death[CT_FAILURE_SIZE];
    char failures[2 * CT_FAILURE_SIZE];
    /* Each ends in a NUL. */
    char notes[16384];
    char output[CT_OUTPUT_SIZE];
    /* The first failure of each further section. */
    ct_failure_place later_sections[CT_MAX_FAILURES_KEPT];
    ct_bound_share bounds[CT_MAX_BOUNDS];
    ct_timed_launch timings[CT_MAX_TIMINGS];
    ct_inspection inspection;
} ct_record;

/* Seconds on a clock that all processes share. */
double ct_now(void);

void ct_record_reset(ct_record *record, const ct_request *request);
void ct_record_start(ct_record *record);
/* Gives a running case its whole time limit again. */
void ct_record_renew_deadline(ct_record *record);
void ct_record_stop(ct_record *record);

/* Adds a failure, with the loops and captures of the moment. */
void ct_record_fail(ct_record *record, ct_site_ site, const char *message);
void ct_record_skip(ct_record *record, const char *reason);
/* A skip that nobody asked for. Its reason replaces that of any other. */
void ct_record_unsupported(ct_record *record, const char *reason);
void ct_record_note(ct_record *record, const char *note);

/* Keeps the largest share for each line. When there is no room, the least one gives way. */
void ct_record_bound(ct_record *record, ct_site_ site, const char *subject, double share);

/* Adds a timing, and renews the deadline. One too many fails the case. */
void ct_record_timing(ct_record *record, const ct_timing *timing);

/* Stops a case whose process has gone, and fails it for `cause`. */
void ct_record_death(ct_record *record, const ct_entry *entry, const char *cause);

/* As ct_record_death, unless the test expected this signal or, if that is 0, this exit status. */
void ct_record_exit(ct_record *record, const ct_entry *entry, int signal, int status);

/* Appends "crashed with SIGSEGV (Segmentation fault)" or "exited with status 3". */
void ct_describe_exit(ct_text *text, int signal, int status);

/* Makes the texts safe to read, whatever a stray write did to them. */
void ct_record_seal(ct_record *record);

#endif
