/* The scalar types, and the operators that every listed type has in kernels and test bodies.
 * On a vector, a complex number or a struct an operator works lane by lane. */
#ifndef CUTERION_SCALARS_H
#define CUTERION_SCALARS_H

#include <cuterion/internal/casts.h>

#include <float.h>
#include <limits.h>

/** `T sum = ct_add(T, a, b);` Integers wrap; the sum of two `bool`s is their "or". */
#define ct_add(T, a, b) CT_OPERATOR_(add, T)(a, b)
/** `T step = ct_sub(T, a, b);` */
#define ct_sub(T, a, b) CT_OPERATOR_(sub, T)(a, b)
/** `T least = ct_min(T, a, b);` Gives `a` unless `b` is less. */
#define ct_min(T, a, b) CT_OPERATOR_(min, T)(a, b)
/** `T most = ct_max(T, a, b);` Gives `a` unless `b` is greater. */
#define ct_max(T, a, b) CT_OPERATOR_(max, T)(a, b)
/** `T sum = ct_zero(T);` */
#define ct_zero(T) CT_OPERATOR_(zero, T)()
/** The least finite value: `T most = ct_lowest(T);` */
#define ct_lowest(T) CT_OPERATOR_(lowest, T)()
/** The greatest finite value: `T least = ct_highest(T);` */
#define ct_highest(T) CT_OPERATOR_(highest, T)()
/** Converts between two scalars, or from any type to itself: `ct_cast(float, T, in[i])`. A float
 * that an integer cannot hold gives what it gives on a GPU. */
#define ct_cast(TO, FROM, value) CT_CAST_(TO, FROM, value)

/* Both arguments are expanded by now, as in `ct_add(T, ...)` with `T` an axis. */
#define CT_OPERATOR_(operation, type) ct_##operation##_##type##_

/* One-word names for the two types that int64_t and uint64_t are not. */
typedef long long ct_llong_;
typedef unsigned long long ct_ullong_;

/* The operators of a type that C computes in. Signed integers add as `arithmetic`, which wraps. */
#define CT_NATIVE_SCALAR_(name, arithmetic, least, most) \
    CT_INLINE name ct_native_##name##_(name value)       \
    {                                                    \
        return value;                                    \
    }                                                    \
    CT_INLINE name ct_from_native_##name##_(name value)  \
    {                                                    \
        return value;                                    \
    }                                                    \
    CT_SCALAR_OPERATORS_(name, arithmetic, least, most)

#define CT_SCALAR_OPERATORS_(name, arithmetic, least, most)                  \
    CT_INLINE name ct_add_##name##_(name a, name b)                          \
    {                                                                        \
        return ct_from_native_##name##_((arithmetic)ct_native_##name##_(a) + \
                                        (arithmetic)ct_native_##name##_(b)); \
    }                                                                        \
    CT_INLINE name ct_sub_##name##_(name a, name b)                          \
    {                                                                        \
        return ct_from_native_##name##_((arithmetic)ct_native_##name##_(a) - \
                                        (arithmetic)ct_native_##name##_(b)); \
    }                                                                        \
    CT_INLINE name ct_min_##name##_(name a, name b)                          \
    {                                                                        \
        return ct_native_##name##_(b) < ct_native_##name##_(a) ? b : a;      \
    }                                                                        \
    CT_INLINE name ct_max_##name##_(name a, name b)                          \
    {                                                                        \
        return ct_native_##name##_(a) < ct_native_##name##_(b) ? b : a;      \
    }                                                                        \
    CT_SCALAR_CONSTANT_(name, zero, 0)                                       \
    CT_SCALAR_CONSTANT_(name, lowest, least)                                 \
    CT_SCALAR_CONSTANT_(name, highest, most)

#define CT_SCALAR_CONSTANT_(name, constant, value) \
    CT_INLINE name ct_##constant##_##name##_(void) \
    {                                              \
        return ct_from_native_##name##_(value);    \
    }

#define CT_INT128_MAX_ ((ct_int128)(~(ct_uint128)0 >> 1))

/* Kernels may name `int` and `unsigned` too. `bool` is a macro for `_Bool` before C23. */
#ifndef __cplusplus
CT_NATIVE_SCALAR_(_Bool, int, false, true)
#endif
#if defined(__cplusplus) || !defined(bool)
CT_NATIVE_SCALAR_(bool, int, false, true)
#endif
CT_NATIVE_SCALAR_(char, unsigned, CHAR_MIN, CHAR_MAX)
CT_NATIVE_SCALAR_(int, unsigned, INT_MIN, INT_MAX)
CT_NATIVE_SCALAR_(unsigned, unsigned, 0, UINT_MAX)
CT_NATIVE_SCALAR_(ct_llong_, unsigned long long, LLONG_MIN, LLONG_MAX)
CT_NATIVE_SCALAR_(ct_ullong_, unsigned long long, 0, ULLONG_MAX)
CT_NATIVE_SCALAR_(int8_t, unsigned, INT8_MIN, INT8_MAX)
CT_NATIVE_SCALAR_(int16_t, unsigned, INT16_MIN, INT16_MAX)
CT_NATIVE_SCALAR_(int32_t, uint32_t, INT32_MIN, INT32_MAX)
CT_NATIVE_SCALAR_(int64_t, uint64_t, INT64_MIN, INT64_MAX)
CT_NATIVE_SCALAR_(ct_int128, ct_uint128, -CT_INT128_MAX_ - 1, CT_INT128_MAX_)
CT_NATIVE_SCALAR_(uint8_t, unsigned, 0, UINT8_MAX)
CT_NATIVE_SCALAR_(uint16_t, unsigned, 0, UINT16_MAX)
CT_NATIVE_SCALAR_(uint32_t, uint32_t, 0, UINT32_MAX)
CT_NATIVE_SCALAR_(uint64_t, uint64_t, 0, UINT64_MAX)
CT_NATIVE_SCALAR_(ct_uint128, ct_uint128, 0, ~(ct_uint128)0)
CT_NATIVE_SCALAR_(float, float, -FLT_MAX, FLT_MAX)
CT_NATIVE_SCALAR_(double, double, -DBL_MAX, DBL_MAX)

#endif
