// The toolkit's cub::BlockScan, as the subject.
#include "forms.h"

#include <cub/block/block_scan.cuh>

#define SCAN_TYPE T
#define THREADS (X * YZ * YZ)
#include "../scan/operator.inl"
#include "kernel.inl"
#undef SCAN_TYPE
#undef THREADS

#if MODE == MODE_INCLUSIVE
#define CUB_SUM InclusiveSum
#define CUB_SCAN InclusiveScan
#else
#define CUB_SUM ExclusiveSum
#define CUB_SCAN ExclusiveScan
#endif

DEVICE_INLINE T CT(subject)(T *items, T initial, CT(carry) *carry)
{
    constexpr auto algorithm = ALG == ALG_RAKING       ? cub::BLOCK_SCAN_RAKING
                               : ALG == ALG_WARP_SCANS ? cub::BLOCK_SCAN_WARP_SCANS
                                                       : cub::BLOCK_SCAN_RAKING_MEMOIZE;
    using block_scan = cub::BlockScan<T, X, algorithm, YZ, YZ>;
    __shared__ block_scan::TempStorage storage;
    block_scan block(storage);

#if FORM == FORM_SCALAR
    T &data = *items;
#else
    T(&data)[ITEMS] = *(T(*)[ITEMS])items;
#endif
    [[maybe_unused]] auto op = [](T a, T b) { return CT(combine)(a, b); };
    [[maybe_unused]] auto callback = [=](T total) { return CT(next_prefix)(carry, total); };
    T aggregate = initial;

#if FORM == FORM_INITIAL_AGGREGATE
    block.CUB_SCAN(data, data, initial, op, aggregate);
#elif FORM == FORM_INITIAL
    block.CUB_SCAN(data, data, initial, op);
#elif FORM == FORM_PREFIX && OP == OP_SUM
    block.CUB_SUM(data, data, callback);
#elif FORM == FORM_PREFIX
    block.CUB_SCAN(data, data, op, callback);
#elif FORM == FORM_AGGREGATE && OP == OP_SUM
    block.CUB_SUM(data, data, aggregate);
#elif FORM == FORM_AGGREGATE
    block.CUB_SCAN(data, data, op, aggregate);
#elif OP == OP_SUM
    block.CUB_SUM(data, data);
#else
    block.CUB_SCAN(data, data, op);
#endif
    return aggregate;
}

#undef CUB_SUM
#undef CUB_SCAN
