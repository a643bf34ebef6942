#include "backends/assertion.h"

#include "backends/inspect.h"
#include "sim/fronts/cudart/framework.h"

#include <string.h>

/* The record is read past the runtime, so that it is there after a deadlock that it caused too. */
bool ct_backend_take_assertion(const ct_instance_ *instance, ct_assertion_ *record)
{
    void *bytes =
        ct_sim_variable_in(instance->module ? instance->module->image : NULL, instance->assertion);
    if (!bytes || !((ct_assertion_ *)bytes)->count_)
        return false;
    memcpy(record, bytes, sizeof *record);
    memset(bytes, 0, sizeof *record);
    /* Nothing tells which of a function's kernels it was. */
    ct_inspect_take_suspect();
    ct_sim_note_suspect(
        &ct_sim_device_checks()->suspect, instance->call ? 0 : ct_inspect_launch_count(),
        ct_number_of_index(&record->block_), (uint32_t)ct_number_of_index(&record->thread_));
    return true;
}
