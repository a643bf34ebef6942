/* CUDA C for a C compiler: qualifiers, built-in variables, synchronisation and launches. */
#ifndef CUTERION_INTERNAL_HOST_KERNEL_H
#define CUTERION_INTERNAL_HOST_KERNEL_H
#ifndef __cplusplus

#include <cuterion/internal/host_atomics.h>
#include <cuterion/internal/host_math.h>

/* nvcc includes these unasked. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#ifdef CT_KERNEL_UNIT_
#include <cuterion/internal/host_overloads.h>

/* A kernel's failed `assert` is an error of its launch, and does not end the process. */
#ifdef __GLIBC__
#define __assert_fail ct_host_assertion_ // NOLINT(bugprone-reserved-identifier)
#endif

/* Before C23, `auto` would make every variable an int. */
#define auto __auto_type

/* A call outside the subset must not wait for the linker to complain. */
#pragma GCC diagnostic error "-Wimplicit-function-declaration"
#pragma GCC diagnostic error "-Wimplicit-int"
#pragma GCC diagnostic error "-Wincompatible-pointer-types"
/* Everyday CUDA: `#pragma unroll`, `volatile __shared__`, and `threadIdx.x < count` with a signed
 * count. */
#pragma GCC diagnostic ignored "-Wunknown-pragmas"
#pragma GCC diagnostic ignored "-Wsign-compare"
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed"
#else
#pragma GCC diagnostic ignored "-Wold-style-declaration"
#endif
#endif

// NOLINTBEGIN(bugprone-reserved-identifier): these are the names that CUDA has.

/* Qualifiers */

#define __global__ __attribute__((unused))
#define __device__ __attribute__((unused))
#define __host__
#define __constant__
#define __forceinline__ inline __attribute__((always_inline))
#define __launch_bounds__(...)
#define CT_BOUND_(...) ct_host_require_bound_(CT_FIRST_(__VA_ARGS__, ))
#define CT_FIRST_(first, ...) first
#define __align__(bytes) __attribute__((aligned(bytes)))

/* Shared memory
 *
 * An instance's __shared__ variables are statics in a section of their own, whose bytes the
 * backend swaps when it changes block. Those in headers go to the section of the instance `common`.
 * The linker folds `.bss.*` into `.bss`, so the sections take no room in the file. */

#define CT_QUOTE_(text) CT_QUOTE_NOW_(text)
#define CT_QUOTE_NOW_(text) #text
#define CT_SHARED_SECTION_(instance) ".bss.ct_shared." CT_QUOTE_(instance)
#define CT_SHARED_EDGE_(edge, instance) CT_PASTE_(ct_shared_##edge##_, instance)

#ifdef __clang__
/* Otherwise clang takes the variable to start as zero, and its ASan moves it out of the section. */
#define CT_SHARED_ATTRIBUTES_ __attribute__((used, no_sanitize("address")))
#else
#define CT_SHARED_ATTRIBUTES_
#endif

#define __shared__ \
    static __attribute__((section(CT_SHARED_SECTION_(CT_INSTANCE_)))) CT_SHARED_ATTRIBUTES_

/* What the rewriting of a template adds to its declarations. */
#define CT_AT_DYNAMIC_SHARED_ __attribute__((unused)) = CT_DYNAMIC_SHARED_
#define CT_USES_SHARED_(variable)                                                          \
    (ct_host_place_.counts_shared_ ? ct_host_charge_shared_(__COUNTER__, sizeof(variable)) \
                                   : (void)0)

