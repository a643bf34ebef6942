// Naming a CT_CUDA_STRUCT in a template asserts that its layout is the toolkit's. These assertions
// cover the rest.
#include <cuda/std/complex>

template <class Ours, class Theirs>
constexpr bool CT(is_like) = sizeof(Ours) == sizeof(Theirs) && alignof(Ours) == alignof(Theirs);

static_assert(CT(is_like) < ct_complex_half, cuda::std::complex < __half >>);
static_assert(CT(is_like) < ct_complex_bfloat16, cuda::std::complex < __nv_bfloat16 >>);
static_assert(CT(is_like) < ct_complex_float, cuda::std::complex < float >>);
static_assert(CT(is_like) < ct_complex_double, cuda::std::complex < double >>);

static __global__ void CT(measure)(uint64_t *out)
{
    out[0] = sizeof(T);
    out[1] = alignof(T);
}
