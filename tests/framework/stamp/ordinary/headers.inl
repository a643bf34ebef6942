/* It undefines none of its macros, and opens with a header that tests an axis. */
#include "tile.h"
#include "tuning.h"
#include "unguarded.h"

#if BLOCK <= 32
#define ONE_WARP
#endif

#include "unguarded_late.h"

static __global__ void CT(headers)(int32_t *out)
{
#ifdef ONE_WARP
    out[0] = 1;
#else
    out[0] = 0;
#endif
    out[1] = UNROLL;
#if TILE > 32
    out[2] = TILE;
#else
    out[2] = -1;
#endif
    out[3] = twice(7);
    out[4] = thrice(3);
}
