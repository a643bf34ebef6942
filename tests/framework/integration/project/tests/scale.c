// %PARAM% FACTOR factor 2:3
#include "tags.h"

#include <cuterion/cuterion.h>
#include <library/scale.h>

CT_KERNEL(scale, "scale.inl", int *out);

CT_TEST(scale, adds_the_bias, SCALE_TAGS, CT_RUNS(scale), CT_AXIS(BIAS, LIBRARY_BIAS))
{
    ct_buffer *out = ct_alloc(CT_TYPE(int), 2);
    ct_launch(scale, ct_grid(1, 2), out);
    ct_check(out, ct_from(CT_TYPE(int), 2, (int[]){p->BIAS, FACTOR + p->BIAS}));
}
