// Runs one workload on the simulator, and prints its CPU seconds and its threads' instructions.
//
//     sim-speed WORKLOAD SIZE
#include <cstdio>
#include <ctime>
#include <cub/device/device_scan.cuh>
#include <map>
#include <mma.h>
#include <string>
#include <vector>

extern "C" uint64_t ct_sim_instruction_count(void);

enum { TILE = 16, BINS = 256, THREADS = 256 };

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

static clock_t start;

// Its arguments are made first, and are not timed.
template <typename Kernel, typename... Arguments>
static void launch(Kernel kernel, dim3 grid, dim3 block, Arguments... arguments)
{
    cudaDeviceSynchronize();
    start = clock();
    kernel<<<grid, block>>>(arguments...);
}

static void scan(size_t n)
{
    size_t bytes = n / 4 + 4096;
    int *in = noise<int>(4 * n), *out = room<int>(4 * n), *scratch = room<int>(bytes);
    start = clock();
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
        {"scatter",
         [](size_t n) { launch(scatter, n / THREADS, THREADS, room<unsigned>(4 * n), n); }},
        {"untouched", [](size_t bytes) { room<char>(bytes); }},
        {"scan", scan},
        {"lock", lock}};
    if (count != 3 || !workloads.count(words[1]))
        return 2;
    workloads.at(words[1])(std::stoull(words[2]));
    const cudaError_t status = cudaDeviceSynchronize();
    printf("%g %llu\n", double(clock() - start) / CLOCKS_PER_SEC,
           (unsigned long long)ct_sim_instruction_count());
    return status || cudaGetLastError();
}
