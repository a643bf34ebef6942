#include <cuterion/cuterion.h>

CT_KERNEL(add, "add.inl", const T *a, const T *b, T *sums, int count);

CT_TEST(add, small_numbers, "", CT_RUNS(add), CT_AXIS(T, int32_t))
{
    ct_buffer *a = ct_from(p->T, 3, (int32_t[]){1, 2, 3});
    ct_buffer *sums = ct_alloc(p->T, 3);
    ct_launch(add, ct_grid(1, 32), a, a, sums, 3);
    ct_check(sums, ct_from(p->T, 3, (int32_t[]){2, 4, 6}));
}
