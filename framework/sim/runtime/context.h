/* The one context as a whole. */
#ifndef CT_SIM_RUNTIME_CONTEXT_H
#define CT_SIM_RUNTIME_CONTEXT_H

#include "sim/problem.h"
#include "sim/runtime/settings.h"

/* Runs all work, and then destroys all that the program has made, and forgets any fault. */
ct_sim_status ct_runtime_reset(void);

/* Whether later calls could tell this device from a new one, by more than its free memory. */
bool ct_sim_has_lasting_changes(void);

#endif
