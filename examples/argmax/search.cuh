// The library under test. It knows nothing of Cuterion.
#pragma once

#include <algorithm>

namespace search
{
constexpr int threads = 256, most_blocks = 128, none = -1;

template <class T> __device__ int better(const T *values, int a, int b)
{
    if (a == none || b == none)
        return a == none ? b : a;
    const int first = min(a, b), second = max(a, b);
    return values[first] < values[second] ? second : first;
}

// Each block finds the best of its share of the candidates; without a list, every index is one.
template <class T>
__global__ void best_of(const T *values, const int *candidates, int count, int *winners)
{
    __shared__ int leaders[threads];
    const int self = threadIdx.x;
    int leader = none;
    for (int i = blockIdx.x * threads + self; i < count; i += gridDim.x * threads)
        leader = better(values, leader, candidates ? candidates[i] : i);
    leaders[self] = leader;
    for (int stride = threads / 2; stride > 0; stride /= 2) {
        __syncthreads();
        if (self < stride)
            leaders[self] = better(values, leaders[self], leaders[self + stride]);
    }
    if (self == 0)
        winners[blockIdx.x] = leaders[0];
}

// Finds the first of the greatest values, or -1. With null `scratch`, it only sets `scratch_bytes`.
template <class T>
cudaError_t argmax(void *scratch, size_t &scratch_bytes, const T *values, int count, int *index,
                   cudaStream_t stream)
{
    const int blocks = std::min(count / threads + 1, most_blocks);
    if (!scratch) {
        scratch_bytes = blocks * sizeof(int);
        return cudaSuccess;
    }
    int *winners = static_cast<int *>(scratch);
    best_of<<<blocks, threads, 0, stream>>>(values, nullptr, count, winners);
    best_of<<<1, threads, 0, stream>>>(values, winners, blocks, index);
    return cudaGetLastError();
}
} // namespace search