/* The assembler puts subsection 1 after all that the compiler adds to the section. */
// clang-format off
#define CT_DECLARE_SHARED_(instance)                                                             \
    __asm__(".pushsection " CT_SHARED_SECTION_(instance) ", \"aw\", %nobits\n"                   \
            ".balign " CT_QUOTE_(CT_SHARED_GUARD_) "\n"                                          \
            ".zero " CT_QUOTE_(CT_SHARED_GUARD_) "\n"                                            \
            CT_QUOTE_(CT_SHARED_EDGE_(begin, instance)) ":\n"                                    \
            ".subsection 1\n"                                                                    \
            CT_QUOTE_(CT_SHARED_EDGE_(end, instance)) ":\n"                                      \
            ".zero " CT_QUOTE_(CT_SHARED_GUARD_) "\n"                                            \
            ".popsection");                                                                      \
    extern __attribute__((visibility("hidden"))) char CT_SHARED_EDGE_(begin, instance)[],        \
                                                      CT_SHARED_EDGE_(end, instance)[];
// clang-format on

#define CT_INSTANCE_BEGIN_ CT_DECLARE_SHARED_(CT_INSTANCE_)
#define CT_INSTANCE_SHARED_                               \
    .shared_begin = CT_SHARED_EDGE_(begin, CT_INSTANCE_), \
    .shared_end = CT_SHARED_EDGE_(end, CT_INSTANCE_),     \
    .common_begin = CT_SHARED_EDGE_(begin, common), .common_end = CT_SHARED_EDGE_(end, common)

#ifdef CT_KERNEL_UNIT_
CT_DECLARE_SHARED_(common)

