/* --mutate: runs the cases that have passed against mutants of their kernels. */
#ifndef CT_RUNNER_MUTATION_MUTATE_H
#define CT_RUNNER_MUTATION_MUTATE_H

#include "runner/command_line/selection.h"
#include "runner/mutation/campaign.h"

/* Starts as {0}. Without --mutate each function does nothing. */
typedef struct {
    ct_campaign campaign;
    /* Which mutants are wanted, or ""; and the least score in percent. */
    ct_text choice;
    double threshold;
    ct_text report_path;
    FILE *report;
    bool has_ended;
    double seconds;
} ct_mutation_run;

/* Before any case runs, so that a bad value or path costs no time. */
bool ct_mutation_open(ct_mutation_run *run, const ct_options *options, ct_text *error);

/* After the cases. A score under the threshold is one of the results' problems. */
void ct_mutate(ct_mutation_run *run, const ct_catalog *catalog, const ct_selection *selection,
               const ct_console *console, ct_results *results);

void ct_mutation_show(const ct_mutation_run *run);

/* Writes the report. */
void ct_mutation_close(ct_mutation_run *run, ct_text *error);

#endif
