/* The README's test. The numbered files build up to it, and go further. */
#include "reference.h"

#define TYPES(X) X(int32_t) X(float) X(ct_half)

CT_KERNEL(add, "add.inl", const T *a, const T *b, T *sums, int count);

CT_TEST(add, one_block, "[small]", CT_RUNS(add), CT_AXIS(T, TYPES))
{
    ct_buffer *a = ct_random(p->T, 64);
    ct_buffer *b = ct_random(p->T, 64);
    ct_buffer *sums = ct_alloc(p->T, 64);
    ct_launch(add, ct_grid(1, 64), a, b, sums, 64);
    ct_check(sums, reference(a, b));
}
