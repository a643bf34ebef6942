#include "sim/runtime/settings.h"

#include "sim/runtime/call.h"
#include "sim/runtime/gpu.h"

#include <assert.h>

static size_t first_value(ct_runtime_setting setting)
{
    const size_t values[CT_RUNTIME_SETTING_COUNT] = {
        [CT_RUNTIME_STACK_BYTES] = 1024,
        [CT_RUNTIME_PRINTF_BYTES] = (size_t)ct_runtime_gpu()->multiprocessors << 16,
        [CT_RUNTIME_HEAP_BYTES] = 8 << 20,
        [CT_RUNTIME_NESTED_WAITS] = 2,
        [CT_RUNTIME_NESTED_LAUNCHES] = 2048,
        [CT_RUNTIME_L2_FETCH_BYTES] = 64,
        [CT_RUNTIME_L2_PERSISTING_BYTES] = (size_t)ct_runtime_gpu()->l2_bytes / 16 * 3};
    return values[setting];
}

static struct settings {
    bool is_set[CT_RUNTIME_SETTING_COUNT];
    size_t values[CT_RUNTIME_SETTING_COUNT];
} settings;

size_t ct_runtime_get(ct_runtime_setting setting)
{
    assert(setting < CT_RUNTIME_SETTING_COUNT);
    return settings.is_set[setting] ? settings.values[setting] : first_value(setting);
}

void ct_runtime_set(ct_runtime_setting setting, size_t value)
{
    ct_runtime_state.is_reconfigured |= value != ct_runtime_get(setting);
    settings.is_set[setting] = true;
    settings.values[setting] = value;
}

void ct_runtime_reset_settings(void)
{
    settings = (struct settings){0};
}
