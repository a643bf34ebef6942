/* CT(combine) and CT(identity), for the operator OP on the type SCAN_TYPE. */
#include "scan.h"

static __host__ __device__ __forceinline__ SCAN_TYPE CT(combine)(SCAN_TYPE a, SCAN_TYPE b)
{
#if OP == OP_SUM
    return ct_add(SCAN_TYPE, a, b);
#elif OP == OP_MIN
    return ct_min(SCAN_TYPE, a, b);
#elif OP == OP_MAX
    return ct_max(SCAN_TYPE, a, b);
#else
    alternate(&a, &b, sizeof a);
    return a;
#endif
}

CT_INLINE SCAN_TYPE CT(identity)(void)
{
#if OP == OP_MIN
    return ct_highest(SCAN_TYPE);
#elif OP == OP_MAX
    return ct_lowest(SCAN_TYPE);
#else
    return ct_zero(SCAN_TYPE);
#endif
}
