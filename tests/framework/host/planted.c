/* Faulty kernels in an ordinary suite, for test_host.py. */
#include <cuterion/cuterion.h>

#include "planted.h"

CT_KERNEL(planted, "kernels/planted.inl", const int32_t *in, int32_t *out);
CT_FUNCTION(starter, "kernels/starter.inl", int32_t *out, int threads, int shared_bytes);

CT_TEST(planted, copy, "", CT_RUNS(planted),
        CT_AXIS(FAULT, NO_FAULT, NO_SYNCTHREADS, NO_SYNCWARP, DIVERGENT_BARRIER, READ_PAST_END,
                LARGEST_TILE, TOO_LARGE_TILE))
{
    CT_FOR_SEEDS(seed, 10) {
        ct_buffer *in = ct_random(CT_TYPE(int32_t), 1), *out = ct_alloc(in->type, 1);
        ct_launch(planted, ct_grid(1, 64), in, out);
        ct_check(out, in);
    }
}

CT_TEST(planted, start, "", CT_RUNS(starter), CT_AXIS(THREADS, -1, 1, 1025),
        CT_AXIS(SHARED, 49152, 49153))
{
    ct_buffer *out = ct_alloc(CT_TYPE(int32_t), 1);
    ct_launch(starter, ct_via(CT_ROUTE_DEFAULT_STREAM), out, p->THREADS, p->SHARED);
    ct_check(out, ct_from(out->type, 1, (int32_t[]){1}));
}
