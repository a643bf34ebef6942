// C = A B on tensor cores, a warp to each tile of C. Tiles pass through shared memory, where zeros
// fill the ragged edges.
#include <mma.h>

using namespace nvcuda;

static __device__ void CT(stage)(half tile[16][16], const half *from, int stride, int rows,
                                 int columns)
{
    for (int i = (int)threadIdx.x; i < 16 * 16; i += 32) {
        const int row = i / 16, column = i % 16;
        tile[row][column] = row < rows && column < columns ? from[row * stride + column] : half(0);
    }
}

__global__ void CT(matmul)(const ct_half *a, int lda, const ct_half *b, int ldb, float *c, int ldc,
                           int m, int n, int k)
{
    __shared__ alignas(32) half left[16][16], right[16][16];
    __shared__ alignas(32) float result[16][16];
    const int top = 16 * (int)blockIdx.y, start = 16 * (int)blockIdx.x;
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> from_left;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> from_right;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;
    wmma::fill_fragment(sums, 0);
    for (int done = 0; done < k; done += 16) {
        CT(stage)(left, a + top * lda + done, lda, m - top, k - done);
        CT(stage)(right, b + done * ldb + start, ldb, k - done, n - start);
        __syncwarp(); // NOMUTATE(barrier): on the simulator, wmma's accesses order the warp
        wmma::load_matrix_sync(from_left, &left[0][0], 16);
        wmma::load_matrix_sync(from_right, &right[0][0], 16);
        wmma::mma_sync(sums, from_left, from_right, sums);
        __syncwarp(); // NOMUTATE(barrier): on the simulator, wmma's accesses order the warp
    }
    wmma::store_matrix_sync(&result[0][0], sums, 16, wmma::mem_row_major);
    __syncwarp(); // NOMUTATE(barrier): on the simulator, wmma's accesses order the warp
    for (int i = (int)threadIdx.x; i < 16 * 16; i += 32)
        if (top + i / 16 < m && start + i % 16 < n)
            c[(top + i / 16) * ldc + start + i % 16] = result[i / 16][i % 16];
}
