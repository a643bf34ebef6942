/* The header does not open the template, so its enumerators must stay enumerators. */
#define OFFSET 10
#include "sides.h"

static __global__ void CT(measure)(int32_t *out)
{
    *out = SIDE == SIDE_FAR ? OFFSET + SIDE_FAR : SIDE_NEAR;
}

#undef OFFSET
