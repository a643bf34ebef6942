// Each kernel has a race if FAULTY, and is right otherwise. Reports quote lines, so a test knows
// the two that race by their comments, <one> and <other>.
#include "kernels.h"

#include <cooperative_groups.h>

static __device__ int load_acquire(const int *flag)
{
    int value;
    asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(value) : "l"(flag) : "memory");
    return value;
}

static __device__ void await(int *flag, int value)
{
    while (atomicAdd(flag, 0) != value) {
    }
}

KERNEL(read_after_write) // run: 1 64
{
    __shared__ int tile[64];
    tile[threadIdx.x] = threadIdx.x; // <one>
    if (!FAULTY)
        __syncthreads();
    data[threadIdx.x] = tile[threadIdx.x ^ 32]; // <other>
}

KERNEL(write_after_read) // run: 1 64
{
    __shared__ int tile[64];
    tile[threadIdx.x] = threadIdx.x;
    __syncthreads();
    data[threadIdx.x] = tile[40]; // <one>
    if (!FAULTY)
        __syncthreads();
    tile[threadIdx.x] = 0; // <other>
    __syncthreads();
    flags[threadIdx.x] = tile[0];
}

KERNEL(shuffle_for_syncwarp) // run: 1 32
{
    __shared__ int tile[32];
    tile[threadIdx.x] = threadIdx.x; // <one>
    const int neighbour = __shfl_xor_sync(~0U, threadIdx.x, 1);
    if (!FAULTY)
        __syncwarp();
    data[threadIdx.x] = tile[neighbour]; // <other>
}

KERNEL(half_a_warp) // run: 1 32
{
    __shared__ int tile[32];
    tile[threadIdx.x] = threadIdx.x; // <one>
    __syncwarp(threadIdx.x < 16 ? 0xffff : 0xffff0000);
    data[threadIdx.x] = tile[threadIdx.x ^ (FAULTY ? 16 : 8)]; // <other>
}

KERNEL(volatile_for_syncwarp) // run: 1 32
{
    __shared__ volatile int tile[32];
    tile[threadIdx.x] = threadIdx.x; // <one>
    if (!FAULTY)
        __syncwarp();
    data[threadIdx.x] = tile[threadIdx.x ^ 1]; // <other>
}

KERNEL(byte_of_a_word) // run: 1 64
{
    if (threadIdx.x == 0)
        data[0] = 1; // <one>
    if (threadIdx.x == 32)
        reinterpret_cast<char *>(data)[FAULTY ? 3 : 4] = 2; // <other>
}

KERNEL(lost_update) // run: 2 32
{
    if (FAULTY)
        data[threadIdx.x] += 1; // <one> <other>
    else
        atomicAdd(&data[threadIdx.x], 1);
}

KERNEL(one_place_for_a_warp) // run: 1 32
{
    data[0] = FAULTY ? threadIdx.x : 7; // <one> <other>
}

KERNEL(read_of_same_value) // run: 1 64
{
    __shared__ volatile int found;
    found = 1; // <one>
    if (!FAULTY)
        __syncthreads();
    data[threadIdx.x] = found; // <other>
}

KERNEL(cleared_among_atomics) // run: 2 1
{
    if (blockIdx.x == 0 && FAULTY)
        data[0] = 5;    // <one>
    atomicAdd(data, 1); // <other>
}

KERNEL(read_among_atomics) // run: 1 64
{
    atomicAdd(data, 1); // <one>
    if (!FAULTY)
        __syncthreads();
    if (threadIdx.x == 0)
        flags[0] = data[0]; // <other>
}

KERNEL(narrow_atomics) // run: 2 32
{
    atomicAdd_block(&data[FAULTY ? 0 : blockIdx.x], 1); // <one> <other>
}

enum fault { NONE, NO_RELEASE, NO_ACQUIRE, NARROW_RELEASE, NARROW_ACQUIRE, EARLY_RELEASE };

static __device__ void pass_message(int *data, int *flags, fault kind)
{
    if (blockIdx.x == 0) {
        if (kind == EARLY_RELEASE)
            __threadfence();
        data[0] = 1; // <one>
        if (kind == NARROW_RELEASE)
            __threadfence_block();
        else if (kind != NO_RELEASE && kind != EARLY_RELEASE)
            __threadfence();
        atomicExch(flags, 1);
    } else {
        await(flags, 1);
        if (kind == NARROW_ACQUIRE)
            __threadfence_block();
        else if (kind != NO_ACQUIRE)
            __threadfence();
        data[1] = data[0]; // <other>
    }
}

