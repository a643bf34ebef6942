/* What a case can leave in the CUDA context for the next one to notice. The linker sends a few of
 * the program's CUDA calls through leftovers.c; meson.build lists them. */
#ifndef CT_BACKENDS_CUDA_LEFTOVERS_H
#define CT_BACKENDS_CUDA_LEFTOVERS_H

#include "backends/backend.h"
#include "backends/cuda/status.h"

/* Calls a CT_FUNCTION, and gives the error that it returned or left unread. */
cudaError_t ct_cuda_call_function(const ct_launch_request *request, cudaStream_t stream);

/* Lets a CT_KERNEL have that much dynamic shared memory until ct_cuda_withdraw_shared. */
cudaError_t ct_cuda_allow_shared(const ct_instance_ *instance, cudaFunction_t kernel, size_t bytes);
void ct_cuda_withdraw_shared(void);

/* Puts the context back as the case found it, or else marks the process as spent. */
void ct_cuda_clean_up(int device_index);

/* Whether the program has host code that can start kernels, besides the framework's. */
bool ct_cuda_has_launchers(void);

#endif
