/* A warp-specialised matrix product with TMA, wgmma and clusters. It needs sm_90a. */
#include <cuterion/cuterion.h>

CT_KERNEL(gemm, "hopper.cu", ct_tensor_map a, ct_tensor_map b, ct_tensor_map c, int n, int k);

CT_TEST(gemm, multiplies, "[example]", CT_RUNS(gemm), CT_AXIS(T, ct_half, ct_bfloat16))
{
    CT_FOR_SIZES(k, 8, 200) {
        const size_t m = 100, n = 136;
        ct_buffer *a = ct_shape(ct_normal(p->T, m * k, 0, 1), m, k);
        ct_buffer *b = ct_shape(ct_normal(p->T, n * k, 0, 1), n, k);
        ct_buffer *c = ct_shape(ct_alloc(CT_TYPE(float), m * n), m, n);
        const ct_config pair = {.grid = {2}, .block = {160}, .cluster = {2}};
        ct_launch(gemm, pair, ct_tiles(a, {64, 64}, 128), ct_tiles(b, {16, 64}, 128),
                  ct_tiles(c, {64, 32}), n, k);

        ct_buffer *expected = ct_sums(m * n);
        for (size_t row = 0; row < m; ++row)
            for (size_t column = 0; column < n; ++column)
                for (int64_t i = 0; i < k; ++i)
                    ct_accumulate(expected, ct_at(c, row, column),
                                  ct_load(a, ct_at(a, row, i)) * ct_load(b, ct_at(b, column, i)));
        ct_check(c, expected, .summed_in = CT_TYPE(float));
    }
}