#define MESSAGE(name, kind)                              \
    KERNEL(name)                                         \
    {                                                    \
        pass_message(data, flags, FAULTY ? kind : NONE); \
    }

MESSAGE(no_release, NO_RELEASE)         // run: 2 1
MESSAGE(no_acquire, NO_ACQUIRE)         // run: 2 1
MESSAGE(narrow_release, NARROW_RELEASE) // run: 2 1
MESSAGE(narrow_acquire, NARROW_ACQUIRE) // run: 2 1
MESSAGE(early_release, EARLY_RELEASE)   // run: 2 1

// The last block learns of the first only through those between.
KERNEL(relay) // run: 4 64
{
    if (blockIdx.x == 0)
        data[threadIdx.x] = 1; // <one>
    if (threadIdx.x == 0)
        while (load_acquire(&flags[blockIdx.x]) != (blockIdx.x > 0)) {
        }
    __syncthreads();
    if (blockIdx.x == gridDim.x - 1)
        data[64 + threadIdx.x] = data[63 - threadIdx.x]; // <other>
    if (threadIdx.x == 0 && FAULTY && blockIdx.x == 1)
        atomicExch(&flags[blockIdx.x + 1], 1);
    else if (threadIdx.x == 0)
        asm volatile("st.release.gpu.u32 [%0], 1;" ::"l"(&flags[blockIdx.x + 1]) : "memory");
}

// The counter is reset with a plain store, as people do.
KERNEL(last_block) // run: 3 64
{
    __shared__ bool is_last;
    data[blockIdx.x * 64 + threadIdx.x] = 1; // <one>
    if (!FAULTY || threadIdx.x < 32)
        __threadfence();
    __syncthreads();
    if (threadIdx.x == 0)
        is_last = atomicAdd(flags, 1) == gridDim.x - 1;
    __syncthreads();
    if (!is_last)
        return;
    __threadfence();
    for (unsigned block = 0; block < gridDim.x; ++block)
        atomicAdd(&flags[1], data[block * 64 + threadIdx.x]); // <other>
    if (threadIdx.x == 0)
        flags[0] = 0;
}

KERNEL(reset_by_position) // run: 3 1
{
    atomicAdd(flags, 1); // <one>
    if (FAULTY && blockIdx.x == gridDim.x - 1)
        flags[0] = 0; // <other>
}

KERNEL(volatile_flag) // run: 3 1
{
    volatile int *turn = flags;
    while (*turn != blockIdx.x) {
    }
    __threadfence();
    data[0] += 1; // <one> <other>
    if (!FAULTY)
        __threadfence();
    *turn = blockIdx.x + 1;
}

// Only the first block lacks the fence, and it may well be the first to get the lock.
KERNEL(unfenced_lock) // run: 3 1
{
    for (bool is_done = false; !is_done;) {
        if (atomicCAS(flags, 0, 1) != 0)
            continue;
        if (!FAULTY || blockIdx.x > 0)
            __threadfence();
        data[0] += 1; // <one> <other>
        __threadfence();
        *static_cast<volatile int *>(flags) = 0;
        is_done = true;
    }
}

KERNEL(named_barrier) // run: 1 96
{
    __shared__ int tile[64];
    if (threadIdx.x < 32) {
        tile[threadIdx.x] = 1;
        asm volatile("bar.arrive 1, 64;" ::: "memory");
        tile[32 + threadIdx.x] = 2; // <one>
    } else if (threadIdx.x < 64) {
        asm volatile("bar.sync 1, 64;" ::: "memory");
        data[threadIdx.x] = tile[FAULTY ? threadIdx.x : 63 - threadIdx.x]; // <other>
    }
}

KERNEL(grid_sync) // run: 2 64 cooperative
{
    const unsigned next = (blockIdx.x + 1) % gridDim.x * 64 + threadIdx.x;
    for (int round = 0; round < 3; ++round) {
        data[blockIdx.x * 64 + threadIdx.x] = round; // <one>
        cooperative_groups::this_grid().sync();
        flags[next] += data[next]; // <other>
        if (!FAULTY)
            cooperative_groups::this_grid().sync();
    }
}

static __device__ void copy_async(int *to, const int *from)
{
    const unsigned address = static_cast<unsigned>(__cvta_generic_to_shared(to));
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;"
                 :
                 : "r"(address), "l"(from) // <one>
                 : "memory");
}

KERNEL(copy_not_awaited) // run: 1 64
{
    __shared__ int tile[64];
    tile[threadIdx.x] = 0;
    copy_async(&tile[threadIdx.x], &data[threadIdx.x]);
    if (!FAULTY)
        asm volatile("cp.async.wait_all;" ::: "memory");
    flags[threadIdx.x] = tile[threadIdx.x]; // <other>
}

