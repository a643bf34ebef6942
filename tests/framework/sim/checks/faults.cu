// Faults other than races. A test knows the line that a report must name by its comment, <here>.
#include "kernels.h"

#include <cassert>
#include <mma.h>

KERNEL(read_past_the_end) // run: 1 32, says: out of bounds.* at byte 4096
{
    data[threadIdx.x] = flags[COUNT - 32 + threadIdx.x + FAULTY]; // <here>
}

KERNEL(write_before_the_start) // run: 1 32, says: out of bounds.* at byte -4
{
    data[(int)threadIdx.x - FAULTY] = 1; // <here>
}

// In these, the same instruction has just been right.
KERNEL(unrolled_past_the_end) // run: 1 32, says: out of bounds.* at byte 4096
{
    int sum = 0;
#pragma unroll 1
    for (int start = flags[0]; start < COUNT; start += 128) {
        const int *own = flags + start + threadIdx.x + (FAULTY && start);
        sum += own[0] + own[32] + own[64] + own[96]; // <here>
    }
    data[threadIdx.x] = sum;
}

KERNEL(rows_before_the_start) // run: 1 32, says: out of bounds.* at byte -4
{
#pragma unroll 1
    for (int start = 9 + flags[0]; start >= -FAULTY; --start)
        data[start + int((31 - threadIdx.x) / 16 * 64 + threadIdx.x % 16)] = 0; // <here>
}

KERNEL(misaligned_later) // run: 1 32, says: misaligned|not a multiple
{
#pragma unroll 1
    for (int pass = flags[0]; pass < 3; ++pass)
        reinterpret_cast<int2 *>(data + (FAULTY && pass))[threadIdx.x] = int2{pass, 1}; // <here>
}

KERNEL(freed_by_the_kernel) // run: 1 32, says: freed
{
    __shared__ int *made;
    if (threadIdx.x == 0)
        made = static_cast<int *>(malloc(128));
#pragma unroll 1
    for (int pass = flags[0]; pass < 2 + FAULTY; ++pass) {
        __syncthreads();
        made[threadIdx.x] = pass; // <here>
        __syncthreads();
        if (threadIdx.x == 0 && pass == 1)
            free(made);
    }
}

KERNEL(unrolled_over_unwritten) // run: 1 32, says: undefined
{
    __shared__ int tile[256];
    for (int at = threadIdx.x; at < 256; at += 32)
        if (!FAULTY || at != 193 + flags[0])
            tile[at] = 1;
    int sum = 0;
#pragma unroll 1
    for (const int *own = tile + threadIdx.x + flags[0]; own < tile + 256; own += 128)
        sum += own[0] + own[32] + own[64] + own[96]; // <here>
    data[threadIdx.x] = sum;
}

KERNEL(read_and_dropped) // run: 1 32, says: out of bounds.* at byte 4096
{
    (void)*static_cast<volatile int *>(&flags[COUNT - 1 + FAULTY]); // <here>
}

KERNEL(into_the_next_shared_array) // run: 1 32, says: `first`
{
    __shared__ int first[32], second[32];
    second[threadIdx.x] = 1;
    first[threadIdx.x] = 1;
    __syncthreads();
    data[threadIdx.x] = second[31 - threadIdx.x];
    data[32 + threadIdx.x] = first[threadIdx.x + flags[0] + FAULTY]; // <here>
}

KERNEL(past_a_local_array) // run: 1 1, says: out of bounds.* of a local array
{
    volatile int own[8];
    for (int i = 0; i < 8; ++i)
        own[i] = i;
    data[0] = own[flags[0] + 7 + FAULTY]; // <here>
}

KERNEL(misaligned_vector) // run: 1 1, says: misaligned|not a multiple
{
    *reinterpret_cast<int4 *>(data + flags[0] + (FAULTY ? 2 : 4)) = int4{1, 2, 3, 4}; // <here>
}

KERNEL(freed_memory) // run: 1 1 freed, says: freed
{
    data[0] = flags[0]; // <here>
}

KERNEL(zero_times_unwritten) // run: 1 1 unwritten, says: undefined
{
    data[0] = __float_as_int(0.0f * __int_as_float(flags[0])); // <here>
}

KERNEL(unwritten_shared_in_a_sum) // run: 1 32, says: undefined
{
    __shared__ int tile[64];
    tile[threadIdx.x] = 1;
    __syncthreads();
    const int garbage = tile[threadIdx.x + 32]; // <here>
    data[threadIdx.x] = 1 + (flags[0] == !FAULTY ? garbage : 0);
}

