/* Small kernels whose traffic Nsight Compute has counted. Most are one warp making one access, at
 * the elements that the launch gives its lanes. */
#include "patterns.h"

#include <stdint.h>
#include <stdio.h>

enum { IDLE = -1, ROOM = 32768, NEVER = 0x12345 };

struct lanes {
    int element[32];
};

#define ONE_WARP(name) \
    __global__ void name(const __grid_constant__ lanes at, char *memory, unsigned never)
#define MINE(T, base) ((T *)(base) + at.element[threadIdx.x])
#define IF_ACTIVE if (at.element[threadIdx.x] != IDLE)

extern __shared__ __align__(128) char shared[];

/* Uses each word of a value, with a store that never happens. */
template <class T> __device__ void keep(T value, unsigned never)
{
    unsigned words[4] = {};
    memcpy(words, &value, sizeof value);
    if (words[0] + 3 * words[1] + 5 * words[2] + 7 * words[3] == never)
        __trap();
}

template <class T> __device__ T filled(unsigned word)
{
    const uint4 words = {word, word + 1, word + 2, word + 3};
    return *(const T *)&words;
}

template <class T> ONE_WARP(load_global)
{
    IF_ACTIVE keep(*MINE(T, memory), never);
}

template <class T> ONE_WARP(store_global)
{
    IF_ACTIVE *MINE(T, memory) = filled<T>(never + 1);
}

template <class T> ONE_WARP(load_shared)
{
    IF_ACTIVE keep(*MINE(T, shared), never);
}

template <class T> ONE_WARP(store_shared)
{
    IF_ACTIVE *MINE(T, shared) = filled<T>(never + 1);
}

ONE_WARP(exchange_global)
{
    IF_ACTIVE keep(atomicExch(MINE(unsigned, memory), threadIdx.x), never);
}

ONE_WARP(add_shared)
{
    IF_ACTIVE keep(atomicAdd(MINE(unsigned, shared), threadIdx.x), never);
}

ONE_WARP(count_shared)
{
    IF_ACTIVE atomicAdd(MINE(unsigned, shared), 1);
}

template <int COUNT> ONE_WARP(load_matrices)
{
    const unsigned row = (unsigned)__cvta_generic_to_shared(MINE(uint4, shared));
    uint4 got = {};
    if (COUNT == 1)
        asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];"
                     : "=r"(got.x)
                     : "r"(row));
    else if (COUNT == 2)
        asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];"
                     : "=r"(got.x), "=r"(got.y)
                     : "r"(row));
    else
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(got.x), "=r"(got.y), "=r"(got.z), "=r"(got.w)
                     : "r"(row));
    keep(got, never);
}

/* One side of the copy follows the pattern, and the other has the lanes in turn. */
template <class T, bool GATHERS, bool SKIPS_L1> ONE_WARP(copy_async)
{
    const T *from = GATHERS ? MINE(T, memory) : (T *)memory + threadIdx.x;
    const unsigned to =
        (unsigned)__cvta_generic_to_shared(GATHERS ? (T *)shared + threadIdx.x : MINE(T, shared));
    IF_ACTIVE
    {
        if (SKIPS_L1)
            asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(from));
        else
            asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(to), "l"(from),
                         "n"(sizeof(T)));
    }
    asm volatile("cp.async.wait_all;");
}

template <class T> ONE_WARP(use_local)
{
    T items[64];
    IF_ACTIVE
    {
        items[at.element[threadIdx.x] % 64] = filled<T>(never + 1);
        keep(items[(at.element[threadIdx.x] + never - NEVER) % 64], never);
    }
}

template <int PADDING, int SWIZZLE> __global__ void transpose(const float *in, float *out)
{
    __shared__ float tile[32][32 + PADDING];
    const int x = threadIdx.x, left = 32 * blockIdx.x, top = 32 * blockIdx.y;
    for (int y = threadIdx.y; y < 32; y += blockDim.y)
        tile[y][x ^ (y & SWIZZLE)] = in[(top + y) * 64 + left + x];
    __syncthreads();
    for (int y = threadIdx.y; y < 32; y += blockDim.y)
        out[(left + y) * 64 + top + x] = tile[x][y ^ (x & SWIZZLE)];
}

template <class T, bool IS_STRIDED> __global__ void reduce(const T *in, T *out)
{
    __shared__ T sums[256];
    sums[threadIdx.x] = in[threadIdx.x];
    for (unsigned step = 1; step < blockDim.x; step *= 2) {
        __syncthreads();
        const unsigned reach = IS_STRIDED ? step : blockDim.x / 2 / step;
        const unsigned mine = IS_STRIDED ? 2 * step * threadIdx.x : threadIdx.x;
        if (threadIdx.x < blockDim.x / 2 / step)
            sums[mine] += sums[mine + reach];
    }
    if (threadIdx.x == 0)
        *out = sums[0];
}

