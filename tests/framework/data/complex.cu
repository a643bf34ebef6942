#include <cuda/std/complex>

static __global__ void CT(conjugate)(const T *in, T *out)
{
    using complex = cuda::std::complex<decltype(in->re)>;
    const complex value = *(const complex *)in;
    *(complex *)out = complex(value.real(), -value.imag());
}
