#include "sim/runtime/context.h"

#include "sim/runtime/status.h"
#include "sim/runtime/streams.h"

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
    ct_sim_reset_heap();
    ct_runtime_reset_settings();
    ct_runtime_state.is_reconfigured = true;
    ct_runtime_state.fault = CT_SIM_FINE;
    return CT_SIM_FINE;
}

bool ct_sim_has_lasting_changes(void)
{
    LOCK();
    return ct_runtime_state.is_reconfigured || ct_sim_was_heap_used() ||
           ct_runtime_is_any_stream_captured() ||
           ct_runtime_thread.capture_mode != CT_RUNTIME_GLOBAL ||
           ct_runtime_variables_have_changed();
}
