#include "backends/assertion.h"

#include "backends/cuda/driver.h"
#include "backends/cuda/status.h"

static cudaError_t find_record(const ct_instance_ *instance, void **device)
{
    if (!instance->module)
        return cudaGetSymbolAddress(device, instance->assertion);
    CUdeviceptr address = 0;
    const CUresult status =
        DRIVER(cuModuleGetGlobal_v2)(&address, NULL, instance->module->handle, instance->assertion);
    *device = (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
    return (cudaError_t)status;
}

/* An error here is noted, so that the launch cannot pass with its record unread. */
bool ct_backend_take_assertion(const ct_instance_ *instance, ct_assertion_ *record)
{
    if (ct_backend_broken() || (instance->module && !instance->module->handle))
        return false;
    void *device = NULL;
    if (!ct_cuda_note(find_record(instance, &device)) ||
        !ct_cuda_note(cudaMemcpy(record, device, sizeof *record, cudaMemcpyDeviceToHost)) ||
        !record->count_)
        return false;
    ct_cuda_note(cudaMemset(device, 0, sizeof *record));
    ct_cuda_note(cudaDeviceSynchronize());
    return true;
}
