/* kernel.h under nvcc. It includes nothing, because every kernel unit pays for what it parses. */
#ifndef CUTERION_INTERNAL_CUDA_KERNEL_H
#define CUTERION_INTERNAL_CUDA_KERNEL_H
#ifdef __CUDACC__

#define CT_INSTANCE_BEGIN_

#define CT_SHUFFLE_(kind, mask, value, operand) ct_shuffle_<kind>(mask, value, operand)
#define CT_LOAD_ACQUIRE_ ct_load_acquire_
#define CT_STORE_RELEASE_ ct_store_release_

enum { CT_SHUFFLE_INDEX_, CT_SHUFFLE_UP_, CT_SHUFFLE_DOWN_, CT_SHUFFLE_XOR_ };

template <int kind_, class Value_>
static __device__ __forceinline__ Value_ ct_shuffle_(unsigned mask, Value_ value, int operand)
{
    constexpr int count = (sizeof value + 3) / 4;
    unsigned words[count];
    words[count - 1] = 0;
    memcpy(words, &value, sizeof value);
    /* Unrolling the shuffles of a huge struct costs compile time and spills all the same. */
#pragma unroll(count <= 16 ? count : 1)
    for (int i = 0; i < count; ++i)
        words[i] = kind_ == CT_SHUFFLE_INDEX_  ? __shfl_sync(mask, words[i], operand)
                   : kind_ == CT_SHUFFLE_UP_   ? __shfl_up_sync(mask, words[i], operand)
                   : kind_ == CT_SHUFFLE_DOWN_ ? __shfl_down_sync(mask, words[i], operand)
                                               : __shfl_xor_sync(mask, words[i], operand);
    memcpy((void *)&value, words, sizeof value);
    return value;
}

template <class Word_> struct ct_is_word_ {
    static constexpr bool value = (sizeof(Word_) == 4 || sizeof(Word_) == 8) && Word_(1) / 2 == 0;
};

template <class Word_>
static __device__ __forceinline__ Word_ ct_load_acquire_(const volatile Word_ *pointer)
{
    static_assert(ct_is_word_<Word_>::value, "ct_load_acquire takes a 32- or 64-bit integer");
#if __CUDA_ARCH__ >= 700
    if (sizeof(Word_) == 4) {
        unsigned word;
        asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(word) : "l"(pointer) : "memory");
        return (Word_)word;
    }
    unsigned long long word;
    asm volatile("ld.acquire.gpu.u64 %0, [%1];" : "=l"(word) : "l"(pointer) : "memory");
#else
    Word_ word = *pointer;
    __threadfence();
#endif
    return (Word_)word;
}

template <class Word_, class Value_>
static __device__ __forceinline__ void ct_store_release_(volatile Word_ *pointer, Value_ value)
{
    static_assert(ct_is_word_<Word_>::value, "ct_store_release takes a 32- or 64-bit integer");
#if __CUDA_ARCH__ >= 700
    unsigned long long word = (unsigned long long)(Word_)value;
    if (sizeof(Word_) == 4)
        asm volatile("st.release.gpu.u32 [%0], %1;" ::"l"(pointer), "r"((unsigned)word) : "memory");
    else
        asm volatile("st.release.gpu.u64 [%0], %1;" ::"l"(pointer), "l"(word) : "memory");
#else
    __threadfence();
    *pointer = (Word_)value;
#endif
}

#endif
#endif
