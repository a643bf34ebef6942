/* A kernel unit with no host code, whose __device__ variables each case must find as new. */
#include <cuterion/cuterion.h>

CT_KERNEL(count_calls, "../host/kernels/neighbours.inl", int32_t *out, int is_zeroed);

CT_TEST(gpu, variables, "", CT_RUNS(count_calls), CT_AXIS(ZEROED, 0, 1), CT_AXIS(TURN, 0, 1))
{
    ct_buffer *out = ct_alloc(CT_TYPE(int32_t), 1);
    for (int call = 1; call <= 2; ++call) {
        ct_launch(count_calls, ct_grid(1, 1), out, p->ZEROED);
        ct_check(out, ct_constant(ct_number(out->type, call), 1));
    }
}
