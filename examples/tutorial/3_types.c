#include "reference.h"

CT_KERNEL(add, "add.inl", const T *a, const T *b, T *sums, int count);

CT_TEST(add, any_numbers, "", CT_RUNS(add), CT_AXIS(T, CT_INTEGERS, CT_FLOATS))
{
    CT_FOR_SIZES(count, 1, CT_AROUND(64), CT_DRAWS(2, 1, 5000)) {
        ct_buffer *a = ct_random(p->T, count);
        ct_buffer *b = ct_random(p->T, count);
        ct_buffer *sums = ct_alloc(p->T, count);
        ct_launch(add, ct_grid((count + 63) / 64, 64), a, b, sums, count);
        ct_check(sums, reference(a, b));
    }
}
