// The device's own casts, spelt without Cuterion's operators, in the cells that casts.inl uses.
#include "casts.h"

static __global__ void CT(cast_plainly)(const T *in, ct_uint128 *cells)
{
    ct_uint128 *cell = cells + threadIdx.x;
#define CAST(TO)                       \
    *(TO *)cell = (TO)in[threadIdx.x]; \
    cell += blockDim.x;
    INTEGER_TARGETS(CAST)
#undef CAST
}