KERNEL(unwritten_local_as_an_index) // run: 1 1, says: address
{
    volatile int own[4];
    own[flags[0]] = 1;
    const int index = own[flags[1] + FAULTY]; // <here>
    flags[8 + (index & 7)] = 1;
}

KERNEL(shuffle_from_no_thread) // run: 1 20, says: undefined
{
    const int other = __shfl_down_sync(0xfffff, threadIdx.x, 18); // <here>
    data[threadIdx.x] = 1 + (FAULTY || threadIdx.x < 2 ? other : 0);
}

KERNEL(unwritten_decides_a_store) // run: 1 32, says: decides a branch
{
    __shared__ int tile[64];
    tile[threadIdx.x] = 1;
    __syncthreads();
    if (tile[threadIdx.x + flags[0] + FAULTY] == 1) // <here>
        data[threadIdx.x] = 1;
}

KERNEL(unwritten_bounds_a_loop) // run: 1 1 unwritten, says: decides a branch
{
    for (int at = 0, end = flags[0] % 8; at < end; ++at) // <here>
        data[0] += data[at + 1];
}

// Whichever way the branch goes, it only sets a value, which may be dropped.
KERNEL(unwritten_chooses_a_value) // run: 1 32, says: copied to the host
{
    __shared__ int tile[64];
    tile[threadIdx.x] = 1;
    __syncthreads();
    int chosen = 1;
    if (tile[threadIdx.x + 32] == 7) // <here>
        chosen = static_cast<volatile int *>(flags)[1];
    data[threadIdx.x] = flags[0] == !FAULTY ? chosen : 0;
}

KERNEL(unwritten_counter) // run: 1 32 unwritten, says: atomic's result
{
    atomicAdd(flags, 1); // <here>
}

KERNEL(unwritten_lock) // run: 1 1 unwritten, says: atomic's result
{
    atomicCAS(flags, 0, 1); // <here>
}

KERNEL(bits_set_by_atomics) // run: 1 1, says: undefined
{
    __shared__ int words[2];
    int *word = words + flags[0];
    atomicAnd(word, ~3); // <here>
    atomicOr(word, 4);
    data[0] = 1 + (*word & (FAULTY ? 15 : 7));
}

// The rest of the word is never written, and the loop compares it.
KERNEL(byte_added_by_swaps) // run: 1 32, says: undefined
{
    __shared__ unsigned words[2];
    unsigned *word = words + flags[0];
    if (threadIdx.x == 0 && !FAULTY)
        *reinterpret_cast<volatile char *>(word) = 0;
    __syncthreads();
    unsigned old = atomicOr(word, 0), assumed; // <here>
    do {
        assumed = old;
        old = atomicCAS(word, assumed, (assumed & ~0xffU) | ((assumed + 1) & 0xff));
    } while (old != assumed);
    __syncthreads();
    data[threadIdx.x] = *word & 0xff;
}

KERNEL(variable_never_set) // run: 1 32, says: never set
{
    int best;
    if (!FAULTY || flags[1])
        best = flags[2];
#pragma unroll 1
    for (int at = flags[0]; at < 8; ++at)
        best = (best ^ flags[at]) + 1; // <here>
    data[threadIdx.x] = best;
}

static __device__ __noinline__ int set_for_some(int depth, const volatile int *flags, int most)
{
    int own;
    if (depth < most)
        own = flags[depth];
    const int below = depth < 2 ? set_for_some(depth + 1, flags, most) : 0;
    return depth < 2 + flags[0] ? own * flags[1] + below : flags[2]; // <here>
}

KERNEL(variable_of_one_call) // run: 1 1, says: never set
{
    data[0] = set_for_some(flags[0], flags, flags[0] + 2 - FAULTY);
}

KERNEL(discarded) // run: 1 1, says: discarded
{
    asm volatile("discard.global.L2 [%0], 128;" ::"l"(flags + 32) : "memory"); // <here>
    data[0] = flags[32 - !FAULTY] + 1;
}

static __device__ __noinline__ int sum_on_stack(int count, int written)
{
    volatile int *own = static_cast<int *>(alloca(count * sizeof(int)));
    int sum = 0;
    for (int at = 0; at < written; ++at)
        own[at] = at;
    for (int at = 0; at < count; ++at)
        sum += own[at]; // <here>
    return sum;
}

// Each call gives its room back, or the stack would overflow.
KERNEL(unwritten_alloca) // run: 1 32, says: local memory
{
    const int count = 1 + threadIdx.x;
    for (int pass = flags[0]; pass < 32; ++pass)
        data[threadIdx.x] = sum_on_stack(count, count - (FAULTY && pass == 31));
}

