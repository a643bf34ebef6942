/* The checks, as the runtime and a test framework see them. */
#ifndef CT_SIM_CHECKS_CHECKS_H
#define CT_SIM_CHECKS_CHECKS_H

#include "support/text.h"

#include <stdio.h>

typedef enum {
    CT_SIM_CHECK_RACES,
    CT_SIM_CHECK_BOUNDS,
    CT_SIM_CHECK_UNDEFINED,
    CT_SIM_CHECK_SYNC,
    CT_SIM_CHECK_STREAMS,
    CT_SIM_CHECK_COUNT
} ct_sim_check;

typedef struct {
    bool is_off[CT_SIM_CHECK_COUNT];
    /* Two unordered writes of one value are a race too. */
    bool reports_same_value;
    /* A copy to the host reports results that were computed from undefined values. A framework that
     * knows which elements a test reads turns this off, and asks for itself. */
    bool ignores_downloads;
    bool counts_coverage, covers_libraries;
} ct_sim_check_settings;

/* Set before the first allocation. All zeros is every check, with no coverage. */
extern ct_sim_check_settings ct_sim_checks;

/* Takes a list such as "races,bounds", or "all". False for a name that it does not know. */
bool ct_sim_turn_off(const char *list);

/* A launch, copy or fill, and its place in the order that streams and events give. */
typedef struct {
    /* Such as "cudaMemcpyAsync"; NULL for a kernel, which is called by its own name. It must last.
     */
    const char *name;
    /* A small number; 0 is the default stream. Each branch of a graph counts as a stream. */
    uint32_t stream;
    /* From 1, and growing along each stream, even one whose number is used again. */
    uint64_t number;
    /* For each stream, the number of its last work that is certain to end before this starts,
     * through a stream, an event or a wait on the host; 0 for none. */
    const uint64_t *after;
    size_t stream_count;
    /* All work that has yet to run is certain to start after this ends. */
    bool is_awaited;
} ct_sim_work;

/* Each launch, copy and fill belongs to the work that began last. */
void ct_sim_begin_work(const ct_sim_work *next);

/* Says that all work so far is certain to end before any that has yet to run. */
void ct_sim_settle(void);

/* Adds a report, unless that check is off or the same text was reported before. */
CT_PRINTF_(2) void ct_sim_report(ct_sim_check check, const char *format, ...);

/* The same for a launch that a GPU would refuse. That is no finding: it explains an error, which
 * the program may deal with. */
void ct_sim_report_refusal(const char *text);

typedef struct {
    size_t findings, refusals;
} ct_sim_report_counts;

/* Moves the reports since the last call to `text`. */
ct_sim_report_counts ct_sim_take_reports(ct_text *text);

/* Between cases: forgets excuses, and what has been reported. */
void ct_sim_reset_checks(void);

/* Excuses races with an access at "FILE:LINE" or in a function, inlined or not. */
void ct_sim_excuse(const char *place);

/* How many pairs of lines were excused since the last call. */
size_t ct_sim_take_excused(void);

/* Says that bytes were set through ct_sim_bytes_at: to data, or to poison that stands for none. */
void ct_sim_mark(const void *address, size_t bytes, bool is_defined);

/* The offset of the first byte of a range that holds an undefined value, or `bytes`. */
size_t ct_sim_find_undefined(const void *address, size_t bytes);

/* Appends where an undefined byte's value arose. False, with nothing appended, if no kernel ever
 * wrote the byte. */
bool ct_sim_explain_undefined(const void *address, ct_text *text);

/* Appends the line and the thread that last wrote a byte. False if that is not known. */
bool ct_sim_explain_last_write(const void *address, ct_text *text);

/* Appends the counts since the last call, in lcov's format. */
void ct_sim_take_coverage(FILE *file);

#endif
