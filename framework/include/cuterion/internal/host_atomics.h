/* CUDA's atomics and fences for a C compiler. Only one fiber runs at a time, so plain accesses are
 * atomic; the work is in telling the scheduler. Each takes the types that CUDA's takes. */
#ifndef CUTERION_INTERNAL_HOST_ATOMICS_H
#define CUTERION_INTERNAL_HOST_ATOMICS_H

#include <cuterion/internal/host_calls.h>

#define CT_PAUSE_() ct_host_poll_(CT_KERNEL_SITE_, NULL)
// NOLINTBEGIN(bugprone-reserved-identifier): these are the names that CUDA has.
#define __threadfence() CT_PAUSE_()
#define __threadfence_block() CT_PAUSE_()
#define __threadfence_system() CT_PAUSE_()
#define __nanosleep(nanoseconds) ((void)(nanoseconds), CT_PAUSE_())
// NOLINTEND(bugprone-reserved-identifier)

// clang-format off
#define CT_UNSIGNED_ unsigned *: 1
#define CT_32_BITS_ int *: 1, CT_UNSIGNED_
#define CT_WORDS_ CT_32_BITS_, unsigned long long *: 1
#define CT_ALL_WORDS_ CT_WORDS_, long long *: 1
#define CT_ADDABLE_ CT_WORDS_, float *: 1, double *: 1
#define CT_EXCHANGEABLE_ CT_WORDS_, float *: 1
#define CT_COMPARABLE_ CT_WORDS_, unsigned short *: 1
// clang-format on

/* Stores `result`, an expression of ct_old_ and ct_operand_, and gives the old value. */
#define CT_ATOMIC_(types, counts, pointer, operand, result)      \
    __extension__({                                              \
        __auto_type ct_target_ = (pointer);                      \
        _Static_assert(_Generic(ct_target_, types, default : 0), \
                       "CUDA has no such atomic for this type"); \
        __typeof__(*ct_target_) ct_operand_ = (operand);         \
        ct_host_poll_(CT_KERNEL_SITE_, ct_target_);              \
        __typeof__(*ct_target_) ct_old_ = *ct_target_;           \
        *ct_target_ = (result);                                  \
        if (*ct_target_ != ct_old_)                              \
            ct_host_changed_(ct_target_, counts);                \
        ct_old_;                                                 \
    })

/* Integer sums wrap, as on a GPU. */
#define CT_WRAPPING_OLD_ _Generic(ct_old_, int : (unsigned)ct_old_, default : ct_old_)

CT_BUILTIN_ float ct_flushed_(float value)
{
    return __builtin_fabsf(value) < __FLT_MIN__ ? __builtin_copysignf(0, value) : value;
}

/* In global memory, a GPU's atomic sum of floats takes and gives subnormals as zero. */
CT_BUILTIN_ float ct_atomic_sum_(const void *target, float old, float operand)
{
    return ct_host_is_shared_(target) ? old + operand
                                      : ct_flushed_(ct_flushed_(old) + ct_flushed_(operand));
}

// clang-format off
#define atomicAdd(pointer, value)                                                              \
    CT_ATOMIC_(CT_ADDABLE_, true, pointer, value,                                              \
               _Generic(ct_old_,                                                               \
                        float: ct_atomic_sum_(ct_target_, (float)ct_old_, (float)ct_operand_), \
                        default: CT_WRAPPING_OLD_ + ct_operand_))
// clang-format on
#define atomicSub(pointer, value) \
    CT_ATOMIC_(CT_32_BITS_, true, pointer, value, CT_WRAPPING_OLD_ - ct_operand_)
#define atomicInc(pointer, limit) \
    CT_ATOMIC_(CT_UNSIGNED_, true, pointer, limit, ct_old_ >= ct_operand_ ? 0 : ct_old_ + 1)
#define atomicDec(pointer, limit)                  \
    CT_ATOMIC_(CT_UNSIGNED_, true, pointer, limit, \
               ct_old_ == 0 || ct_old_ > ct_operand_ ? ct_operand_ : ct_old_ - 1)
#define atomicExch(pointer, value) CT_ATOMIC_(CT_EXCHANGEABLE_, false, pointer, value, ct_operand_)
#define atomicMin(pointer, value) \
    CT_ATOMIC_(CT_ALL_WORDS_, false, pointer, value, ct_operand_ < ct_old_ ? ct_operand_ : ct_old_)
#define atomicMax(pointer, value) \
    CT_ATOMIC_(CT_ALL_WORDS_, false, pointer, value, ct_operand_ > ct_old_ ? ct_operand_ : ct_old_)
#define atomicAnd(pointer, value) \
    CT_ATOMIC_(CT_ALL_WORDS_, false, pointer, value, (ct_old_) & (ct_operand_))
#define atomicOr(pointer, value) \
    CT_ATOMIC_(CT_ALL_WORDS_, false, pointer, value, ct_old_ | ct_operand_)
#define atomicXor(pointer, value) \
    CT_ATOMIC_(CT_ALL_WORDS_, false, pointer, value, ct_old_ ^ ct_operand_)
#define atomicCAS(pointer, expected, value)                          \
    __extension__({                                                  \
        __typeof__(*(pointer)) ct_expected_ = (expected);            \
        CT_ATOMIC_(CT_COMPARABLE_, false, pointer, value,            \
                   ct_old_ == ct_expected_ ? ct_operand_ : ct_old_); \
    })

// clang-format off
#define CT_REQUIRE_WORD_(word)                                                                 \
    _Static_assert(_Generic(word, int: 1, unsigned: 1, long: 1, unsigned long: 1,              \
                            long long: 1, unsigned long long: 1, default: 0),                  \
                   "ct_load_acquire and ct_store_release take a 32- or 64-bit integer")
// clang-format on

#define CT_LOAD_ACQUIRE_(pointer)                   \
    __extension__({                                 \
        __auto_type ct_source_ = (pointer);         \
        CT_REQUIRE_WORD_(*ct_source_);              \
        ct_host_poll_(CT_KERNEL_SITE_, ct_source_); \
        *ct_source_;                                \
    })

#define CT_STORE_RELEASE_(pointer, value)           \
    __extension__({                                 \
        __auto_type ct_target_ = (pointer);         \
        CT_REQUIRE_WORD_(*ct_target_);              \
        __typeof__(+*ct_target_) ct_new_ = (value); \
        ct_host_poll_(CT_KERNEL_SITE_, ct_target_); \
        bool ct_differs_ = *ct_target_ != ct_new_;  \
        *ct_target_ = ct_new_;                      \
        if (ct_differs_)                            \
            ct_host_changed_(ct_target_, false);    \
    })

#endif
