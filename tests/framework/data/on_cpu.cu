// The toolkit's layouts, conversions, sums and Philox need no GPU. Compiled as plain C++, this file
// has them beside the host's, and prints how many of each it compared and how many differ.
#include <cuda/std/complex>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <cuda_runtime.h>

#define QUALIFIERS static inline
#include <curand_kernel.h>

#include "elements/philox.h"
#include "near_ties.h"

#include <cuterion/narrow_floats.h>
#include <cuterion/types.h>

#include <stdio.h>

#define SAME_LAYOUT(ours, theirs) \
    static_assert(sizeof(ours) == sizeof(theirs) && alignof(ours) == alignof(theirs), #ours)

// Has the list header declare its own vectors, under other names.
#undef __VECTOR_TYPES_H__
#undef CT_CUDA_STRUCT
#define CT_CUDA_STRUCT(name, toolkit_type, ...) \
    struct our_##name {                         \
        __VA_ARGS__                             \
    };                                          \
    SAME_LAYOUT(our_##name, toolkit_type)
#include <cuterion/type_list.h>

SAME_LAYOUT(ct_complex_half, cuda::std::complex<__half>);
SAME_LAYOUT(ct_complex_bfloat16, cuda::std::complex<__nv_bfloat16>);
SAME_LAYOUT(ct_complex_float, cuda::std::complex<float>);
SAME_LAYOUT(ct_complex_double, cuda::std::complex<double>);

static long compared, different;

static void tally(double ours, double theirs)
{
    compared += 1;
    different += isnan(ours) ? !isnan(theirs) : memcmp(&ours, &theirs, sizeof ours) != 0;
}

static void report(const char *what, const char *type)
{
    printf("%s %s: %ld compared, %ld differ\n", type, what, compared, different);
    compared = different = 0;
}

template <class Theirs> static Theirs with_bits(unsigned bits)
{
    Theirs value;
    memcpy((void *)&value, &bits, sizeof value);
    return value;
}

template <class Theirs> static void compare_conversions(const char *type, ct_narrow_format_ format)
{
    for (unsigned bits = 0; bits < 1U << 8 * sizeof(Theirs); ++bits)
        tally(ct_narrow_decode_(format, bits), (float)with_bits<Theirs>(bits));
    report("widened", type);
    for (unsigned index = 0; index < NEAR_TIES << 8 * sizeof(Theirs); ++index) {
        const double number = near_tie(format, index / NEAR_TIES, index % NEAR_TIES);
        const float single = (float)number;
        tally(ct_narrow_decode_(format, ct_narrow_encode_(format, number)), (float)Theirs(number));
        tally(ct_narrow_decode_(format, ct_narrow_encode_(format, single)), (float)Theirs(single));
    }
    report("rounded", type);
}

#define COMPARE_SUMS(T, Theirs)                                                     \
    for (uint64_t sample = 0; sample < 1000000; ++sample) {                         \
        const uint32_t bits = (uint32_t)ct_philox(1, 0, sample);                    \
        const T a = {(uint16_t)bits}, b = {(uint16_t)(bits >> 16)};                 \
        tally(ct_cast(float, T, ct_add(T, a, b)),                                   \
              (float)__hadd(with_bits<Theirs>(a.bits), with_bits<Theirs>(b.bits))); \
    }                                                                               \
    report("added", #T)

static void compare_philox()
{
    for (uint64_t sample = 0; sample < 1000; ++sample) {
        const ct_uint128 drawn = ct_philox(2, 0, sample);
        const uint64_t seed = (uint64_t)drawn, subsequence = (uint64_t)(drawn >> 64);
        const uint64_t start = sample ? seed * subsequence / 8 : UINT32_MAX - 4;
        curandStatePhilox4_32_10_t state;
        curand_init(seed, subsequence, 4 * start, &state);
        for (unsigned word = 0; word < 64; ++word)
            tally((uint32_t)(ct_philox(seed, subsequence, start + word / 4) >> word % 4 * 32),
                  curand(&state));
    }
    report("drawn", "philox");
}

int main()
{
    compare_conversions<__half>("ct_half", ct_half_format_());
    compare_conversions<__nv_bfloat16>("ct_bfloat16", ct_bfloat16_format_());
    compare_conversions<__nv_fp8_e4m3>("ct_fp8_e4m3", ct_fp8_e4m3_format_());
    compare_conversions<__nv_fp8_e5m2>("ct_fp8_e5m2", ct_fp8_e5m2_format_());
    COMPARE_SUMS(ct_half, __half);
    COMPARE_SUMS(ct_bfloat16, __nv_bfloat16);
    compare_philox();
}