KERNEL(copy_awaited_late) // run: 1 64
{
    __shared__ int tile[64];
    copy_async(&tile[threadIdx.x], &data[threadIdx.x]);
    if (FAULTY)
        __syncthreads();
    asm volatile("cp.async.wait_all;" ::: "memory");
    if (!FAULTY)
        __syncthreads();
    flags[threadIdx.x] = tile[threadIdx.x ^ 32]; // <other>
}

// The plain read only seeds the loop.
KERNEL(seed_of_a_swap) // run: 2 32
{
    int old = data[0], guess; // <one>
    do {
        guess = old;
        old = atomicCAS(data, FAULTY ? guess + flags[1] : guess, guess + 1); // <other>
    } while (!FAULTY && old != guess);
}

KERNEL(byte_atomic_beside_a_store) // run: 1 64
{
    char *const bytes = reinterpret_cast<char *>(data);
    if (threadIdx.x == 0) {
        bytes[FAULTY ? 1 : 2] = 9; // <one>
    } else if (threadIdx.x == 32) {
        const size_t address = reinterpret_cast<size_t>(bytes + 1 + flags[1]);
        unsigned *word = reinterpret_cast<unsigned *>(address & ~size_t{3}), old = *word, guess;
        do {
            guess = old;
            old = atomicCAS(word, guess, guess + (1U << 8 * (address & 3))); // <other>
        } while (old != guess);
    }
}

// Each block overwrites the input of those before it, as a selection in place does.
KERNEL(look_back_in_place) // run: 3 64
{
    __shared__ int tile[64];
    volatile int *const counts = flags;
    const int *const own = &data[blockIdx.x * 64 + threadIdx.x];
    tile[threadIdx.x] = FAULTY ? 0 : *own;
    __syncthreads();
    if (FAULTY)
        tile[threadIdx.x] = *own; // <one>
    if (threadIdx.x == 0) {
        while (blockIdx.x && !counts[blockIdx.x - 1]) {
        }
        counts[blockIdx.x] = 1;
    }
    __syncthreads();
    if (blockIdx.x == gridDim.x - 1)
        data[threadIdx.x] = tile[63 - threadIdx.x] + 1; // <other>
}

KERNEL(stale_cached_read) // run: 1 32
{
    data[threadIdx.x] = 1; // <one>
    __syncthreads();
    const int *const from = &data[(threadIdx.x ^ 1) + (FAULTY ? 0 : 32)];
    asm volatile("ld.global.nc.b32 %0, [%1];" : "=r"(flags[threadIdx.x]) : "l"(from)); // <other>
}

// No store names `data`, but one may get there through a pointer that it loads.
KERNEL(pointer_from_memory) // run: 1 64
{
    __shared__ int *volatile target;
    if (threadIdx.x == 0)
        target = FAULTY ? data : flags;
    __syncthreads();
    if (threadIdx.x == 0)
        flags[1] = data[0]; // <one>
    if (threadIdx.x == 32)
        *target = 1; // <other>
}

// The last block may see the first value while it spins, but only by luck.
KERNEL(relay_by_a_store) // run: 3 1
{
    if (blockIdx.x == 0) {
        data[0] = 1; // <one>
        asm volatile("st.release.gpu.u32 [%0], 1;" ::"l"(flags) : "memory");
        return;
    }
    const int *const flag = flags, wanted = blockIdx.x;
    for (int value = 0; value != wanted;)
        asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(value) : "l"(flag) : "memory");
    if (blockIdx.x == 2)
        data[1] = data[0]; // <other>
    else if (FAULTY)
        asm volatile("st.relaxed.gpu.u32 [%0], 2;" ::"l"(flags) : "memory");
    else
        atomicAdd(flags, 1);
}

// The rest have no race of their own; FAULTY picks which way the data goes.
KERNEL(move)
{
    (FAULTY ? data : flags)[threadIdx.x] = (FAULTY ? flags : data)[threadIdx.x] + 1; // <move>
}

KERNEL(counted)
{
    atomicAdd(flags, 1);               // <every thread>
    if (threadIdx.x % 4 == 0)          // <both ways>
        atomicAdd(data, 1);            // <every fourth>
    if (threadIdx.x > flags[1] + 999U) // <one way>
        atomicAdd(&data[1], FAULTY);   // <never>
    const unsigned own = 64 + blockIdx.x * 32 + threadIdx.x;
    int *const pair = data + own;
    pair[0] = own;
    pair[64] = own; // <a second store>
}
