/* Launches for --bench. */
#include <cuterion/cuterion.h>

CT_KERNEL(wait, "timed.cu", int32_t *count, int cycles);
CT_KERNEL(copy, "timed.cu", const uint4 *in, uint4 *out);

CT_TEST(timed, wait, "", CT_RUNS(wait), CT_AXIS(CYCLES, 100000, 200000), CT_AXIS(ROUTE, CT_ROUTES))
{
    ct_buffer *count = ct_in_out(ct_constant(ct_number(CT_TYPE(int32_t), 0), 1));
    const ct_config config = {.grid = {1}, .block = {1}, .route = p->ROUTE};
    ct_launch(wait, config, count, p->CYCLES);
    ct_check(count, ct_constant(ct_number(count->type, 1), 1));
}

/* The smaller copy would fit in the L2 cache of a large GPU. */
CT_TEST(timed, copy, "", CT_RUNS(copy), CT_AXIS(MEGABYTES, 8, 256))
{
    ct_buffer *in = ct_random(CT_TYPE(uint4), (size_t)p->MEGABYTES << 16);
    ct_buffer *out = ct_alloc(in->type, in->count);
    ct_launch(copy, ct_grid(in->count / 256, 256), in, out);
    ct_check(out, in);
}
