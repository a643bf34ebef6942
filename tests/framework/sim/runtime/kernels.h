/* The kernels and variables of the runtime's tests, as C can use them. */
#ifndef TESTS_SIM_RUNTIME_KERNELS_H
#define TESTS_SIM_RUNTIME_KERNELS_H

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Each thread does data[threadIdx.x] = 10 * data[threadIdx.x] + digit, so that a number records
 * which launches ran, and in which order. */
void append(int *data, int digit, cudaStream_t stream);
void append_with(dim3 grid, dim3 block, size_t shared_bytes, int *data, int digit);

/* The addresses of kernels. All take (int *data, int digit). */
extern const void *const append_kernel;
/* It has __launch_bounds__(64), and 1,024 bytes of shared memory. */
extern const void *const bounded_kernel;
/* It stores table[digit] + counter++. */
extern const void *const table_kernel;
/* It asserts that the digit is 0. */
extern const void *const assert_kernel;

/* `__constant__ int table[4] = {1, 2, 3, 4}` and `__device__ int counter = 7`. */
extern const void *const table_symbol, *const counter_symbol;

#ifdef __cplusplus
}
#endif

#endif
