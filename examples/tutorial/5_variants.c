// %PARAM% BLOCK block 64:256

#include "my_types.h"
#include "reference.h"

CT_KERNEL(add, "add.inl", const T *a, const T *b, T *sums, int count);

CT_TEST(add, any_numbers, "[add][quick]", CT_RUNS(add), CT_AXIS(T, MY_TYPES))
{
    CT_FOR_SIZES(count, 1, CT_AROUND(BLOCK), CT_DRAWS(2, 1, 5000)) {
        ct_buffer *a = ct_random(p->T, count);
        ct_buffer *b = ct_random(p->T, count);
        ct_buffer *sums = ct_alloc(p->T, count);
        ct_launch(add, ct_grid((count + BLOCK - 1) / BLOCK, BLOCK), a, b, sums, count);
        ct_check(sums, reference(a, b));
    }
}
