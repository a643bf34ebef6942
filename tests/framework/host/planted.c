/* Faulty kernels in an ordinary suite, for test_host.py. */
#include <cuterion/cuterion.h>

#include "planted.h"

#include <fenv.h>

CT_KERNEL(planted, "kernels/planted.inl", const int32_t *in, int32_t *out);
CT_FUNCTION(starter, "kernels/starter.inl", int32_t *out, int threads, int index, int ending);
CT_KERNEL(fill, "kernels/neighbours.inl", int32_t *out, int first, int end);
CT_KERNEL(count_calls, "kernels/neighbours.inl", int32_t *out, int is_zeroed);
CT_KERNEL(gather, "kernels/neighbours.inl", uint32_t *arrivals);
CT_KERNEL(third, "kernels/neighbours.inl", float *out, float one);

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

CT_TEST(planted, start, "", CT_RUNS(starter), CT_AXIS(THREADS, -1, 1, 1025), CT_AXIS(INDEX, 0, 1),
        CT_AXIS(ENDING, IGNORES, CLEARS, EXITS, ABORTS))
{
    ct_buffer *out = ct_alloc(CT_TYPE(int32_t), 1);
    ct_launch(starter, ct_via(CT_ROUTE_DEFAULT_STREAM), out, p->THREADS, p->INDEX, p->ENDING);
    ct_check(out, ct_from(out->type, 1, (int32_t[]){1}));
}

/* Each overrun is followed by a case that stays inside its buffer. */
CT_TEST(planted, overrun, "", CT_RUNS(fill), CT_AXIS(REACH, 100, 3500, 50000, -100, -3500),
        CT_AXIS(STRAYS, 1, 0))
{
    const int reach = p->STRAYS * p->REACH;
    ct_buffer *out = ct_alloc(CT_TYPE(int32_t), 16);
    ct_launch(fill, ct_grid(1, 1), out, reach < 0 ? reach : 0, 16 + (reach > 0 ? reach : 0));
    ct_check(out, ct_constant(ct_number(out->type, -1), 16));
}

CT_TEST(planted, variables, "", CT_RUNS(count_calls), CT_AXIS(ZEROED, 0, 1), CT_AXIS(TURN, 0, 1))
{
    ct_buffer *out = ct_alloc(CT_TYPE(int32_t), 1);
    for (int call = 1; call <= 2; ++call) {
        ct_launch(count_calls, ct_grid(1, 1), out, p->ZEROED);
        ct_check(out, ct_constant(ct_number(out->type, call), 1));
    }
}

CT_TEST(planted, crowd, "", CT_RUNS(gather))
{
    ct_buffer *arrivals = ct_in_out(ct_constant(ct_number(CT_TYPE(uint32_t), 0), 1));
    ct_launch(gather, ct_grid(20, 1024), arrivals);
    ct_check(arrivals, ct_constant(ct_number(arrivals->type, 20), 1));
}

CT_TEST(planted, rounding, "", CT_RUNS(third))
{
    ct_buffer *out = ct_alloc(CT_TYPE(float), 1);
    fesetround(FE_DOWNWARD);
    ct_launch(third, ct_grid(1, 1), out, 1);
    fesetround(FE_TONEAREST);
    ct_check(out, ct_from(out->type, 1, (float[]){0x1.555556p-2F}));
}

CT_TEST(planted, misuse, "", CT_RUNS(third), CT_AXIS(HOW, 0, 1, 2),
        CT_KNOWN_FAILURE(1, "no excuse"))
{
    ct_buffer *floats = ct_alloc(CT_TYPE(float), 1), *words = ct_alloc(CT_TYPE(int32_t), 1);
    const ct_config no_route = {.grid = {1}, .block = {1}, .route = (ct_route)7};
    if (p->HOW == 0)
        ct_launch(third, ct_grid(1, 1), words, 1); /* misuse 0 */
    if (p->HOW == 1)
        ct_launch(fill, ct_grid(1, 1), words, 0, 1); /* misuse 1 */
    ct_launch(third, no_route, floats, 1);           /* misuse 2 */
}
