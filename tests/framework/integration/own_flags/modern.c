#include <cuterion/cuterion.h>

CT_FUNCTION(report_flags, "modern.cu", int *out);

CT_TEST(own_flags, reach_nvcc, "", CT_RUNS(report_flags))
{
    ct_buffer *out = ct_alloc(CT_TYPE(int), 2);
    ct_launch(report_flags, ct_grid(1, 1), out);
    ct_check(out, ct_from(CT_TYPE(int), 2, (int[]){202002, 1}));
}
