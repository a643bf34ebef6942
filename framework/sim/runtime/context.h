/* The one context as a whole: its settings, and its reset. */
#ifndef CT_SIM_RUNTIME_CONTEXT_H
#define CT_SIM_RUNTIME_CONTEXT_H

#include "sim/problem.h"

typedef enum {
    CT_RUNTIME_STACK_BYTES,
    CT_RUNTIME_PRINTF_BYTES,
    CT_RUNTIME_HEAP_BYTES,
    CT_RUNTIME_NESTED_WAITS,
    CT_RUNTIME_NESTED_LAUNCHES,
    CT_RUNTIME_L2_FETCH_BYTES,
    CT_RUNTIME_L2_PERSISTING_BYTES,
    /* These two are hints, in the front's own numbers. */
    CT_RUNTIME_FLAGS,
    CT_RUNTIME_CACHE_PREFERENCE,
    CT_RUNTIME_SETTING_COUNT
} ct_runtime_setting;

size_t ct_runtime_get(ct_runtime_setting setting);
void ct_runtime_set(ct_runtime_setting setting, size_t value);

/* Runs all work, and then destroys all that the program has made, and forgets any fault. */
ct_sim_status ct_runtime_reset(void);

/* Whether later calls could tell this device from a new one, by more than its free memory. */
bool ct_sim_has_lasting_changes(void);

#endif
