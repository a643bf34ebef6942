#include "casts.h"

#include <cuterion/narrow_floats.h>

/* Each result takes the start of a 16-byte cell. Run it with one block, and a thread for each item.
 */
static __global__ void CT(cast)(const T *in, ct_uint128 *cells)
{
    ct_uint128 *cell = cells + threadIdx.x;
#define CAST(TO)                                   \
    *(TO *)cell = ct_cast(TO, T, in[threadIdx.x]); \
    cell += blockDim.x;
    INTEGER_TARGETS(CAST)
    FLOAT_TARGETS(CAST)
#undef CAST
}
