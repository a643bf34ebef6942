// The iterators are made here, around the pointers that the test passes.
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/transform_iterator.h>

struct CT(look_up) {
    const uint8_t *pattern;
    int64_t length;
    __host__ __device__ int64_t operator()(int64_t index) const
    {
        return pattern[index % length];
    }
};

struct CT(is_odd) {
    __device__ bool operator()(int64_t item) const
    {
        return item % 2 == 1;
    }
};

// The pattern, repeated without end.
static auto CT(repeated)(const uint8_t *pattern, int64_t length)
{
    return thrust::make_transform_iterator(thrust::counting_iterator<int64_t>(0),
                                           CT(look_up){pattern, length});
}

static cudaError_t CT(sum)(void *scratch, size_t *scratch_bytes, const uint8_t *pattern,
                           int64_t length, int64_t count, int64_t *total, cudaStream_t stream)
{
    return cub::DeviceReduce::Sum(scratch, *scratch_bytes, CT(repeated)(pattern, length), total,
                                  count, stream);
}

static cudaError_t CT(count_odd)(void *scratch, size_t *scratch_bytes, const uint8_t *pattern,
                                 int64_t length, int64_t count, int64_t *odd, cudaStream_t stream)
{
    return cub::DeviceSelect::If(scratch, *scratch_bytes, CT(repeated)(pattern, length),
                                 thrust::discard_iterator<>(), odd, count, CT(is_odd){}, stream);
}
