/* ct_assert. Under nvcc the first thread that fails leaves a record in a variable of its unit,
 * which the launch reads afterwards: a trap would take the context, and the record, with it. */
#ifndef CUTERION_INTERNAL_ASSERTION_H
#define CUTERION_INTERNAL_ASSERTION_H

#include <cuterion/internal/assertion_record.h>
#include <cuterion/internal/registry.h>

#define CT_ASSERT_FORM_(first, second, third, form, ...) form
#define CT_ASSERT_2_(...) \
    CT_STATIC_ASSERT_(0, "ct_assert takes a condition, or a value, an operator and a value")
#define CT_ASSERT_1_(condition)                                                                 \
    do {                                                                                        \
        if (!(condition))                                                                       \
            ct_fail_assertion_(__FILE__, __LINE__, #condition, CT_SHOWN_(0), CT_SHOWN_(0), ""); \
    } while (0)
#define CT_ASSERT_3_(left, relation, right)                                           \
    do {                                                                              \
        const CT_AUTO_ ct_left_ = (left);                                             \
        const CT_AUTO_ ct_right_ = (right);                                           \
        if (!(ct_left_ relation ct_right_))                                           \
            ct_fail_assertion_(__FILE__, __LINE__, #left " " #relation " " #right,    \
                               CT_SHOWN_(ct_left_), CT_SHOWN_(ct_right_), #relation); \
    } while (0)

#ifdef __CUDACC__

#ifndef CT_KERNEL_UNIT_
#include <stdio.h>
#endif

#define CT_AUTO_ auto
#define CT_SHOWN_ ct_show_

/* `cuterion stamp` looks for this name. */
static __device__ ct_assertion_ ct_failed_assertion_;
#undef CT_ASSERTION_RECORD_
#define CT_ASSERTION_RECORD_ &ct_failed_assertion_

template <bool> struct ct_flag_ {
};

static __device__ inline ct_shown_ ct_show_(double value)
{
    return {CT_SHOWN_DOUBLE_, (unsigned long long)__double_as_longlong(value)};
}

static __device__ inline ct_shown_ ct_show_(float value)
{
    return {CT_SHOWN_FLOAT_, ct_show_((double)value).bits_};
}

static __device__ inline ct_shown_ ct_show_(decltype(nullptr))
{
    return {CT_SHOWN_POINTER_, 0};
}

template <class Value_> static __device__ ct_shown_ ct_show_(Value_ *value)
{
    return {CT_SHOWN_POINTER_, (unsigned long long)value};
}

/* A class is a narrow float. */
template <class Value_> static __device__ ct_shown_ ct_show_(Value_ value, ct_flag_<true>)
{
    return ct_show_((float)value);
}

template <class Value_> static __device__ ct_shown_ ct_show_(Value_ value, ct_flag_<false>)
{
    const bool is_negative = (double)value < 0;
    const unsigned long long bits = (unsigned long long)value;
    /* Of 128 bits, the record holds only the size. */
    if (value != (is_negative ? (Value_)(long long)bits : (Value_)bits))
        return ct_show_((double)value);
    return {is_negative ? CT_SHOWN_SIGNED_ : CT_SHOWN_UNSIGNED_, bits};
}

template <class Value_> static __device__ ct_shown_ ct_show_(Value_ value)
{
    return ct_show_(value, ct_flag_<__is_class(Value_)>());
}

template <int size_> static __device__ void ct_keep_text_(char (&to)[size_], const char *from)
{
#pragma unroll 1
    for (int at = 0; at < size_ - 1 && from[at]; ++at)
        to[at] = from[at];
}

static __device__ __noinline__ __attribute__((unused)) void
ct_fail_assertion_(const char *file, int line, const char *text, ct_shown_ left, ct_shown_ right,
                   const char *relation)
{
    ct_assertion_ &record = ct_failed_assertion_;
    if (atomicAdd(&record.count_, 1ULL) == 0) {
        record.line_ = line;
        record.left_ = left;
        record.right_ = right;
        record.thread_ = {{threadIdx.x, threadIdx.y, threadIdx.z},
                          {blockDim.x, blockDim.y, blockDim.z}};
        record.block_ = {{blockIdx.x, blockIdx.y, blockIdx.z}, {gridDim.x, gridDim.y, gridDim.z}};
        ct_keep_text_(record.file_, file);
        ct_keep_text_(record.text_, text);
        ct_keep_text_(record.relation_, relation);
    }
#ifdef CT_KERNEL_UNIT_
    asm volatile("exit;" ::: "memory");
#else
    /* No launch of Cuterion's will read the record. */
    printf("%s:%d: ct_assert(%s) is false\n", file, line, text);
    __trap();
#endif
}

#elif !defined(__cplusplus)

#define CT_AUTO_ __auto_type

// clang-format off
#define CT_SHOWN_(value)                                                                         \
    _Generic((value) + 0, float: ct_show_float_, double: ct_show_double_,                        \
             int: ct_show_signed_, long: ct_show_signed_, long long: ct_show_signed_,            \
             __int128_t: ct_show_signed_, unsigned: ct_show_unsigned_,                           \
             unsigned long: ct_show_unsigned_, unsigned long long: ct_show_unsigned_,            \
             __uint128_t: ct_show_unsigned_, default: ct_show_pointer_)(value)
// clang-format on

ct_shown_ ct_show_float_(float value);
ct_shown_ ct_show_double_(double value);
ct_shown_ ct_show_signed_(__int128_t value);
ct_shown_ ct_show_unsigned_(__uint128_t value);
ct_shown_ ct_show_pointer_(const volatile void *value);

CT_NORETURN_ void ct_fail_assertion_(const char *file, int line, const char *text, ct_shown_ left,
                                     ct_shown_ right, const char *relation);

#endif
#endif
