/* Running the chosen cases. */
#ifndef CT_RUNNER_PROGRAM_RUN_H
#define CT_RUNNER_PROGRAM_RUN_H

#include "report/console.h"
#include "runner/command_line/selection.h"
#include "runner/program/coverage_run.h"

/* Fills in the results' cases, totals, problems and device. */
void ct_run(const ct_catalog *catalog, const ct_selection *selection, const ct_options *options,
            const ct_console *console, ct_coverage_run *coverage, ct_results *results);

#endif
