#include <cuterion/cuterion.h>

CT_KERNEL(reverse, "reverse.inl", const T *in, T *out, int count);

/* Four types by two block sizes: eight cases, each with its own kernel. */
CT_TEST(reverse, mirrors_its_input, "[example]", CT_RUNS(reverse),
        CT_AXIS(T, uint8_t, int64_t, ct_half, float2), CT_AXIS(BLOCK, 32, 96))
{
    CT_FOR_SIZES(count, 1, 32, 1000) {
        ct_buffer *in = ct_random(p->T, count);
        ct_buffer *out = ct_alloc(p->T, count);
        ct_buffer *expected = ct_alloc(p->T, count);
        for (int64_t i = 0; i < count; ++i)
            ct_set(expected, count - 1 - i, ct_get(in, i));

        ct_launch(reverse, ct_grid(1, p->BLOCK), in, out, count);
        ct_check(out, expected, .bitwise = true);
    }
}
