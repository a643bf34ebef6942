/* What a person reads: quiet on success, and a few screens however much fails. */
#ifndef CT_REPORT_CONSOLE_H
#define CT_REPORT_CONSOLE_H

#include "report/results.h"

enum { CT_FAILURES_IN_FULL = 3 };

typedef struct {
    FILE *file;
    bool verbose;
    bool shows_progress;
} ct_console;

/* Rewrites the progress line, where there is one. */
void ct_console_progress(const ct_console *console, const ct_results *results, const char *more);

/* As each case gets its verdict. */
void ct_console_case(const ct_console *console, const ct_result *result);

void ct_console_finish(const ct_console *console, const ct_results *results);

/* Chooses the failures to show in full, from different tests where it can. Gives their number. */
size_t ct_choose_failures(const ct_results *results, size_t chosen[CT_FAILURES_IN_FULL]);

/* Says what the failures share, test by test. */
void ct_summarise_failures(FILE *file, const ct_results *results);

/* Groups skips and known failures by reason. */
void ct_summarise_skips(FILE *file, const ct_results *results);

#endif
