/* ct_half, ct_bfloat16, ct_fp8_e4m3 and ct_fp8_e5m2. Under nvcc each is the toolkit's own type;
 * elsewhere it is a struct of the same layout, so that arithmetic goes through ct_add, ct_cast and
 * the rest, which give the toolkit's bits. */
#ifndef CUTERION_NARROW_FLOATS_H
#define CUTERION_NARROW_FLOATS_H

#include <cuterion/scalars.h>

#ifdef __CUDACC__

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#define CT_NARROW_TYPE_(name, toolkit_type, bits_type)                            \
    typedef toolkit_type name;                                                    \
    CT_INLINE float ct_native_##name##_(name value)                               \
    {                                                                             \
        return (float)value;                                                      \
    }                                                                             \
    CT_INLINE name ct_from_native_##name##_(float value)                          \
    {                                                                             \
        return name(value);                                                       \
    }                                                                             \
    template <class Native> CT_INLINE name ct_from_native_##name##_(Native value) \
    {                                                                             \
        return name((double)value);                                               \
    }

#else

#include <cuterion/internal/narrow.h>

#define CT_NARROW_TYPE_(name, toolkit_type, bits_type)                               \
    typedef struct name {                                                            \
        bits_type bits;                                                              \
    } name;                                                                          \
    CT_INLINE float ct_native_##name##_(name value)                                  \
    {                                                                                \
        return (float)ct_narrow_decode_(name##_format_(), value.bits);               \
    }                                                                                \
    CT_INLINE name ct_from_native_##name##_(double value)                            \
    {                                                                                \
        const name result = {(bits_type)ct_narrow_encode_(name##_format_(), value)}; \
        return result;                                                               \
    }

#endif

/* A float has over twice the digits of each, so a sum rounded through it is rounded correctly. */
#define CT_NARROW_SCALAR_(name, toolkit_type, bits_type, most) \
    CT_NARROW_TYPE_(name, toolkit_type, bits_type)             \
    CT_SCALAR_OPERATORS_(name, float, -(most), most)

/** IEEE's 16-bit float, bfloat16, and the two 8-bit floats. */
CT_NARROW_SCALAR_(ct_half, __half, uint16_t, 65504.0F)
CT_NARROW_SCALAR_(ct_bfloat16, __nv_bfloat16, uint16_t, 3.38953139e38F)
CT_NARROW_SCALAR_(ct_fp8_e4m3, __nv_fp8_e4m3, uint8_t, 448.0F)
CT_NARROW_SCALAR_(ct_fp8_e5m2, __nv_fp8_e5m2, uint8_t, 57344.0F)

#ifdef __CUDACC__
#include <cuterion/internal/stamped.h>
CT_PLUS_(ct_fp8_e4m3)
CT_PLUS_(ct_fp8_e5m2)
#endif

#endif
