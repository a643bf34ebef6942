// What CUDA C++ offers, with the results that it must give. FAULTY means nothing here.
#include "kernels.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cstdio>
#include <cub/block/block_scan.cuh>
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

// Where a thread reads in a pass. Each way lasts four passes, from different starts.
static __device__ unsigned place_in(unsigned pass)
{
    const unsigned lane = threadIdx.x;
    const unsigned ways[] = {lane,
                             0,
                             lane % 16,
                             lane / 16 * 40,
                             lane < 16 ? lane : 70,
                             31 - lane,
                             lane * 3,
                             lane == 31 ? 0 : lane,
                             (lane * 37 + pass) % 101};
    return ways[pass / 4 % 9] + pass % 4;
}

// One load meets each way: in one buffer, in another, in both at once, and with threads left out.
// One store writes forwards and backwards. Gives the passes in which a thread's words were right.
template <typename T> static __device__ int count_right_passes(int *one, int *other)
{
    enum { WORDS = sizeof(T) / 4, COPIES = 512 };
    __syncwarp();
    for (int at = threadIdx.x; at < COPIES; at += 32) {
        one[at] = at;
        other[at] = 1000 + at;
    }
    int right = 0;
#pragma unroll 1
    for (unsigned pass = 0; pass < 4 * 36; ++pass) {
        const unsigned round = pass / 36, place = place_in(pass);
        const unsigned own = pass / 3 % 2 ? 31 - threadIdx.x : threadIdx.x;
        const bool is_other = round == 1 || (round == 2 && pass % 2 && threadIdx.x == 9);
        const bool takes_part =
            round != 3 || pass % 2 || (pass % 4 ? threadIdx.x % 4 : threadIdx.x != 31);
        __syncwarp();
        if (takes_part)
            reinterpret_cast<T *>(one + COPIES)[own] =
                reinterpret_cast<T *>(is_other ? other : one)[place];
        __syncwarp();
        bool is_right = takes_part;
        for (int word = 0; is_right && word < WORDS; ++word)
            is_right = one[COPIES + own * WORDS + word] == is_other * 1000 + place * WORDS + word;
        right += is_right;
    }
    return right;
}

// 32 threads make 144 passes, less 9 that one misses and 9 that eight miss.
KERNEL(changing_accesses) // run: 1 32, gives: 4527 4527 4527 4527
{
    alignas(16) __shared__ int tile[COUNT];
    const int counts[] = {
        count_right_passes<int>(data, flags), count_right_passes<int2>(data, flags),
        count_right_passes<int4>(data, flags), count_right_passes<int4>(tile, flags)};
    __syncwarp();
    for (int kind = 0; kind < 4; ++kind) {
        const int total = __reduce_add_sync(~0U, counts[kind]);
        if (threadIdx.x == 0)
            data[kind] = total;
    }
}

KERNEL(written_by_hand) // run: 1 1, gives: 15 5 8 246
{
    asm("mov.u32 %0, 1 + 2 * 3 << 1 | 1 ^ 3 & 2; // }" : "=r"(data[0]));
    asm("mov.u32 %0, 10 - 3 - 2; /* { \" */" : "=r"(data[1]));
    asm("{ mov.u32 %0, 64 >> 2 >> 1; }" : "=r"(data[2]));
    asm("mov.u32 %0, -(2 + 3) * 2 & 0xff;" : "=r"(data[3]));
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

// The write after the lock races only if its block has the lock first. FAULTY chooses that block.
KERNEL(write_after_a_lock)
{
    while (atomicCAS(flags, 0, 1) != 0) {
    }
    __threadfence();
    data[1] += data[0] + 1;
    __threadfence();
    atomicExch(flags, 0);
    if (blockIdx.x == FAULTY)
        data[0] = 10;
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

// The compiler makes one store of the two, after the barrier.
KERNEL(returns_early_with_a_result) // run: 1 32, gives: 2 2 3 3
{
    if (threadIdx.x >= 2 + flags[0]) {
        data[threadIdx.x] = 3;
        return;
    }
    __syncthreads();
    data[threadIdx.x] = 2;
}

KERNEL(returns_early_from_a_loop) // run: 1 32, gives: 8 24 0 0
{
    for (int at = 0; at < 40 + flags[0]; at += 32) {
        if (at + threadIdx.x >= 40)
            return (void)atomicAdd(data + 1, 1);
        __syncthreads();
    }
    atomicAdd(data, 1);
}

KERNEL(drops_what_comes_of_garbage) // run: 1 32, gives: 1 1 0 0
{
    __shared__ float tile[32];
    if (threadIdx.x < 2 + flags[0])
        tile[threadIdx.x] = 0;
    __syncthreads();
    const float power = powf(2, tile[threadIdx.x]) + erff(tile[threadIdx.x]);
    data[threadIdx.x] = static_cast<int>(power) & -(threadIdx.x < 2 + flags[1]);
}

// One raking thread adds both inputs and garbage, and then takes that sum away again.
KERNEL(scans_with_an_unset_tail) // run: 1 128, gives: 0 1 2 3
{
    using scan = cub::BlockScan<int, 128, cub::BLOCK_SCAN_RAKING>;
    __shared__ scan::TempStorage storage;
    int own;
    if (threadIdx.x < 2 + flags[0] || threadIdx.x == 2 + flags[1])
        own = flags[threadIdx.x] + 1;
    scan(storage).ExclusiveSum(own, own);
    if (threadIdx.x < 4 + flags[2])
        data[threadIdx.x] = own;
}
