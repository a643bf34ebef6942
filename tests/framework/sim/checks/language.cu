// What CUDA C++ offers, with the results that it must give. FAULTY means nothing here.
#include "kernels.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cstdio>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <cuda_pipeline.h>

namespace cg = cooperative_groups;

static __device__ __noinline__ int fibonacci(int n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

static __device__ int square(int n)
{
    return n * n;
}

__device__ int (*functions[2])(int) = {fibonacci, square};
__constant__ int offsets[4] = {7, 8};

KERNEL(calls) // run: 1 4, gives: 13 81 1 9
{
    data[threadIdx.x] = functions[threadIdx.x % 2](offsets[threadIdx.x] + threadIdx.x + *flags);
}

struct shape {
    virtual __device__ int corners() const = 0;
};

struct triangle : shape {
    __device__ int corners() const override
    {
        return 3;
    }
};

KERNEL(heap) // run: 1 4, gives: 3 3 3 3
{
    shape *volatile made = new triangle;
    data[threadIdx.x] = made->corners() + *flags;
    free(made);
}

KERNEL(prints) // run: 1 1, gives: 0 0 0 0
{
    printf("%s %5.2f %lld %c %%\n", "text", 1.5 + *flags, -(1LL << 40), 'a' + *data);
}

KERNEL(narrow_floats) // run: 1 1, gives: 2048 256 448 6
{
    const float one = *flags + 1;
    data[0] = __half2int_rn(__hadd(__half(2048 * one), __half(one)));
    data[1] = __bfloat162int_rn(__nv_bfloat16(257 * one));
    data[2] = static_cast<int>(static_cast<float>(__nv_fp8_e4m3(1000 * one)));
    data[3] = __half2int_rn(__hmul2(__floats2half2_rn(one, 2), __floats2half2_rn(one, 3)).y);
}

KERNEL(wide_and_rounded) // run: 1 1, gives: 4 1000 2718 2147483647
{
    const int one = *flags + 1;
    data[0] = static_cast<int>(((__int128)one << 100) / ((__int128)one << 98));
    data[1] = __float2int_rn(1000 * sinf(1.5707964f * one));
    data[2] = __float2int_rn(1000 * expf(one));
    data[3] = static_cast<int>(1e20f * one);
}

KERNEL(groups) // run: 2 64 cooperative, gives: 28 28 28 16
{
    const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    const int sum = cg::reduce(tile, (int)tile.thread_rank(), cg::plus<int>());
    if (tile.thread_rank() == 0)
        atomicAdd(flags, 1);
    cg::this_grid().sync();
    if (blockIdx.x == 0 && threadIdx.x < 4)
        data[threadIdx.x] = threadIdx.x < 3 ? sum : *flags;
}

KERNEL(lock_within_a_warp) // run: 2 32, gives: 64 0 0 0
{
    while (atomicCAS(flags, 0, 1) != 0) {
    }
    __threadfence();
    *data += 1;
    __threadfence();
    atomicExch(flags, 0);
}

// With the checks off, the copy's data comes only with the wait.
KERNEL(late_copy)
{
    __shared__ volatile int cell;
    cell = 5;
    __pipeline_memcpy_async(const_cast<int *>(&cell), flags, sizeof *flags);
    __pipeline_commit();
    data[0] = cell;
    __pipeline_wait_prior(0);
    data[1] = cell;
}

KERNEL(reads_a_texture)
{
    if (FAULTY)
        *data = tex1Dfetch<int>(*flags, 0); // <texture>
}
