/* The conversion behind ct_cast. C leaves a float that an integer cannot hold undefined, and
 * processors differ, so this gives a GPU's answer everywhere. */
#ifndef CUTERION_INTERNAL_CASTS_H
#define CUTERION_INTERNAL_CASTS_H

#include <cuterion/internal/common.h>

/** The 128-bit integers. */
__extension__ typedef __int128 ct_int128;
__extension__ typedef unsigned __int128 ct_uint128;

/* Each integer type, its name in a function's, the type of 32 bits or more that a GPU converts to
 * on the way, and that type's unsigned twin. */
#define CT_EACH_INTEGER_(X, from)                                                           \
    X(from, char, char, int, unsigned)                                                      \
    X(from, signed char, signed_char, int, unsigned)                                        \
    X(from, short, short, int, unsigned)                                                    \
    X(from, int, int, int, unsigned)                                                        \
    X(from, long, long, long, unsigned long)                                                \
    X(from, long long, long_long, long long, unsigned long long)                            \
    X(from, ct_int128, int128, ct_int128, ct_uint128)                                       \
    X(from, unsigned char, unsigned_char, unsigned, unsigned)                               \
    X(from, unsigned short, unsigned_short, unsigned, unsigned)                             \
    X(from, unsigned, unsigned, unsigned, unsigned)                                         \
    X(from, unsigned long, unsigned_long, unsigned long, unsigned long)                     \
    X(from, unsigned long long, unsigned_long_long, unsigned long long, unsigned long long) \
    X(from, ct_uint128, uint128, ct_uint128, ct_uint128)

/* The value saturates in the wide type, and a narrower type keeps the low bits of that. NaN gives 0
 * between 32-bit types, and otherwise the top bit alone, as PTX's `cvt` does. */
#define CT_DEFINE_TRUNCATION_(from, to, name, wide, bits)                  \
    CT_INLINE to ct_##name##_from_##from##_(from value)                    \
    {                                                                      \
        const bits top = (bits)1 << (8 * sizeof(bits) - 1);                \
        const bool is_signed = (wide)-1 < (wide)1;                         \
        if (value != value)                                                \
            return (to)(sizeof(from) == 4 && sizeof(bits) == 4 ? 0 : top); \
        if (value <= (is_signed ? -(from)top : 0))                         \
            return (to)(is_signed ? top : 0);                              \
        if ((is_signed ? value : value / 2) >= (from)top)                  \
            return (to)(is_signed ? top - 1 : ~(bits)0);                   \
        return (to)(wide)value;                                            \
    }
CT_EACH_INTEGER_(CT_DEFINE_TRUNCATION_, float)
CT_EACH_INTEGER_(CT_DEFINE_TRUNCATION_, double)

/* CT_FROM_NATIVE_ converts a value that C computes in, or a struct, to the type TO. */
#ifdef __cplusplus

#define CT_OVERLOAD_TRUNCATION_(from, to, name, wide, bits) \
    CT_INLINE to ct_truncate_(const to *, from value)       \
    {                                                       \
        return ct_##name##_from_##from##_(value);           \
    }
extern "C++" {
template <class To, class Native>
CT_INLINE const Native &ct_truncate_(const To *, const Native &value)
{
    return value;
}
CT_EACH_INTEGER_(CT_OVERLOAD_TRUNCATION_, float)
CT_EACH_INTEGER_(CT_OVERLOAD_TRUNCATION_, double)
}
#define CT_FROM_NATIVE_(TO, FROM, native) \
    ct_from_native_##TO##_(ct_truncate_((const TO *)nullptr, native))

#else

/* The type of a function stands for the pair of types. */
#define CT_SELECT_TRUNCATION_(from, to, name, wide, bits) to (*)(from) : ct_##name##_from_##from##_,
/* clang-format off */
#define CT_FROM_NATIVE_(TO, FROM, native)                                     \
    _Generic((TO (*)(__typeof__(ct_native_##FROM##_(*(const FROM *)0))))0,    \
             CT_EACH_INTEGER_(CT_SELECT_TRUNCATION_, float)                   \
             CT_EACH_INTEGER_(CT_SELECT_TRUNCATION_, double)                  \
             default: ct_from_native_##TO##_)(native)
/* clang-format on */

#endif

/* A pair of types may have a macro that puts another conversion second in this list. An e5m2 has,
 * since its infinities would not survive the way through a float. */
#define CT_CAST_(TO, FROM, value) \
    CT_SECOND_(CT_CAST_##TO##_##FROM##_, CT_CAST_THROUGH_NATIVE_, )(TO, FROM, value)
#define CT_CAST_ct_fp8_e5m2_ct_fp8_e5m2_ , CT_CAST_TO_ITSELF_

#define CT_CAST_THROUGH_NATIVE_(TO, FROM, value) \
    CT_FROM_NATIVE_(TO, FROM, ct_native_##FROM##_(value))
#define CT_CAST_TO_ITSELF_(TO, FROM, value) (value)
#define CT_SECOND_(...) CT_SECOND_OF_(__VA_ARGS__)
#define CT_SECOND_OF_(first, second, ...) second

#endif
