/* The context's limits and hints. */
#ifndef CT_SIM_RUNTIME_SETTINGS_H
#define CT_SIM_RUNTIME_SETTINGS_H

#include <stddef.h>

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
void ct_runtime_reset_settings(void);

#endif
