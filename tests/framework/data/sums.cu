// One tile of a matrix product on tensor cores, from the first `terms` of k. B is column-major.
#include <mma.h>

using namespace nvcuda;

__global__ void CT(multiply)(const ct_half *a, const ct_half *b, T *c, int k, int terms)
{
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> right;
    wmma::fragment<wmma::accumulator, 16, 16, 16, T> sums;
    wmma::fill_fragment(sums, T(0));
    for (int done = 0; done < terms; done += 16) {
        wmma::load_matrix_sync(left, a + done, k);
        wmma::load_matrix_sync(right, b + done, k);
        wmma::mma_sync(sums, left, right, sums);
    }
    wmma::store_matrix_sync(c, sums, 16, wmma::mem_row_major);
}
