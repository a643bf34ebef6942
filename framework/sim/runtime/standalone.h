/* A program that only links cuterion-sim: settings come from the environment, and findings go to
 * standard error and the exit status. */
#ifndef CT_SIM_RUNTIME_STANDALONE_H
#define CT_SIM_RUNTIME_STANDALONE_H

#include "sim/problem.h"

/* Reads the environment, the first time. */
void ct_runtime_standalone_start(void);

void ct_runtime_standalone_show_reports(void);

/* Does not return from something that the simulator lacks. */
void ct_runtime_standalone_show_problem(const ct_sim_problem *problem);

#endif
