#include "backends/cuda/status.h"

static cudaError_t first_error;
static bool is_broken;

bool ct_cuda_note(cudaError_t status)
{
    if (first_error == cudaSuccess)
        first_error = status;
    return status == cudaSuccess;
}

cudaError_t ct_cuda_take_noted(void)
{
    const cudaError_t status = first_error;
    first_error = cudaSuccess;
    return status;
}

bool ct_cuda_describe(cudaError_t status, const char *context, ct_fault *fault)
{
    if (status == cudaSuccess)
        return true;
    is_broken |= status == cudaErrorIllegalAddress;
    fault->error = cudaGetErrorName(status);
    snprintf(fault->text, sizeof fault->text, "%s%s (%s)", context, cudaGetErrorString(status),
             fault->error);
    return false;
}

void ct_cuda_mark_broken(void)
{
    is_broken = true;
}

bool ct_backend_broken(void)
{
    return is_broken;
}
