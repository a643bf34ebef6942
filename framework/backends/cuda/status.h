/* Errors of CUDA calls. The first is kept until ct_backend_finish reports it. */
#ifndef CT_BACKENDS_CUDA_STATUS_H
#define CT_BACKENDS_CUDA_STATUS_H

#include "backends/backend.h"

#include <cuda_runtime_api.h>

CT_BEGIN_C_

/* True on success. */
bool ct_cuda_note(cudaError_t status);

/* The first error noted since the last call. */
cudaError_t ct_cuda_take_noted(void);

/* True on success. Otherwise the fault's text is `context` and the error. */
bool ct_cuda_describe(cudaError_t status, const char *context, ct_fault *fault);

void ct_cuda_mark_broken(void);

/* Each thread has a current device, and a test's worker threads may read and write buffers. */
void ct_cuda_use_opened_device(void);

CT_END_C_

#endif
