/* What the files that `cuterion stamp` writes have in common. */
#ifndef CUTERION_INTERNAL_STAMPED_H
#define CUTERION_INTERNAL_STAMPED_H

#include <cuterion/internal/registry.h>
#include <cuterion/scalars.h>

#include <string.h>

/* Types */

#ifdef __CUDACC__
/* For libraries that use operators. As templates, they give way to any that a project has. */
#define CT_INFIX_(T, Result, symbol, ...)                                                        \
    template <int = 0> inline __host__ __device__ Result operator symbol(const T &a, const T &b) \
    {                                                                                            \
        return __VA_ARGS__;                                                                      \
    }
#define CT_PLUS_(T) CT_INFIX_(T, T, +, ct_add(T, a, b))
#define CT_INFIXES_(T)                                                     \
    CT_PLUS_(T)                                                            \
    CT_INFIX_(T, bool, <, ct_less_##T##_(a, b))                            \
    CT_INFIX_(T, bool, >, ct_less_##T##_(b, a))                            \
    CT_INFIX_(T, bool, ==, !ct_less_##T##_(a, b) && !ct_less_##T##_(b, a)) \
    CT_INFIX_(T, bool, !=, ct_less_##T##_(a, b) || ct_less_##T##_(b, a))
#else
#define CT_INFIXES_(T)
#endif

#define CT_LESS_SCALAR_(T, a, b) (CT_OPERATOR_(native, T)(a) < CT_OPERATOR_(native, T)(b))
#define CT_LESS_STRUCT_(T, a, b) CT_OPERATOR_(less, T)(a, b)
#define CT_DECIDE_(LESS, T, a, b)       \
    if (LESS(T, a, b) || LESS(T, b, a)) \
        return LESS(T, a, b);

/* The limits of a bit-field of `bits` bits. */
#define CT_IS_SIGNED_(T) (!((T)-1 > (T)0))
#define CT_HIGHEST_BITS_(T, bits) ((T)(~0ULL >> (64 - (bits)) >> CT_IS_SIGNED_(T)))
#define CT_LOWEST_BITS_(T, bits) ((T)(CT_IS_SIGNED_(T) ? ~(~0ULL >> (64 - (bits)) >> 1) : 0))

/* Unrolled, the loop over a 1 KB array would take nvcc minutes. */
#ifdef __CUDA_ARCH__
#define CT_ROLLED_ _Pragma("unroll 1")
#else
#define CT_ROLLED_
#endif

/* nvcc 13.0 can give two large structs that are passed by value the same stack slot. */
#ifdef __cplusplus
#define CT_OPERAND_(T) const T &
#else
#define CT_OPERAND_(T) T
#endif

#define CT_STRUCT_PROTOTYPES_(T)                                       \
    CT_INLINE T ct_add_##T##_(CT_OPERAND_(T) a, CT_OPERAND_(T) b);     \
    CT_INLINE T ct_sub_##T##_(CT_OPERAND_(T) a, CT_OPERAND_(T) b);     \
    CT_INLINE T ct_min_##T##_(CT_OPERAND_(T) a, CT_OPERAND_(T) b);     \
    CT_INLINE T ct_max_##T##_(CT_OPERAND_(T) a, CT_OPERAND_(T) b);     \
    CT_INLINE bool ct_less_##T##_(CT_OPERAND_(T) a, CT_OPERAND_(T) b); \
    CT_INLINE T ct_zero_##T##_(void);                                  \
    CT_INLINE T ct_lowest_##T##_(void);                                \
    CT_INLINE T ct_highest_##T##_(void);                               \
    CT_INLINE T ct_native_##T##_(T value)                              \
    {                                                                  \
        return value;                                                  \
    }                                                                  \
    CT_INLINE T ct_from_native_##T##_(T value)                         \
    {                                                                  \
        return value;                                                  \
    }                                                                  \
    CT_INFIXES_(T)

#define CT_DESCRIPTOR_(T) __attribute__((unused)) static const ct_type CT_OPERATOR_(type, T)
#define CT_LANES_(T) static const ct_lane CT_OPERATOR_(lanes, T)[]

#define CT_ADAPT_OPERATOR_(T, operation, identity)                                   \
    CT_INLINE void CT_OPERATOR_(fold_##operation, T)(void *total, const void *value) \
    {                                                                                \
        *(T *)total = ct_##operation(T, *(const T *)total, *(const T *)value);       \
    }                                                                                \
    CT_INLINE void CT_OPERATOR_(identity_##operation, T)(void *value)                \
    {                                                                                \
        *(T *)value = ct_##identity(T);                                              \
    }

#define CT_ADAPT_GENERATE_(T, function)                         \
    CT_INLINE void CT_OPERATOR_(adapt_generate, T)(void *value) \
    {                                                           \
        *(T *)value = function(*(const T *)value);              \
    }

#define CT_ADAPT_EQUAL_(T, function)                                                      \
    CT_INLINE bool CT_OPERATOR_(adapt_equal, T)(const void *actual, const void *expected) \
    {                                                                                     \
        return function(*(const T *)actual, *(const T *)expected);                        \
    }

#define CT_ADAPT_LESS_(T)                                                    \
    CT_INLINE bool CT_OPERATOR_(adapt_less, T)(const void *a, const void *b) \
    {                                                                        \
        return CT_OPERATOR_(less, T)(*(const T *)a, *(const T *)b);          \
    }

#define CT_ADAPT_PRINT_(T, function)                                                       \
    CT_INLINE int CT_OPERATOR_(adapt_print, T)(char *text, size_t size, const void *value) \
    {                                                                                      \
        return function(text, size, *(const T *)value);                                    \
    }

#define CT_DESCRIBE_(T, ...)                                                             \
    CT_ADAPT_OPERATOR_(T, add, zero)                                                     \
    CT_ADAPT_OPERATOR_(T, min, highest)                                                  \
    CT_ADAPT_OPERATOR_(T, max, lowest)                                                   \
    CT_DESCRIPTOR_(T) = {.size = sizeof(T),                                              \
                         .alignment = _Alignof(T),                                       \
                         .lane_count = sizeof CT_OPERATOR_(lanes, T) / sizeof(ct_lane),  \
                         .lanes = CT_OPERATOR_(lanes, T),                                \
                         .fold_ = {CT_OPERATOR_(fold_add, T), CT_OPERATOR_(fold_min, T), \
                                   CT_OPERATOR_(fold_max, T)},                           \
                         .identity_ = {CT_OPERATOR_(identity_add, T),                    \
                                       CT_OPERATOR_(identity_min, T),                    \
                                       CT_OPERATOR_(identity_max, T)},                   \
                         __VA_ARGS__}

/* Tests */

#define CT_RUN_(name, body)                     \
    static void name(const void *ct_axes_)      \
    {                                           \
        body((const struct ct_axes *)ct_axes_); \
    }

/* Kernels */

#ifdef __CUDACC__
template <class A, class B> struct ct_same_ {
    enum { value = false };
};
template <class A> struct ct_same_<A, A> {
    enum { value = true };
};
#define CT_HAS_TYPE_(function, ...) (ct_same_<decltype(&function), __VA_ARGS__>::value)
#define CT_EXPORT_KERNEL_(name, call)                                                   \
    extern "C" const ct_instance_ ct_instance_##name = {(const void *)name, NULL, NULL, \
                                                        CT_ASSERTION_RECORD_};
#define CT_EXPORT_FUNCTION_(name)                                                    \
    extern "C" const ct_instance_ ct_instance_##name = {NULL, NULL, ct_adapt_##name, \
                                                        CT_ASSERTION_RECORD_};
#else
#define CT_HAS_TYPE_(function, ...) __builtin_types_compatible_p(__typeof__(&function), __VA_ARGS__)
#define CT_INSTANCE_MEMORY_ CT_INSTANCE_SHARED_, .kernel_count = CT_KERNEL_COUNT_
#define CT_EXPORT_KERNEL_(name, call)                \
    static void ct_adapt_##name(void **ct_arguments) \
    {                                                \
        (void)ct_arguments;                          \
        call;                                        \
    }                                                \
    const ct_instance_ ct_instance_##name = {.enter = ct_adapt_##name, CT_INSTANCE_MEMORY_};
#define CT_EXPORT_FUNCTION_(name) \
    const ct_instance_ ct_instance_##name = {.call = ct_adapt_##name, CT_INSTANCE_MEMORY_};
#endif

#define CT_REQUIRE_SIGNATURE_(name, title, ...)        \
    CT_STATIC_ASSERT_(CT_HAS_TYPE_(name, __VA_ARGS__), \
                      "the parameters of " title " differ between its template and its test")

#endif
