/* C = alpha A B + beta C, computed natively when its stream reaches it, and seen by the checks. */
#ifndef CT_SIM_FRONTS_LIBRARIES_GEMM_H
#define CT_SIM_FRONTS_LIBRARIES_GEMM_H

#include "sim/runtime/operation.h"

#include <library_types.h>

/* Stored by columns. */
typedef struct {
    const void *base;
    cudaDataType type;
    /* Elements from one column to the next, and from one matrix of a batch to the next. */
    int leading;
    long long stride;
    bool is_transposed, is_conjugated;
} ct_gemm_matrix;

/* Its bytes, or its address on the device. */
typedef union {
    char bytes[16];
    const void *address;
} ct_gemm_scale;

typedef struct {
    ct_gemm_matrix a, b, c;
    ct_gemm_scale alpha, beta;
    int m, n, k, batch_count;
    cudaDataType scale_type;
    /* If it is not 0, tensor cores keep this many bits of each input's fraction. */
    int fraction_bits;
    /* With `has_pointers`, each base is an array on the device, with a pointer for each matrix. */
    bool has_pointers, has_scales_on_device;
} ct_gemm;

size_t ct_gemm_bytes_of(cudaDataType type);
bool ct_gemm_is_complex(cudaDataType type);

ct_runtime_operation ct_gemm_operation(const ct_gemm *gemm);

#endif
