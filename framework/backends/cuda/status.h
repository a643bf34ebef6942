/* Errors of CUDA calls. The first is kept until ct_backend_finish reports it. */
#ifndef CT_BACKENDS_CUDA_STATUS_H
#define CT_BACKENDS_CUDA_STATUS_H

#include <cuterion/internal/common.h>

#include <cuda_runtime_api.h>

CT_BEGIN_C_

/* True on success. */
bool ct_cuda_note(cudaError_t status);

CT_END_C_

#endif
