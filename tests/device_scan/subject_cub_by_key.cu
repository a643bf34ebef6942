// cub::DeviceScan's scans by key, as the subject.
#include "forms.h"

#include <cub/device/device_scan.cuh>

#define SCAN_TYPE T
#include "../scan/operator.inl"
#undef SCAN_TYPE

struct CT(op) {
    __host__ __device__ T operator()(T a, T b) const
    {
        return CT(combine)(a, b);
    }
};

static cudaError_t CT(scan_by_key)(void *scratch, size_t *scratch_bytes, const KEY *keys,
                                   const T *in, T *out, size_t count, T initial,
                                   cudaStream_t stream)
{
    using scan = cub::DeviceScan;
    size_t &bytes = *scratch_bytes;
    const cuda::std::equal_to<> equal;
#if MODE == MODE_INCLUSIVE && OP == OP_SUM
    return scan::InclusiveSumByKey(scratch, bytes, keys, in, out, count, equal, stream);
#elif MODE == MODE_INCLUSIVE
    return scan::InclusiveScanByKey(scratch, bytes, keys, in, out, CT(op)(), count, equal, stream);
#elif START == START_NONE
    return scan::ExclusiveSumByKey(scratch, bytes, keys, in, out, count, equal, stream);
#else
    return scan::ExclusiveScanByKey(scratch, bytes, keys, in, out, CT(op)(), initial, count, equal,
                                    stream);
#endif
}
