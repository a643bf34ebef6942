/* Counts of lines and branches, from how many threads came to each instruction. */
#ifndef CT_SIM_CHECKS_COVERAGE_H
#define CT_SIM_CHECKS_COVERAGE_H

#include "sim/checks/reports.h"
#include "sim/machine/events.h"

#include <stdio.h>

typedef struct ct_sim_coverage ct_sim_coverage;

/* The settings must outlive it. */
ct_sim_coverage *ct_sim_make_coverage(const ct_sim_check_settings *settings);
void ct_sim_free_coverage(ct_sim_coverage *coverage);
ct_sim_observer ct_sim_coverage_observer(ct_sim_coverage *coverage);

/* Lists a kernel's lines, so that they show even if it is never launched. */
void ct_sim_cover_kernel(ct_sim_coverage *coverage, const ct_sim_kernel *kernel);

/* Writes the counts since the last call, in lcov's format. */
void ct_sim_take_coverage(ct_sim_coverage *coverage, FILE *file);

#endif
