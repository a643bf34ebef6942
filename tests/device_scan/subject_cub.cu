// The toolkit's cub::DeviceScan, as the subject.
#include "library.cu"

static cudaError_t CT(scan)(void *scratch, size_t *scratch_bytes, const T *in, OUT *out,
                            size_t count, ACC initial, const ACC *initial_on_device,
                            cudaStream_t stream)
{
    using scan = cub::DeviceScan;
    size_t &bytes = *scratch_bytes;
#if MODE == MODE_INCLUSIVE && START == START_NONE && OP == OP_SUM
    return scan::InclusiveSum(scratch, bytes, in, out, count, stream);
#elif MODE == MODE_INCLUSIVE && START == START_NONE
    return scan::InclusiveScan(scratch, bytes, in, out, CT(op)(), count, stream);
#elif MODE == MODE_INCLUSIVE && START == START_VALUE
    return scan::InclusiveScanInit(scratch, bytes, in, out, CT(op)(), initial, count, stream);
#elif MODE == MODE_EXCLUSIVE && START == START_NONE && OP == OP_SUM
    return scan::ExclusiveSum(scratch, bytes, in, out, count, stream);
#elif MODE == MODE_EXCLUSIVE && START == START_VALUE
    return scan::ExclusiveScan(scratch, bytes, in, out, CT(op)(), initial, count, stream);
#elif MODE == MODE_EXCLUSIVE && START == START_ON_DEVICE
    const cub::FutureValue<ACC> future((ACC *)initial_on_device);
    return scan::ExclusiveScan(scratch, bytes, in, out, CT(op)(), future, count, stream);
#else
#error "cub::DeviceScan does not offer this form"
#endif
}
