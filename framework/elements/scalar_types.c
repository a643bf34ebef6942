/* The library's own descriptors of the scalars, for the values and buffers that it makes. */
#include "elements/type.h"

#include <cuterion/narrow_floats.h>

#define SCALARS(X)                          \
    X(CT_BOOL, bool, "bool")                \
    X(CT_UINT8, uint8_t, "uint8_t")         \
    X(CT_UINT16, uint16_t, "uint16_t")      \
    X(CT_UINT32, uint32_t, "uint32_t")      \
    X(CT_UINT64, uint64_t, "uint64_t")      \
    X(CT_UINT128, ct_uint128, "uint128")    \
    X(CT_INT8, int8_t, "int8_t")            \
    X(CT_INT16, int16_t, "int16_t")         \
    X(CT_INT32, int32_t, "int32_t")         \
    X(CT_INT64, int64_t, "int64_t")         \
    X(CT_INT128, ct_int128, "int128")       \
    X(CT_FP8_E4M3, ct_fp8_e4m3, "fp8_e4m3") \
    X(CT_FP8_E5M2, ct_fp8_e5m2, "fp8_e5m2") \
    X(CT_HALF, ct_half, "half")             \
    X(CT_BFLOAT16, ct_bfloat16, "bfloat16") \
    X(CT_FLOAT, float, "float")             \
    X(CT_DOUBLE, double, "double")

#define OPERATOR(scalar, T, operation, identity)                               \
    static void fold_##operation##_##scalar(void *total, const void *value)    \
    {                                                                          \
        *(T *)total = ct_##operation(T, *(const T *)total, *(const T *)value); \
    }                                                                          \
    static void identity_##operation##_##scalar(void *value)                   \
    {                                                                          \
        *(T *)value = ct_##identity(T);                                        \
    }

#define OPERATORS(scalar, T, text)    \
    OPERATOR(scalar, T, add, zero)    \
    OPERATOR(scalar, T, min, highest) \
    OPERATOR(scalar, T, max, lowest)

SCALARS(OPERATORS)

#define DESCRIPTOR(scalar, T, text)                                         \
    [scalar] = {                                                            \
        .name = text,                                                       \
        .size = sizeof(T),                                                  \
        .alignment = _Alignof(T),                                           \
        .lane_count = 1,                                                    \
        .lanes = &(const ct_lane){"", 0, scalar, 0, 0},                     \
        .fold_ = {fold_add_##scalar, fold_min_##scalar, fold_max_##scalar}, \
        .identity_ = {identity_add_##scalar, identity_min_##scalar, identity_max_##scalar}},

static const ct_type descriptors[] = {SCALARS(DESCRIPTOR)};

const ct_type *ct_scalar_type(ct_scalar scalar)
{
    return &descriptors[scalar];
}
