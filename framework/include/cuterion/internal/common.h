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

/* Where in a test a macro was used. */
typedef struct ct_site_ {
    const char *file;
    int line;
} ct_site_;

#define CT_HERE_ ((ct_site_){__FILE__, __LINE__})

#endif
