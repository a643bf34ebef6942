/* Types at run time, and the macros that declare new ones. */
#ifndef CUTERION_TYPES_H
#define CUTERION_TYPES_H

#include <cuterion/scalars.h>

CT_BEGIN_C_

/** What one lane holds. `char` is one of the 8-bit integers. */
typedef enum ct_scalar {
    CT_BOOL,
    CT_UINT8,
    CT_UINT16,
    CT_UINT32,
    CT_UINT64,
    CT_UINT128,
    CT_INT8,
    CT_INT16,
    CT_INT32,
    CT_INT64,
    CT_INT128,
    CT_FP8_E4M3,
    CT_FP8_E5M2,
    CT_HALF,
    CT_BFLOAT16,
    CT_FLOAT,
    CT_DOUBLE
} ct_scalar;

/** One scalar inside a type. */
typedef struct ct_lane {
    /** Such as ".y" or ".words[3]"; "" in a scalar type. */
    const char *name;
    uint32_t offset;
    ct_scalar scalar;
    /** A bit-field is `bit_width` bits of that scalar, from `bit_offset` up. Otherwise both are 0.
     */
    uint8_t bit_offset, bit_width;
} ct_lane;

/** The operators that ct_fold applies. */
typedef enum ct_operator { CT_SUM, CT_MIN, CT_MAX } ct_operator;

/** Describes a type to code that is compiled once: `p->T->size`. */
typedef struct ct_type {
    const char *name;
    size_t size, alignment, lane_count;
    const ct_lane *lanes;
    /* Indexed by ct_operator. */
    void (*fold_[3])(void *total, const void *value);
    void (*identity_[3])(void *value);
    bool has_own_limits_;
    /* NULL unless overridden. */
    void (*generate_)(void *value);
    bool (*equal_)(const void *actual, const void *expected);
    int (*print_)(char *text, size_t size, const void *value);
    bool (*less_)(const void *a, const void *b);
} ct_type;

/** The descriptor of a listed type, under any of its names: `ct_alloc(CT_TYPE(size_t), 100)`. */
#ifdef CT_STAMPED_
#define CT_TYPE(T) (__extension__ _Generic((T *)0 CT_TYPE_CHOICES_))
#else
#define CT_TYPE(T) CT_DESCRIPTOR_OF_(T)
#endif
#define CT_DESCRIPTOR_OF_(T) (&CT_OPERATOR_(type, T))

/** Declares a struct from its fields: listed types, arrays of them, and bit-fields.
 *
 *     CT_STRUCT(particle, float3 position; _Alignas(16) uint16_t flags[4];);
 *     CT_STRUCT(int4_pair, int8_t low : 4, high : 4;);
 */
#define CT_STRUCT(name, ...) CT_DECLARE_TYPE_(name, "", __VA_ARGS__)

/** As CT_STRUCT, for a type that CUDA has too. Under nvcc the name stands for `toolkit_type`, whose
 * layout must be the same. One with `::` in it may come from a header of the template.
 *
 *     CT_CUDA_STRUCT(int2, int2, _Alignas(8) int32_t x; int32_t y;);
 */
#define CT_CUDA_STRUCT(name, toolkit_type, ...) CT_DECLARE_TYPE_(name, #toolkit_type, __VA_ARGS__)

/** Declares in C an enum that a C++ library has, with the library's values, which nvcc checks. An
 * axis of these `enumerators` has the type `library_type` in a kernel.
 *
 *     CT_CUDA_ENUM(scan_way, cub::BlockScanAlgorithm, BLOCK_SCAN_RAKING);
 */
#define CT_CUDA_ENUM(name, library_type, /* enumerators */...) \
    CT_DECLARE_ENUM_(name, #library_type, __VA_ARGS__)

/** Replaces what a struct does by default with a CT_INLINE function from the same header:
 *
 *     add, sub, min, max     T function(T a, T b)
 *     zero, lowest, highest  T function(void)
 *     less                   bool function(T a, T b), which also gives `<` and `==` in C++
 *     generate               T function(T drawn), which makes a random value valid
 *     equal                  bool function(T actual, T expected)
 *     print                  int function(char *text, size_t size, T value), as snprintf
 *
 * A struct that has such a field follows all of them but `print` for that field.
 *
 *     CT_OVERRIDE(particle, add, merge_particles);
 */
#define CT_OVERRIDE(name, operation, function) CT_DECLARE_OVERRIDE_(name, operation, function)

#if defined(CT_SCANNING_) || defined(CT_STAMPED_)
#define CT_DECLARE_ENUM_(name, type, ...)                                         \
    CT_DECLARATION_(enum, enum_##name##_, (__VA_ARGS__), name, type, __VA_ARGS__) \
    CT_IF_STAMPED_(typedef enum name{__VA_ARGS__} name)
#elif defined(__CUDACC__)
#define CT_DECLARE_ENUM_(name, ...) struct ct_axes
#else
#define CT_DECLARE_ENUM_(name, type, ...) typedef enum name { __VA_ARGS__ } name
#endif

#if defined(CT_SCANNING_) || defined(CT_STAMPED_)
#define CT_DECLARE_TYPE_(name, ...)                                         \
    CT_DECLARATION_(type, type_##name##_, (__VA_ARGS__), name, __VA_ARGS__) \
    CT_IF_STAMPED_(CT_STRUCT_##name##_)
#define CT_DECLARE_OVERRIDE_(name, operation, function)                                        \
    CT_DECLARATION_(override, override_##name##_0_##operation##_, (function), name, operation, \
                    function)                                                                  \
    CT_IF_STAMPED_(struct ct_type)
#else
#define CT_DECLARE_OVERRIDE_(...) struct ct_type
#ifdef CT_KERNEL_UNIT_
/* A kernel unit defines just the types that it uses, so that a new type does not rebuild it. */
#define CT_DECLARE_TYPE_(...) struct ct_type
#else
#define CT_DECLARE_TYPE_(name, toolkit_type, ...) \
    typedef struct name {                         \
        __VA_ARGS__                               \
    } name
#endif
#endif

CT_END_C_

#ifdef CT_STAMPED_
#include <cuterion/internal/agreement.h>
#include <cuterion/internal/stamped.h>
CT_DESCRIPTORS_
#endif

#endif
