#include "../known_answers.h"

static __global__ void CT(warp_calls)(int64_t *out)
{
    int rank = (int)threadIdx.x % warpSize;
#define EVALUATE(call, value)           \
    out[threadIdx.x] = (int64_t)(call); \
    out += blockDim.x;
    WARP_CALLS(EVALUATE)
#undef EVALUATE
}
