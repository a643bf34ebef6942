/* What a run found. The runner fills it in, and each report is written from it. Criterion's
 * own writers are not used, as they do not escape text. */
#ifndef CT_REPORT_RESULTS_H
#define CT_REPORT_RESULTS_H

#include "support/bound_share.h"
#include "support/text.h"
#include "support/timing.h"
#include "support/traffic.h"

#include <stdio.h>

#define CT_RESULTS_FORMAT "cuterion-results"
enum { CT_RESULTS_VERSION = 1 };

typedef enum {
    CT_VERDICT_NONE,
    CT_VERDICT_PASSED,
    CT_VERDICT_FAILED,
    CT_VERDICT_SKIPPED,
    CT_VERDICT_KNOWN_FAILURE,
    CT_VERDICT_COUNT
} ct_verdict;

/* The texts that only some cases have. */
typedef struct {
    /* The failures, or the reason for a skip or a known failure. */
    ct_text message;
    /* What the console shows of the failures. */
    ct_text brief;
    ct_text output, replay;
    /* What shrinking found, with its own replay command. */
    ct_text shrunk;
    /* A line for each further section that failed, with its replay command. */
    ct_text later_replays;
    /* Each note ends in a NUL. */
    ct_text notes;
    ct_timed_launch *timings;
    size_t timing_count;
    ct_bound_share *bounds;
    size_t bound_count;
    /* The replay command with --trace for the thread that the failure names. */
    ct_text trace_replay;
    ct_text trace;
    ct_traffic traffic;
} ct_details;

typedef struct {
    const char *name, *tags;
    ct_site_ site;
    /* CT_VERDICT_NONE if the run ended first. Reports leave such a case out. */
    ct_verdict verdict;
    double seconds;
    size_t excused_races;
    bool has_unchecked_traffic;
    /* NULL until ct_result_edit is called. */
    ct_details *details;
} ct_result;

typedef struct {
    const char *executable, *backend;
    /* "" if no case needed one. */
    char device[256];
    uint64_t seed;
    /* The flags that --rerun-failed must repeat, quoted for a shell. */
    const char *flags;
    /* The count is 0 in a run that is not sharded. */
    size_t shard_index, shard_count;
    /* Before sharding. */
    size_t selected;
    double seconds;
    /* Why there are no cases, if there are none. */
    const char *why_empty;
    /* What went wrong outside any case; it fails the run. */
    ct_text problems;
    ct_result *cases;
    size_t count;
    size_t totals[CT_VERDICT_COUNT];
    size_t excused_races;
} ct_results;

const ct_details *ct_result_details(const ct_result *result);
ct_details *ct_result_edit(ct_result *result);
void ct_results_free(ct_results *results);

/* As the JSON format spells it. */
const char *ct_verdict_name(ct_verdict verdict);

/* How many cases have a verdict. */
size_t ct_results_finished(const ct_results *results);

/* Whether any case got a verdict other than a skip. */
bool ct_results_any_ran(const ct_results *results);

/* The length of the "suite/test" that starts a name. */
size_t ct_test_name_length(const char *name);

/* Steps through a text of strings that each end in a NUL. NULL comes before and after them. */
const char *ct_next_string(const ct_text *strings, const char *previous);

/* Steps through "[a][b]": gives the next tag and its length, or NULL at the end. */
const char *ct_next_tag(const char **tags, size_t *length);

/* Appends the message as the result files hold it: a failure's comes with its output. */
void ct_result_describe(const ct_result *result, ct_text *text);

void ct_write_json(FILE *file, const ct_results *results);
void ct_write_xml(FILE *file, const ct_results *results);
/* Explains each failure in comments. */
void ct_write_tap(FILE *file, const ct_results *results);
/* One line a case. */
void ct_write_bare_tap(FILE *file, const ct_results *results);

/* What --rerun-failed needs of a JSON result. */
typedef struct {
    uint64_t seed;
    /* The names of the failed cases, each with a NUL after it. */
    ct_text failures;
    /* The first release wrote no flags, but each failure's replay command has them too. */
    bool has_flags;
    ct_text flags, first_replay;
} ct_earlier_run;

/* Free the run either way. */
bool ct_read_earlier_run(const char *path, ct_earlier_run *run, ct_text *error);
void ct_earlier_run_free(ct_earlier_run *run);

#endif
