/* The oracle for long scans: what each output must be, given the output before it. If all agree,
 * then by induction from the first all are right. The operator must be exact on the input, and OUT
 * must hold every ACC. */
#include "forms.h"

#define SCAN_TYPE ACC
#include "../scan/operator.inl"
#undef SCAN_TYPE

static __global__ void CT(predict)(const T *in, const OUT *out, size_t count, ACC start,
                                   OUT *expected)
{
    /* NOMUTATE(width): no grid has 2^31 threads here. */
    const size_t stride = (size_t)gridDim.x * blockDim.x;
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < count; i += stride) {
        ACC total = i == 0 ? start : ct_cast(ACC, OUT, out[i - 1]);
        if (i == 0 && BEGINS_AT_FIRST_ITEM(START, MODE))
            total = ct_cast(ACC, T, in[i]);
        else if (MODE == MODE_INCLUSIVE)
            total = CT(combine)(total, ct_cast(ACC, T, in[i]));
        else if (i > 0)
            total = CT(combine)(total, ct_cast(ACC, T, in[i - 1]));
        expected[i] = ct_cast(OUT, ACC, total);
    }
}
