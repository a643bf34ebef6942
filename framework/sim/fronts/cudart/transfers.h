/* Copies and fills, from CUDA's words to the core's and back. */
#ifndef CT_SIM_FRONTS_CUDART_TRANSFERS_H
#define CT_SIM_FRONTS_CUDART_TRANSFERS_H

#include "sim/fronts/cudart/call.h"

ct_runtime_operation ct_cudart_copy(const struct cudaMemcpy3DParms *parameters);
ct_runtime_operation ct_cudart_linear_copy(void *to, const void *from, size_t bytes,
                                           enum cudaMemcpyKind kind);
ct_runtime_operation ct_cudart_copy_to_symbol(const void *symbol, const void *from, size_t bytes,
                                              size_t offset, enum cudaMemcpyKind kind);
ct_runtime_operation ct_cudart_copy_from_symbol(void *to, const void *symbol, size_t bytes,
                                                size_t offset, enum cudaMemcpyKind kind);
ct_runtime_operation ct_cudart_fill(const struct cudaMemsetParams *parameters);

struct cudaMemcpy3DParms ct_cudart_copy_parameters(const ct_runtime_copy *copy);
struct cudaMemsetParams ct_cudart_fill_parameters(const ct_runtime_fill *fill);

#endif
