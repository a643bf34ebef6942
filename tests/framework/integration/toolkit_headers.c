/* A test file may call the CUDA runtime itself, whichever header it includes first. */
// %PARAM% TOOLKIT_FIRST toolkit_first 0:1
#if TOOLKIT_FIRST
#include <cuda_runtime_api.h>
#endif

#include <cuterion/cuterion.h>

#include <cuda_runtime_api.h>

CT_KERNEL(doubles, "toolkit_headers.inl", T value, T *out);

CT_TEST(toolkit_headers, share_their_types, "[integration]", CT_RUNS(doubles),
        CT_AXIS(T, float2, ulonglong4, ct_half2))
{
    int device = -1, warp_size = 0;
    cr_assert_eq(cudaGetDevice(&device), cudaSuccess);
    cr_assert_eq(cudaDeviceGetAttribute(&warp_size, cudaDevAttrWarpSize, device), cudaSuccess);

    ct_buffer *out = ct_alloc(p->T, 1);
    ct_launch(doubles, ct_grid(1, 1), ct_number(p->T, warp_size), out);
    ct_check(out, ct_constant(ct_number(p->T, 64), 1));
}
