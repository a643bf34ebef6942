/* Launches, from CUDA's words to the core's and back. */
#ifndef CT_SIM_FRONTS_CUDART_LAUNCHES_H
#define CT_SIM_FRONTS_CUDART_LAUNCHES_H

#include "sim/fronts/cudart/call.h"
#include "sim/runtime/launches.h"

ct_runtime_request ct_cudart_request(const void *function, dim3 grid, dim3 block, void **arguments,
                                     size_t shared_bytes);

ct_runtime_operation ct_cudart_kernel(const struct cudaKernelNodeParams *parameters);
struct cudaKernelNodeParams ct_cudart_kernel_parameters(const ct_runtime_operation *operation);

#endif
