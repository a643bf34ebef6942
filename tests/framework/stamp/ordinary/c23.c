/* Built as C23, where `bool` is a keyword and constants may be binary. */

#include <cuterion/cuterion.h>

/* That compiler lacks the prefix. */
#if __clang_major__ == 14
#define u8
#endif

CT_KERNEL(entry, "value.inl", int64_t *out);

CT_TEST(c23, constants, "[stamp]", CT_RUNS(entry), CT_AXIS(T, bool, float),
        CT_AXIS((V, PLAIN), (0b101, 5), (1'000, 1000), (u8'a', 97), (true, 1)))
{
    ct_buffer *out = ct_alloc(CT_TYPE(int64_t), 1);
    ct_launch(entry, ct_grid(1, 1), out);
    cr_assert(ct_load(out, 0) == p->PLAIN && p->V == p->PLAIN);
    cr_assert((p->T == CT_TYPE(bool)) == (p->T->size == 1));
}
