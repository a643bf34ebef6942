#include <cub/device/device_radix_sort.cuh>

static cudaError_t CT(sort_pairs)(void *scratch, size_t *scratch_bytes, const KEY *keys,
                                  const int *values, KEY *sorted_keys, int *sorted_values,
                                  int count, int begin_bit, int end_bit, bool descending,
                                  cudaStream_t stream)
{
    if (descending)
        return cub::DeviceRadixSort::SortPairsDescending(scratch, *scratch_bytes, keys, sorted_keys,
                                                         values, sorted_values, count, begin_bit,
                                                         end_bit, stream);
    return cub::DeviceRadixSort::SortPairs(scratch, *scratch_bytes, keys, sorted_keys, values,
                                           sorted_values, count, begin_bit, end_bit, stream);
}
