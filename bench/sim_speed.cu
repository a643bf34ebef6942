// Runs one workload on the simulator, and prints its CPU seconds, its seconds on the clock
// and its peak memory in KiB.
//
//     sim-speed WORKLOAD SIZE
#include <chrono>
#include <cstdio>
#include <ctime>
#include <cub/device/device_scan.cuh>
#include <fstream>
#include <map>
#include <mma.h>
#include <string>
#include <vector>

enum { TILE = 16, BINS = 256, THREADS = 256, WIDE_TILE = 64, WARPGROUP = 128 };

__global__ void saxpy(const float *x, float *y, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] += 2 * x[i];
}

__global__ void sgemm(const float *a, const float *b, float *c, int n)
{
    __shared__ float left[TILE][TILE], right[TILE][TILE];
    const int x = threadIdx.x, y = threadIdx.y;
    const int column = blockIdx.x * TILE + x, row = blockIdx.y * TILE + y;
    float sum = 0;
    for (int first = 0; first < n; first += TILE) {
        left[y][x] = a[row * n + first + x];
        right[y][x] = b[(first + y) * n + column];
        __syncthreads();
        for (int k = 0; k < TILE; ++k)
            sum += left[y][k] * right[k][x];
        __syncthreads();
    }
    c[row * n + column] = sum;
}

__global__ void stencil(const float *in, float *out, int n)
{
    const int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    const int at = y * n + x;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
        out[at] = 0.2F * (in[at] + in[at - 1] + in[at + 1] + in[at - n] + in[at + n]);
}

__global__ void histogram(const unsigned *in, unsigned *bins, int n)
{
    __shared__ unsigned own[BINS];
    own[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS)
        atomicAdd(&own[in[i] % BINS], 1);
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

__global__ void hgemm(const half *a, const half *b, float *c, int n)
{
    using namespace nvcuda::wmma;
    fragment<matrix_a, TILE, TILE, TILE, half, row_major> left;
    fragment<matrix_b, TILE, TILE, TILE, half, col_major> right;
    fragment<accumulator, TILE, TILE, TILE, float> sums;
    fill_fragment(sums, 0);
    for (int k = 0; k < n; k += TILE) {
        load_matrix_sync(left, a + blockIdx.y * TILE * n + k, n);
        load_matrix_sync(right, b + blockIdx.x * TILE * n + k, n);
        mma_sync(sums, left, right, sums);
    }
    store_matrix_sync(c + (blockIdx.y * n + blockIdx.x) * TILE, sums, n, mem_row_major);
}

// A tile is kept as 8 x 8 matrices, which follow each other along k and then down the rows.
__global__ void wgmma(const uint4 *a, const uint4 *b, float *c, int n)
{
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    __shared__ __align__(128) uint4 tiles[2][WARPGROUP];
    const auto descriptor_of = [](const uint4 *tile) {
        return __cvta_generic_to_shared(tile) >> 4 | UINT64_C(8) << 16 | UINT64_C(16) << 32;
    };
    const int lane = threadIdx.x % 32, line = threadIdx.x / 16 * 8 + lane % 8;
    float d[32] = {0};
    for (int k = lane / 8 % 2; k < n / 8; k += 2) {
        tiles[0][threadIdx.x] = a[(blockIdx.y * WIDE_TILE + line) * n / 8 + k];
        tiles[1][threadIdx.x] = b[(blockIdx.x * WIDE_TILE + line) * n / 8 + k];
        asm volatile("fence.proxy.async;" ::: "memory");
        __syncthreads();
#define FOUR(at) "+f"(d[at]), "+f"(d[at + 1]), "+f"(d[at + 2]), "+f"(d[at + 3])
        asm volatile("wgmma.fence.sync.aligned;"
                     "wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16 {%0, %1, %2, %3, %4, %5, "
                     "%6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19, %20, %21, "
                     "%22, %23, %24, %25, %26, %27, %28, %29, %30, %31}, %32, %33, 1, 1, 1, 0, 0;"
                     "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"
                     : FOUR(0), FOUR(4), FOUR(8), FOUR(12), FOUR(16), FOUR(20), FOUR(24), FOUR(28)
                     : "l"(descriptor_of(tiles[0])), "l"(descriptor_of(tiles[1]))
                     : "memory");
        __syncthreads();
    }
    for (int at = 0; at < 32; ++at)
        c[(blockIdx.y * WIDE_TILE + threadIdx.x / 32 * 16 + lane / 4 + at / 2 % 2 * 8) * n +
          blockIdx.x * WIDE_TILE + at / 4 * 8 + lane % 4 * 2 + at % 2] = d[at];
#else
    __trap();
#endif
}

__global__ void take_lock(int *lock, int *count)
{
    while (atomicCAS(lock, 0, 1)) {
    }
    __threadfence();
    *count += 1;
    __threadfence();
    atomicExch(lock, 0);
}

// A multiple of an odd number meets each element once.
__global__ void scatter(unsigned *out, unsigned n)
{
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i * 2654435761U % n] = i;
}

