#include "seen.h"

#include <cuterion/cuterion.h>

CT_KERNEL(copy_seen, "seen.inl", int *out);

#if SWITCHES && __STDC_VERSION__ == 201112L && defined(__OPTIMIZE__)
CT_TEST(flags, reach_the_kernel, "", CT_RUNS(copy_seen), CT_AXIS(SIDE, SHAPE))
{
    enum { COUNT = 9 };
    ct_buffer *out = ct_alloc(CT_TYPE(int), COUNT);
    ct_launch(copy_seen, ct_grid(1, COUNT), out);
    ct_check(out, ct_from(CT_TYPE(int), COUNT, (int[]){1, 2, 3, 4, 5, 4, 8, 6, sizeof "a, $b"}));
}
#endif
