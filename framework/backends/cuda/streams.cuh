// The kernels of streams.h. bulk.cu includes them, as each further unit would slow every start.
#include "backends/cuda/streams.h"

namespace
{
__global__ void hold(const volatile int *release)
{
    constexpr long long MOST_CYCLES = 2000000;
    for (const long long start = clock64(); !*release && clock64() - start < MOST_CYCLES;) {
    }
}

__global__ void read_through(uint4 *zeros, size_t count)
{
    unsigned seen = 0;
    for (size_t index = (size_t)blockIdx.x * blockDim.x + threadIdx.x; index < count;
         index += (size_t)gridDim.x * blockDim.x) {
        const uint4 words = zeros[index];
        seen |= words.x | words.y | words.z | words.w;
    }
    // Never true, but without it the compiler would drop the reads.
    if (seen)
        zeros->x = seen;
}

__global__ void do_nothing()
{
}

template <class... Parameters>
void start_on(cudaStream_t stream, unsigned blocks, unsigned threads, void (*kernel)(Parameters...),
              Parameters... arguments)
{
    const cudaLaunchConfig_t config = {blocks, threads, 0, stream, nullptr, 0};
    ct_cuda_note(cudaLaunchKernelEx(&config, kernel, arguments...));
}
} // namespace

void ct_cuda_hold(const volatile int *release, cudaStream_t stream)
{
    start_on(stream, 1, 1, hold, release);
}

void ct_cuda_read_through(void *zeros, size_t bytes, cudaStream_t stream)
{
    start_on(stream, 1024, 256, read_through, (uint4 *)zeros, bytes / sizeof(uint4));
}

void ct_cuda_do_nothing(cudaStream_t stream)
{
    start_on(stream, 1, 1, do_nothing);
}
