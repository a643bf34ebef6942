/* A matrix product in half on tensor cores. Add --bench on a GPU to time it. */
#include <cuterion/cuterion.h>

CT_KERNEL(matmul, "matmul.cu", const ct_half *a, int lda, const ct_half *b, int ldb, float *c,
          int ldc, int m, int n, int k);

static ct_buffer *matrix(ct_buffer *elements, size_t rows, size_t columns, ct_layout layout)
{
    return ct_arrange(ct_shape(elements, rows, columns), layout);
}

CT_TEST(matmul, multiplies, "[example]", CT_RUNS(matmul),
        CT_AXIS(LAYOUT, CT_LAYOUT_CONTIGUOUS, CT_LAYOUT_PADDED))
{
    CT_FOR_SIZES(m, 1, 16, 50)
        CT_FOR_SIZES(n, 1, 17, 64)
            CT_FOR_SIZES(k, 1, 15, 100) {
                ct_buffer *a = matrix(ct_normal(CT_TYPE(ct_half), m * k, 0, 1), m, k, p->LAYOUT);
                ct_buffer *b = matrix(ct_normal(CT_TYPE(ct_half), k * n, 0, 1), k, n, p->LAYOUT);
                ct_buffer *c = matrix(ct_alloc(CT_TYPE(float), m * n), m, n, p->LAYOUT);
                const ct_config tiles = {.grid = {(n + 15) / 16, (m + 15) / 16}, .block = {32}};
                ct_launch(matmul, tiles, a, a->strides[0], b, b->strides[0], c, c->strides[0], m, n,
                          k);

                ct_buffer *expected = ct_sums(m * n);
                for (int64_t row = 0; row < m; ++row)
                    for (int64_t column = 0; column < n; ++column)
                        for (int64_t i = 0; i < k; ++i)
                            ct_accumulate(expected, ct_at(c, row, column),
                                          ct_load(a, ct_at(a, row, i)) *
                                              ct_load(b, ct_at(b, i, column)));
                ct_check(c, expected, .summed_in = CT_TYPE(float));
            }
}
