#include "kernels.h"

#include <assert.h>

__constant__ int table[4] = {1, 2, 3, 4};
__device__ int counter = 7;

__global__ void append_digit(int *data, int digit)
{
    data[threadIdx.x] = 10 * data[threadIdx.x] + digit;
}

__global__ __launch_bounds__(64) void bounded(int *data, int digit)
{
    __shared__ volatile int tile[256];
    tile[threadIdx.x] = digit;
    data[threadIdx.x] = tile[threadIdx.x];
}

__global__ void read_table(int *data, int digit)
{
    *data = table[digit] + counter++;
}

__global__ void assert_zero(int *, int digit)
{
    assert(digit == 0);
}

void append(int *data, int digit, cudaStream_t stream)
{
    append_digit<<<1, 1, 0, stream>>>(data, digit);
}

void append_with(dim3 grid, dim3 block, size_t shared_bytes, int *data, int digit)
{
    append_digit<<<grid, block, shared_bytes>>>(data, digit);
}

const void *const append_kernel = (const void *)append_digit;
const void *const bounded_kernel = (const void *)bounded;
const void *const table_kernel = (const void *)read_table;
const void *const assert_kernel = (const void *)assert_zero;
const void *const table_symbol = table, *const counter_symbol = &counter;