// Words that are ordinary numbers as floats and as pairs of halves.
template <typename T> static T *noise(size_t bytes)
{
    std::vector<unsigned> words(1 << 16);
    unsigned state = 1;
    for (unsigned &word : words)
        word = 0x38003800 | ((state = state * 1664525 + 1013904223) >> 4 & 0x07ff87ff);
    char *values;
    cudaMalloc(&values, bytes);
    for (size_t at = 0, step = 4 * words.size(); at < bytes; at += step)
        cudaMemcpy(values + at, words.data(), std::min(step, bytes - at), cudaMemcpyHostToDevice);
    return reinterpret_cast<T *>(values);
}

template <typename T> static T *room(size_t bytes)
{
    T *values;
    cudaMalloc(&values, bytes);
    return values;
}

static clock_t cpu_start;
static std::chrono::steady_clock::time_point wall_start;

static void start_clocks()
{
    cudaDeviceSynchronize();
    cpu_start = clock();
    wall_start = std::chrono::steady_clock::now();
}

// Its arguments are made first, and are not timed.
template <typename Kernel, typename... Arguments>
static void launch(Kernel kernel, dim3 grid, dim3 block, Arguments... arguments)
{
    start_clocks();
    kernel<<<grid, block>>>(arguments...);
}

static void scan(size_t n)
{
    size_t bytes = n / 4 + 4096;
    int *in = noise<int>(4 * n), *out = room<int>(4 * n), *scratch = room<int>(bytes);
    start_clocks();
    cub::DeviceScan::InclusiveSum(scratch, bytes, in, out, static_cast<int>(n));
}

static void lock(size_t blocks)
{
    int *words = room<int>(8);
    cudaMemset(words, 0, 8);
    launch(take_lock, blocks, 1, words, words + 1);
}

static dim3 tiles(size_t n)
{
    return dim3(n / TILE, n / TILE);
}

// A parent's getrusage would count what the process held before exec.
static long peak_memory()
{
    std::ifstream status("/proc/self/status");
    long kilobytes = 0;
    for (std::string word; status >> word;)
        if (word == "VmHWM:")
            status >> kilobytes;
    return kilobytes;
}

int main(int count, char **words)
{
    const std::map<std::string, void (*)(size_t)> workloads = {
        {"saxpy",
         [](size_t n) {
             launch(saxpy, n / THREADS, THREADS, noise<float>(4 * n), noise<float>(4 * n), n);
         }},
        {"sgemm",
         [](size_t n) {
             launch(sgemm, tiles(n), dim3(TILE, TILE), noise<float>(4 * n * n),
                    noise<float>(4 * n * n), room<float>(4 * n * n), n);
         }},
        {"stencil",
         [](size_t n) {
             launch(stencil, tiles(n), dim3(TILE, TILE), noise<float>(4 * n * n),
                    room<float>(4 * n * n), n);
         }},
        {"histogram",
         [](size_t n) {
             launch(histogram, 64, THREADS, noise<unsigned>(4 * n), noise<unsigned>(4 * BINS), n);
         }},
        {"hgemm",
         [](size_t n) {
             launch(hgemm, tiles(n), 32, noise<half>(2 * n * n), noise<half>(2 * n * n),
                    room<float>(4 * n * n), n);
         }},
        {"wgmma",
         [](size_t n) {
             launch(wgmma, dim3(n / WIDE_TILE, n / WIDE_TILE), WARPGROUP, noise<uint4>(2 * n * n),
                    noise<uint4>(2 * n * n), room<float>(4 * n * n), n);
         }},
        {"scatter",
         [](size_t n) { launch(scatter, n / THREADS, THREADS, room<unsigned>(4 * n), n); }},
        {"untouched", [](size_t bytes) { room<char>(bytes); }},
        {"scan", scan},
        {"lock", lock}};
    if (count != 3 || !workloads.count(words[1]))
        return 2;
    workloads.at(words[1])(std::stoull(words[2]));
    const cudaError_t status = cudaDeviceSynchronize();
    printf("%g %g %ld\n", double(clock() - cpu_start) / CLOCKS_PER_SEC,
           std::chrono::duration<double>(std::chrono::steady_clock::now() - wall_start).count(),
           peak_memory());
    return status || cudaGetLastError();
}
