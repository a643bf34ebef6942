/* Spellings that differ between C, C++ and CUDA. Names that end in `_` are private. */
#ifndef CUTERION_INTERNAL_COMMON_H
#define CUTERION_INTERNAL_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define CT_BEGIN_C_ extern "C" {
#define CT_END_C_ }
#define CT_STATIC_ASSERT_ static_assert
#else
#define CT_BEGIN_C_
#define CT_END_C_
#define CT_STATIC_ASSERT_ _Static_assert
#endif

#if defined(__cplusplus) && !defined(_Alignas)
#define _Alignas alignas /* NOLINT(*-reserved-identifier, cert-dcl*): field lists are C */
#endif

/** Marks a small function that kernels and test bodies both call.
 *
 *     CT_INLINE int twice(int value) { return 2 * value; }
 */
#ifdef __CUDACC__
#define CT_INLINE static inline __host__ __device__ __attribute__((unused))
#else
#define CT_INLINE static inline __attribute__((unused))
#endif

#define CT_PRINTF_(format_index) __attribute__((format(printf, format_index, format_index + 1)))
#define CT_NORETURN_ __attribute__((noreturn))
#define CT_PASTE_(left, right) CT_PASTE_NOW_(left, right)
#define CT_PASTE_NOW_(left, right) left##right

/* What a declaring macro, such as CT_TEST, leaves behind. For `cuterion stamp` it is a marker. For
 * the compiler it is the check that the stamp saw it too, and its words, which agreement.h
 * compares. `key` is unique to the declaration; `words` are its arguments, in parentheses. */
#define CT_DECLARATION_(...) CT_DECLARATION_NOW_(__VA_ARGS__)
#if defined(CT_SCANNING_)
#define CT_DECLARATION_NOW_(kind, key, words, ...) \
    ct_scan_##kind##_(__FILE__, __LINE__, key, #words, __VA_ARGS__)
#elif defined(CT_STAMPED_)
#define CT_DECLARATION_NOW_(kind, key, words, ...)                                     \
    CT_STATIC_ASSERT_(CT_IS_ANNOUNCED_(ct_stamped_##key),                              \
                      "`cuterion stamp` did not see this declaration" CT_SAME_FLAGS_); \
    __extension__ static const char ct_words_##key[] __attribute__((unused)) = #words;
#else
#define CT_DECLARATION_NOW_(...)                                                             \
    CT_STATIC_ASSERT_(0, "a file that declares tests or kernels is built through `cuterion " \
                         "stamp`");
#endif

#ifdef CT_STAMPED_
#define CT_IF_STAMPED_(...) __VA_ARGS__
#else
#define CT_IF_STAMPED_(...)
#endif

#define CT_SAME_FLAGS_ "; give it the same flags as the compiler"
/* The stamp defines the announcement as `, 1`. */
#define CT_IS_ANNOUNCED_(announcement) CT_ANNOUNCED_VALUE_(announcement, 0, )
#define CT_ANNOUNCED_VALUE_(first, second, ...) second

/* Where in a test a macro was used. */
typedef struct ct_site_ {
    const char *file;
    int line;
} ct_site_;

#define CT_HERE_ ((ct_site_){__FILE__, __LINE__})

#endif