KERNEL(alloca_too_large) // run: 1 1, says: cudaLimitStackSize
{
    volatile int *own = static_cast<int *>(alloca(flags[0] + (FAULTY ? 8192 : 512))); // <here>
    own[flags[0]] = 1;
    data[0] = own[0];
}

KERNEL(unwritten_managed) // run: 1 32 managed, says: (?s)left for the host.*managed memory
{
    flags[64 + threadIdx.x] = flags[threadIdx.x] + 1; // <here>
}

KERNEL(unwritten_managed_maximum) // run: 1 32 managed, says: atomic's result
{
    atomicMax(flags + 31, threadIdx.x); // <here>
}

KERNEL(unwritten_pinned) // run: 1 32 pinned, says: pinned memory
{
    data[0] = __reduce_add_sync(~0U, flags[threadIdx.x]); // <here>
}

KERNEL(unwritten_pinned_upload) // run: 1 32 uploaded, says: undefined
{
    data[0] = __reduce_add_sync(~0U, flags[threadIdx.x]); // <here>
}

using namespace nvcuda::wmma;
using factor = fragment<matrix_a, 16, 16, 16, half, row_major>;

KERNEL(matrix_start) // run: 1 32, says: wmma pointer
{
    factor matrix;
    load_matrix_sync(matrix, reinterpret_cast<half *>(flags) + (FAULTY ? 8 : 16), 16); // <here>
    data[threadIdx.x] = matrix.x[0];
}

KERNEL(misaligned_tile_row) // run: 1 32, says: 16 bytes that start 8 past
{
    __shared__ __align__(16) int rows[40];
    rows[threadIdx.x] = 1;
    __syncthreads();
    const size_t row = __cvta_generic_to_shared(rows + threadIdx.x % 8 * 4 + 2 * FAULTY);
    asm("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];"
        : "=r"(data[threadIdx.x])
        : "l"(row)); // <here>
}

KERNEL(matrix_stride) // run: 1 32, says: wmma stride
{
    factor matrix;
    load_matrix_sync(matrix, reinterpret_cast<half *>(flags), FAULTY ? 18 : 24); // <here>
    data[threadIdx.x] = matrix.x[0];
}

KERNEL(outside_its_mask) // run: 1 32, says: mask
{
    data[threadIdx.x] = __ballot_sync(FAULTY ? 0xffff : ~0U, flags[threadIdx.x] == 0); // <here>
}

KERNEL(two_barriers) // run: 1 64, says: barrier
{
    if (FAULTY && threadIdx.x % 2) {
        flags[threadIdx.x] = 1;
        __syncthreads(); // <here>
        data[threadIdx.x] = 1;
    } else {
        atomicAdd(&flags[64], 1);
        __syncthreads();
        atomicAdd(&flags[65], 1);
    }
}

KERNEL(barrier_skipped) // run: 1 64, says: skipped barrier
{
    if (threadIdx.x < 48 + flags[0]) {
        data[threadIdx.x] = 1;
        __syncthreads(); // <here>
    } else if (!FAULTY)
        return;
    data[64 + threadIdx.x] = 2;
}

KERNEL(barrier_in_a_loop_that_some_leave) // run: 1 32, says: skipped barrier
{
    for (int at = FAULTY ? threadIdx.x : 0; at < 40 + flags[0]; at += 32) {
        __syncthreads(); // <here>
    }
    atomicAdd(data, 1);
}

static __device__ __noinline__ void meet()
{
    __syncthreads(); // <here>
}

KERNEL(barrier_in_a_skipped_call) // run: 1 32, says: skipped barrier
{
    if (threadIdx.x < 32 - FAULTY + flags[0])
        meet();
    data[threadIdx.x] = 1;
}

KERNEL(deadlock) // run: 1 64, says: deadlock
{
    if (threadIdx.x < 32)
        asm volatile("bar.sync 1, 64;"); // <here>
    else
        asm volatile("bar.sync %0, 64;" ::"n"(1 + FAULTY));
}

KERNEL(endless_spin) // run: 2 32, says: spin
{
    if (blockIdx.x == 1 && !FAULTY)
        atomicExch(flags, 1);
    while (*static_cast<volatile int *>(flags) == 0) { // <here>
    }
}

KERNEL(failed_assertion) // run: 1 1, says: [Aa]ssert
{
    assert(flags[0] == FAULTY); // <here>
}

static __device__ __noinline__ int descend(int depth, int *place)
{
    return depth == *place ? 0 : descend(depth - 1, place) * depth + *place; // <here>
}

KERNEL(endless_recursion) // run: 1 1, says: stack
{
    data[0] = descend(FAULTY ? -1 : 5, flags);
}
