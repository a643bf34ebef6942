/* The simulator and its CUDA runtime, as a test framework sees them. Other programs need only
 * CUDA's own headers. */
#ifndef CT_SIM_FRONTS_CUDART_FRAMEWORK_H
#define CT_SIM_FRONTS_CUDART_FRAMEWORK_H

#include "sim/fronts/takeover.h"
#include "sim/runtime/context.h"
#include "sim/runtime/schedule.h"
#include "sim/runtime/transfers.h"

#include <cuda_runtime_api.h>

/* Stands for a kernel's address, where the kernel has an image and no host code. */
const void *ct_sim_function_in(const void *image, const char *name);

/* Where the host finds a variable's bytes, unseen by the checks; or NULL. With an image, `symbol`
 * is the variable's name, at an address that no other image's has. */
void *ct_sim_variable_in(const void *image, const void *symbol);

/* Launches with as much shared memory as a kernel can ask for, whether or not it has asked. */
cudaError_t ct_sim_launch_opted_in(const void *function, dim3 grid, dim3 block, dim3 cluster,
                                   void **arguments, size_t shared_bytes, cudaStream_t stream);

/* Reports the work that neither the host nor the next work on `stream` would wait for. */
void ct_sim_report_unjoined(cudaStream_t stream);

/* Forgets every error, sticky ones too. Memory stays as it is. */
void ct_sim_forget_errors(void);

#endif
