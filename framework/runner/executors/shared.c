#include "runner/executors/shared.h"

bool ct_shared_open_backend(ct_shared *shared)
{
    ct_run_workload = &shared->workload;
    shared->cannot_open = !ct_backend_open(shared->device_index, &shared->fault);
    if (!shared->cannot_open)
        shared->device = *ct_backend_device();
    return !shared->cannot_open;
}