/* The unit's `__device__` and `static` variables lie between these labels. */
// clang-format off
#define CT_BRACKET_(name)                                                                        \
    __asm__(".pushsection ." #name "\nct_" #name "_begin_:\n"                                    \
            ".subsection 2\nct_" #name "_end_:\n.popsection");                                   \
    extern __attribute__((visibility("hidden"))) const char ct_##name##_begin_[],                \
                                                            ct_##name##_end_[];
// clang-format on
CT_BRACKET_(data)
CT_BRACKET_(bss)

__attribute__((constructor)) static void ct_watch_variables_(void)
{
    ct_host_watch_(ct_data_begin_, ct_data_end_);
    ct_host_watch_(ct_bss_begin_, ct_bss_end_);
}
#endif

/* Built-in variables */

typedef ct_dim3 dim3;

#define CT_PLACE_ (*(const ct_place_ *)&ct_host_place_)
#define threadIdx (CT_PLACE_.thread_)
#define blockIdx (CT_PLACE_.block_)
#define blockDim (CT_PLACE_.block_size_)
#define gridDim (CT_PLACE_.grid_size_)
#define warpSize 32

/* Barriers, votes and shuffles */

#define __syncthreads() ((void)ct_host_barrier_(CT_KERNEL_SITE_, CT_BARRIER_, 0))
#define __syncthreads_count(predicate) \
    ct_host_barrier_(CT_KERNEL_SITE_, CT_BARRIER_COUNT_, predicate)
#define __syncthreads_and(predicate) ct_host_barrier_(CT_KERNEL_SITE_, CT_BARRIER_AND_, predicate)
#define __syncthreads_or(predicate) ct_host_barrier_(CT_KERNEL_SITE_, CT_BARRIER_OR_, predicate)

#define __syncwarp(...) \
    ((void)ct_host_vote_(CT_KERNEL_SITE_, CT_SYNC_WARP_, CT_MASK_OR_ALL_(__VA_ARGS__), 0))
#define __ballot_sync(mask, predicate) \
    ct_host_vote_(CT_KERNEL_SITE_, CT_VOTE_BALLOT_, mask, predicate)
#define __any_sync(mask, predicate) \
    ((int)ct_host_vote_(CT_KERNEL_SITE_, CT_VOTE_ANY_, mask, predicate))
#define __all_sync(mask, predicate) \
    ((int)ct_host_vote_(CT_KERNEL_SITE_, CT_VOTE_ALL_, mask, predicate))
#define __activemask() ct_host_active_mask_(CT_KERNEL_SITE_)
#define __trap() ct_host_trap_(CT_KERNEL_SITE_)

#define __shfl_sync(...) CT_SHUFFLE_NUMBER_(CT_SHUFFLE_INDEX_, __VA_ARGS__, warpSize, )
#define __shfl_up_sync(...) CT_SHUFFLE_NUMBER_(CT_SHUFFLE_UP_, __VA_ARGS__, warpSize, )
#define __shfl_down_sync(...) CT_SHUFFLE_NUMBER_(CT_SHUFFLE_DOWN_, __VA_ARGS__, warpSize, )
#define __shfl_xor_sync(...) CT_SHUFFLE_NUMBER_(CT_SHUFFLE_XOR_, __VA_ARGS__, warpSize, )

// NOLINTEND(bugprone-reserved-identifier)

/* The mask of __syncwarp may be left out. */
#define CT_MASK_OR_ALL_(mask) \
    (sizeof #mask == 1 ? ~0U : (const unsigned[]){0, mask}[sizeof #mask > 1])
#define CT_SHUFFLE_(kind, mask, value, operand) CT_EXCHANGE_(kind, mask, value, operand, warpSize)

/* CUDA's own shuffles take numbers alone, and promote the narrow ones. */
#define CT_SHUFFLE_NUMBER_(kind, mask, value, operand, width, ...)                    \
    __extension__({                                                                   \
        __auto_type ct_number_ = +(value);                                            \
        _Static_assert(sizeof ct_number_ <= 8, "a value over 64 bits needs ct_shfl"); \
        CT_EXCHANGE_(kind, mask, ct_number_, operand, width);                         \
    })

#define CT_EXCHANGE_(kind, mask, value, operand, width)                                         \
    __extension__({                                                                             \
        __auto_type ct_sent_ = (value);                                                         \
        __typeof__(ct_sent_) ct_received_;                                                      \
        ct_host_shuffle_(CT_KERNEL_SITE_,                                                       \
                         &(ct_shuffle_){kind, mask, operand, width, sizeof ct_sent_, &ct_sent_, \
                                        &ct_received_});                                        \
        ct_received_;                                                                           \
    })

/* The host function of a CT_FUNCTION */

typedef ct_error_ cudaError_t;
typedef ct_stream_ cudaStream_t;

#define cudaSuccess CT_SUCCESS_
#define cudaErrorInvalidValue CT_INVALID_VALUE_
#define cudaErrorInvalidConfiguration CT_INVALID_CONFIGURATION_
#define cudaErrorLaunchFailure CT_LAUNCH_FAILURE_
#define cudaGetLastError() ct_host_last_error_(true)
#define cudaPeekAtLastError() ct_host_last_error_(false)
#define cudaMemsetAsync(memory, byte, ...) CT_MEMSET_(memory, byte, __VA_ARGS__, NULL, )
#define CT_MEMSET_(memory, byte, count, stream, ...) ct_host_memset_(memory, byte, count, stream)

CT_BUILTIN_ dim3 ct_dim3_of_count_(unsigned count)
{
    return (dim3){count, 1, 1};
}

CT_BUILTIN_ dim3 ct_dim3_of_dim3_(dim3 size)
{
    return size;
}

CT_BUILTIN_ ct_config ct_chevrons_(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream)
{
    (void)stream;
    return (ct_config){.grid = grid, .block = block, .shared_bytes = shared_bytes};
}

#define CT_STARTER_(kernel) CT_PASTE_(ct_start_, kernel)
#define CT_THREE_SIZES_(...) CT_FIRST_THREE_(__VA_ARGS__, 1, 1, )
#define CT_FIRST_THREE_(first, second, third, ...) first, second, third
#define CT_DIM3_(size) _Generic((size), dim3 : ct_dim3_of_dim3_, default : ct_dim3_of_count_)(size)
#define CT_CHEVRONS_(...) CT_FOUR_CHEVRONS_(__VA_ARGS__, 0, 0, )
#define CT_FOUR_CHEVRONS_(grid, block, shared_bytes, stream, ...) \
    ct_chevrons_(CT_DIM3_(grid), CT_DIM3_(block), shared_bytes, stream)

#endif
#endif
