/* The checks' switches, their reports until someone takes them, and excuses. */
#ifndef CT_SIM_CHECKS_REPORTS_H
#define CT_SIM_CHECKS_REPORTS_H

#include "sim/source.h"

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

/* Takes a list such as "races,bounds", or "all". False for a name that it does not know. */
bool ct_sim_turn_off(ct_sim_check_settings *settings, const char *list);

typedef struct {
    size_t findings, refusals;
} ct_sim_report_counts;

/* Starts as {0}, which is every check, with no coverage. */
typedef struct {
    /* Set before the first allocation. */
    ct_sim_check_settings settings;
    /* Undefined values come last, as a race or a stray read often causes them. */
    ct_text waiting, waiting_last;
    ct_sim_report_counts counts;
    size_t excused_count;
    ct_sim_table seen_texts, seen_pairs;
    /* Each is a file if `line` is not 0, else a function. */
    CT_SIM_LIST(struct ct_sim_excuse {
        char *name;
        long line;
        bool is_for_races;
    })
    excuses;
    /* Changes whenever a fault that was passed over may have to be reported after all. */
    uint64_t round;
    /* Unless it is NULL, any fault sets this, and is not reported. */
    bool *has_doubt;
} ct_sim_reports;

/* For an observer's fork, which frees it. It has the same settings, and holds nothing. */
ct_sim_reports *ct_sim_fork_reports(const ct_sim_reports *reports, bool *has_doubt);

/* Adds a report, unless that check is off or the same text was reported before. */
CT_PRINTF_(3)
void ct_sim_report(ct_sim_reports *reports, ct_sim_check check, const char *format, ...);

/* The same for a launch that a GPU would refuse. That is no finding: it explains an error, which
 * the program may deal with. */
void ct_sim_report_refusal(ct_sim_reports *reports, const char *text);

/* Moves the reports since the last call to `text`. */
ct_sim_report_counts ct_sim_take_reports(ct_sim_reports *reports, ct_text *text);

/* Between cases: forgets excuses, and what has been reported. */
void ct_sim_reset_reports(ct_sim_reports *reports);

void ct_sim_free_reports(ct_sim_reports *reports);

/* Whether an excuse covers the place or a call that is certain to lead to it. */
bool ct_sim_is_excused(const ct_sim_reports *reports, ct_sim_check check,
                       const ct_sim_place *place);

/* True once for each check and pair of the user's lines, in either order, until a reset; never for
 * a check that is off, or a place that is excused. Either may be NULL. */
bool ct_sim_is_first_report(ct_sim_reports *reports, ct_sim_check check, const ct_sim_place *one,
                            const ct_sim_place *other);

/* The same, for a check that can find several kinds of fault there. The above is kind 0. */
bool ct_sim_is_first_of_kind(ct_sim_reports *reports, ct_sim_check check, unsigned kind,
                             const ct_sim_place *one, const ct_sim_place *other);

/* Excuses the findings, or only the races, at "FILE:LINE" or in a function, inlined or not. */
void ct_sim_excuse(ct_sim_reports *reports, const char *place, bool is_for_races);

/* How many pairs of lines were excused since the last call. */
size_t ct_sim_take_excused(ct_sim_reports *reports);

#endif