static int scattered(unsigned key, int count)
{
    key = (key + 1) * 2654435761U;
    key = (key ^ key >> 15) * 2246822519U;
    return (int)((key ^ key >> 13) % count);
}

/* Each kernel takes as many from the top as its hardware's rules call for. */
#define PATTERNS(X)                                   \
    X(lane)                                           \
    X(32 * lane)                                      \
    X(lane / 2)                                       \
    X(scattered(lane, 96))                            \
    X(lane * 8 + (lane & 7))                          \
    X(0)                                              \
    X(2 * lane + 1)                                   \
    X(lane < 5 ? 8 * lane : IDLE)                     \
    X(lane % 2 ? IDLE : lane)                         \
    X(lane % 8)                                       \
    X(lane % 16)                                      \
    X(lane % 2)                                       \
    X(lane / 8)                                       \
    X(lane / 4 * 2 + lane % 2)                        \
    X(lane / 2 * 2)                                   \
    X(lane / 2 * 16)                                  \
    X(lane / 16 * 16)                                 \
    X(lane < 16 ? lane : IDLE)                        \
    X(lane < 16 ? lane / 2 : lane / 4 * 2 + lane % 2) \
    X(lane < 16 ? lane / 2 : lane)                    \
    X(lane % 8 ? IDLE : lane / 8)                     \
    X(lane == 3 ? 0 : IDLE)                           \
    X(scattered(lane / 2, 40))                        \
    X(scattered(lane, 3) ? IDLE : scattered(lane + 32, 24))

typedef void kernel(lanes, char *, unsigned);

static void run(const char *name, kernel *function, int count, char *memory, pattern_listener *hear)
{
    static const char *const formulas[] = {
#define X(formula) #formula,
        PATTERNS(X)
#undef X
    };
    for (int pattern = 0; pattern < count; ++pattern) {
        lanes at;
        for (int lane = 0; lane < 32; ++lane) {
#define X(formula) (formula),
            const int elements[] = {PATTERNS(X)};
#undef X
            at.element[lane] = elements[pattern];
        }
        function<<<1, 32, ROOM>>>(at, memory, NEVER);
        char label[160];
        snprintf(label, sizeof label, "%s at %s", name, formulas[pattern]);
        hear(label, cudaDeviceSynchronize());
    }
}

#define RUN(count, ...) run(#__VA_ARGS__, __VA_ARGS__, count, memory, hear)
#define RUN_WIDTHS(name, narrow, wide)                                            \
    (RUN(wide, name<uint4>), RUN(wide, name<uint2>), RUN(narrow, name<uint32_t>), \
     RUN(narrow, name<uint16_t>), RUN(narrow, name<uint8_t>))
#define RUN_WHOLE(grid, block, T, ...)                                    \
    (__VA_ARGS__<<<grid, block>>>((T *)memory, (T *)(memory + ROOM / 2)), \
     hear(#__VA_ARGS__, cudaDeviceSynchronize()))

void run_patterns(pattern_listener *hear)
{
    char *memory;
    cudaMalloc(&memory, ROOM);
    cudaMemset(memory, 0, ROOM);
    RUN_WIDTHS(load_shared, 8, 24);
    RUN_WIDTHS(store_shared, 4, 24);
    RUN(7, load_matrices<4>);
    RUN(5, load_matrices<2>);
    RUN(5, load_matrices<1>);
    RUN(8, add_shared);
    RUN(5, copy_async<uint4, true, true>);
    RUN(9, copy_async<uint4, false, true>);
    RUN(5, copy_async<uint4, true, false>);
    RUN(9, copy_async<uint4, false, false>);
    RUN(4, copy_async<uint2, false, false>);
    RUN(4, copy_async<uint32_t, true, false>);
    RUN(4, copy_async<uint32_t, false, false>);
    RUN_WIDTHS(load_global, 4, 11);
    RUN_WIDTHS(store_global, 3, 11);
    RUN(8, exchange_global);
    RUN(6, use_local<uint32_t>);
    RUN(6, use_local<uint4>);
    RUN_WHOLE(dim3(2, 2), dim3(32, 8), float, transpose<0, 0>);
    RUN_WHOLE(dim3(2, 2), dim3(32, 8), float, transpose<1, 0>);
    RUN_WHOLE(dim3(2, 2), dim3(32, 8), float, transpose<0, 31>);
    RUN_WHOLE(1, 256, float, reduce<float, true>);
    RUN_WHOLE(1, 256, float, reduce<float, false>);
    RUN_WHOLE(1, 256, double, reduce<double, true>);
    RUN_WHOLE(1, 256, double, reduce<double, false>);
    RUN(8, count_shared);
    cudaFree(memory);
}
