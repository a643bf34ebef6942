#include "sim/runtime/context.h"

#include "sim/runtime/gpu.h"
#include "sim/runtime/status.h"
#include "sim/runtime/streams.h"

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

ct_sim_status ct_runtime_reset(void)
{
    REQUIRE(!ct_runtime_thread.is_in_host_function, CT_SIM_IN_HOST_FUNCTION);
    ct_sim_finish();
    ct_runtime_reset_captures();
    ct_runtime_reset_graphs();
    ct_runtime_reset_events();
    ct_runtime_reset_streams();
    ct_runtime_reset_regions();
    ct_runtime_reset_modules();
    settings = (struct settings){0};
    ct_runtime_state.is_reconfigured = true;
    ct_runtime_state.fault = CT_SIM_FINE;
    return CT_SIM_FINE;
}

bool ct_sim_has_lasting_changes(void)
{
    LOCK();
    return ct_runtime_state.is_reconfigured || ct_runtime_is_any_stream_captured() ||
           ct_runtime_thread.capture_mode != CT_RUNTIME_GLOBAL ||
           ct_runtime_variables_have_changed();
}
