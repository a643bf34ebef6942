/* The ways that people spell kernels, launches and shared memory. Each step adds one to a cell. */
#include <string.h>

// clang-format off
extern __shared__ unsigned char at_file_scope[];

void static __global__ CT(declared_first)(int32_t *);

#if TWIN
static __global__ void CT(twin)(int32_t *cell) { *cell += TWIN; }
#else
static __global__ void CT(twin)(int32_t *cell) { *cell += 1 - TWIN; }
#endif

#if TWIN
static __global__ void CT(one_body)(int32_t *cell, int step)
#else
static __global__ void CT(one_body)(int32_t *cell, long long step)
#endif
{
    *cell += (int32_t)step;
}

static void __global__ __launch_bounds__(32, 1)
CT(arrays)(int32_t cells[], const int32_t (*__restrict__ rows)[2], int32_t *const last)
{
    cells[0] += rows == NULL && last == cells;
}

static __global__ void CT(nothing)(void) {}

static __global__ void CT(texts)(int32_t *cell)
{
    /* nothing<<<1, 1>>>(); extern __shared__ int in_a_comment[]; */
    *cell += sizeof "f<<<1,2>>>(x)" == 14 && sizeof "extern __shared__ int x[];" == 27 && '"' == 34;
}

static __global__ void CT(shares)(int32_t *cell)
{
    static __shared__ int first;
    volatile __shared__ static int second[2], third;
    __shared__ extern __align__(16) int words[], same_words[];
    extern volatile __shared__ int rows[][2];
    first = second[1] = third = 1;
    words[3] = 0x01010101;
    __syncthreads();
    *cell += first && second[1] && third && same_words[3] == rows[1][1] && at_file_scope[12] == 1 &&
             (void *)&words == (void *)at_file_scope && (void *)&at_file_scope == (void *)&words[0];
}

static __global__ void CT(count_blocks)(int32_t *cell)
{
    *cell += gridDim.x * gridDim.y * gridDim.z * blockDim.x * blockDim.y * blockDim.z == 1;
}

#define LAUNCH(kernel, ...) kernel<<<1, 1, 0, stream>>>(__VA_ARGS__)

static cudaError_t CT(spellings)(int32_t *cell, cudaStream_t stream)
{
    const int four = 4;
    dim3 one = {1}, two = {1, 1,}, unset;
    const dim3 several[] = {{1}, {1, 1}};
    CT(declared_first)<<<1, 1, 0, stream>>>(cell);
    CT(twin)<<<four >> 2, four > 2, 0, stream>>>(cell);
    CT(one_body) << <1, 1, 0, stream>> > (cell, 1);
    CT(arrays)
        <<<1, 1, 0, // a comment, with >>> in it
           stream>>>(cell, NULL, cell);
    if (!cell)
        return cudaErrorInvalidValue;
    else (CT(nothing))<<<1, 1, 0, stream>>>();
    LAUNCH(CT(texts), cell);
    CT(shares)<<<1, 1, 16, stream>>>(cell);
    CT(count_blocks)<<<one, two, 0, stream>>>(cell);
    CT(count_blocks)<<<unset, several[1], 0, stream>>>(cell);
    CT(count_blocks)<<<(dim3){1, 1}, several[0], 0, stream>>>(cell);
    return cudaGetLastError();
}

#undef LAUNCH

void static __global__ CT(declared_first)(int32_t *cell) { *cell += 1; }
// clang-format on
