/* Expressions, and what a GPU makes of them. */
#ifndef KNOWN_ANSWERS_H
#define KNOWN_ANSWERS_H

// clang-format off
/* X(expression, value). `zero` is a float that the compiler cannot fold. */
#define INTRINSICS(X)                                                                   \
    X(warpSize, 32)                                                                     \
    X(__popc(0x80000007), 4)                                                            \
    X(__popcll(0xf000000000000001), 5)                                                  \
    X(__clz(0), 32)                                                                     \
    X(__clz(-1), 0)                                                                     \
    X(__clz(5), 29)                                                                     \
    X(__clzll(0), 64)                                                                   \
    X(__clzll(1LL << 40), 23)                                                           \
    X(__ffs(0), 0)                                                                      \
    X(__ffs(0x80000000), 32)                                                            \
    X(__ffsll(1LL << 40), 41)                                                           \
    X(__brev(0x80000016), 0x68000001)                                                   \
    X(__brevll(0x8000000000000016), 0x6800000000000001)                                 \
    X(__mulhi(-3, 1 << 30), -1)                                                         \
    X(__umulhi(0xffffffff, 16), 15)                                                     \
    X(__float_as_int(-2.0F), -0x40000000)                                               \
    X(__float_as_uint(-2.0F), 0xc0000000)                                               \
    X(__int_as_float(0x40400000), 3)                                                    \
    X(__uint_as_float(0xc0400000), -3)                                                  \
    X(__double_as_longlong(1.0), 0x3ff0000000000000)                                    \
    X(__longlong_as_double(0x4014000000000000), 5)                                      \
    X(min(-3, max(2, 7)), -3)                                                           \
    X(min(-1, 2U), 2)                                                                   \
    X(max(1LL << 40, 3LL), 1LL << 40)                                                   \
    X(min(NAN, 4.0F) + min(4.0F, NAN) + max(NAN, 4.0F) + max(4.0F, NAN), 16)            \
    X(__float_as_uint(min(zero, -zero)) & __float_as_uint(min(-zero, zero)), 1U << 31)  \
    X(__float_as_uint(max(zero, -zero)) | __float_as_uint(max(-zero, zero)), 0)         \
    X(roundf(1000 * rsqrtf(16)), 250)                                                   \
    X(round(1000 * rsqrt(25.0)), 200)                                                   \
    X(roundf(1000 * __expf(1)), 2718)                                                   \
    X(roundf(__exp10f(3) + __powf(2, 5)), 1032)                                         \
    X(roundf(1000 * __logf(2)), 693)                                                    \
    X(roundf(10 * __log2f(8) + __log10f(100)), 32)                                      \
    X(roundf(1000 * __sinf(1)), 841)                                                    \
    X(roundf(1000 * __cosf(1)), 540)                                                    \
    X(roundf(1000 * __tanf(1)), 1557)                                                   \
    X(roundf(100 * __fdividef(1, 4)), 25)                                               \
    X(4 * (__saturatef(7) + __saturatef(-7) + __saturatef(0.25F) + __saturatef(NAN)), 5)\
    X(__fadd_rn(16777216, 1), 16777216)                                                 \
    X(__fmul_rn(__fsub_rn(9, 2), __fdiv_rn(9, 3)), 21)                                  \
    X(__fmaf_rn(__fsqrt_rn(9), __frcp_rn(0.25F), 1), 13)                                \
    X(4 * abs(zero - 2.75F), 11)                                                        \
    X(2 * abs(zero - 0.5), 1)                                                           \
    X(abs((long)zero - 5000000000L) + abs((long long)zero - 5000000000LL), 10000000000) \
    X(abs((short)(zero - 3)), 3)                                                        \
    X(isinf(zero - INFINITY) + isnan(zero + NAN) + isfinite(zero), 3)                   \
    X(signbit(zero - 1) + signbit(zero - 1.0) + sizeof(isnan(zero)), 3)                 \
    X(__float_as_uint(nextafter(zero + 1, 2.0F)), 0x3f800001)                           \
    X(sizeof(exp(zero)) + sizeof(rsqrt(zero)) + sizeof(fmax(zero, zero)), 12)           \
    X(sizeof(sqrt(zero)) + sizeof(ldexp(zero, 1)) + sizeof(fma(zero, zero, zero)), 12)  \
    X(sizeof(sqrt(4)) + sizeof(pow(zero, 2)) + sizeof(fmin(zero, 1.0)), 24)             \
    X(4 * deduced(zero + 0.75F), 3)                                                     \
    X(__float_as_uint(fminf(zero, -zero)) & __float_as_uint(fmin(-zero, zero)), 1U << 31) \
    X(__float_as_uint(fmaxf(zero, -zero)) | __float_as_uint(fmax(-zero, zero)), 0)      \
    X(__double_as_longlong(fmin((double)zero, -(double)zero)), INT64_MIN)               \
    X(__float_as_uint(sqrtf(zero - 1)) & __float_as_uint(sqrt(zero - 1)), 0x7fffffff)   \
    X(__float_as_uint(rsqrtf(zero - 1)) & __float_as_uint(__logf(zero - 1)), 0x7fffffff)\
    X(__float_as_uint(__fdiv_rn(zero, zero)), 0x7fffffff)                               \
    X(__float_as_uint(__saturatef(-zero)), 0)                                           \
    X(isnan(__powf(zero - 2, zero + 2)) + isnan(__powf(zero, zero)), 2)                 \
    X(__fdividef(zero + 1e38F, zero + 2e38F) == 0, 1)                                   \
    X(roundf(1000 * __sinf(zero + 1e7F)), 1000)                                         \
    X(roundf(1e5F * __cosf(zero + 1e5F)), -99908)                                       \
    X(__fadd_rn(__fmul_rn(zero + 0x1.001p0F, zero + 0x1.001p0F), -0x1.002p0F) == 0, 1)  \
    X(lrintf(zero + 1e30F), INT64_MAX)                                                  \
    X(llround(zero + 1e30), INT64_MAX)                                                  \
    X(llrint(zero - 1e30), INT64_MIN)                                                   \
    X(lroundf(zero + NAN), INT64_MIN)                                                   \
    X(lrint(zero + 2.5) + 10 * lround(zero + 2.5), 32)                                  \
    X(__float_as_uint(atomic_sum((float *)out, zero + 1e-40F)), 0)                      \
    X(__float_as_uint(atomic_sum(&shared, zero + 1e-40F)), 71362)

/* X(type, value before, call on `cell`, value after). Each call returns the value before. */
#define ATOMICS(X)                                                                      \
    X(int, INT32_MAX, atomicAdd(cell, 1), INT32_MIN)                                    \
    X(unsigned long long, 0xffffffff, atomicAdd(cell, 1), 0x100000000)                  \
    X(float, 3, atomicAdd(cell, 4.0F), 7)                                               \
    X(double, 3, atomicAdd(cell, 1e10), 10000000003)                                    \
    X(int, INT32_MIN, atomicSub(cell, 1), INT32_MAX)                                    \
    X(unsigned, 0, atomicSub(cell, 1), 0xffffffff)                                      \
    X(float, 3, atomicExch(cell, -5.0F), -5)                                            \
    X(int, 3, atomicMin(cell, -1), -1)                                                  \
    X(unsigned, 3, atomicMin(cell, 0xffffffff), 3)                                      \
    X(long long, -3, atomicMax(cell, 2), 2)                                             \
    X(unsigned, 12, atomicAnd(cell, 10), 8)                                             \
    X(int, 12, atomicOr(cell, 10), 14)                                                  \
    X(unsigned long long, 12, atomicXor(cell, 10), 6)                                   \
    X(int, 3, atomicCAS(cell, 3, 9), 9)                                                 \
    X(unsigned short, 3, atomicCAS(cell, 4, 9), 3)                                      \
    X(unsigned, 3, atomicInc(cell, 4), 4)                                               \
    X(unsigned, 4, atomicInc(cell, 4), 0)                                               \
    X(unsigned, 3, atomicDec(cell, 4), 2)                                               \
    X(unsigned, 0, atomicDec(cell, 4), 4)                                               \
    X(unsigned, 9, atomicDec(cell, 4), 4)

/* X(call by `rank` of a whole warp, what it gets) */
#define WARP_CALLS(X)                                                                   \
    X(__shfl_sync(FULL, rank, 3), 3)                                                    \
    X(__shfl_sync(FULL, rank, rank - 1), (rank + 31) % 32)                              \
    X(__shfl_sync(FULL, rank, 11, 8), rank / 8 * 8 + 3)                                 \
    X(__shfl_up_sync(FULL, rank, 3), rank < 3 ? rank : rank - 3)                        \
    X(__shfl_up_sync(FULL, rank, 3, 8), rank % 8 < 3 ? rank : rank - 3)                 \
    X(__shfl_down_sync(FULL, rank, 3), rank > 28 ? rank : rank + 3)                     \
    X(__shfl_down_sync(FULL, rank, 3, 8), rank % 8 > 4 ? rank : rank + 3)               \
    X(__shfl_xor_sync(FULL, rank, 21), rank ^ 21)                                       \
    X(__shfl_xor_sync(FULL, rank, 8, 8), rank & ~8)                                     \
    X(__shfl_xor_sync(FULL, rank * 1e10, 1), (rank ^ 1) * 10000000000)                  \
    X(__shfl_xor_sync(FULL, (signed char)-rank, 1), -(rank ^ 1))                        \
    X(__shfl_xor_sync(FULL, __shfl_xor_sync(FULL, rank, 1), 2), rank ^ 3)               \
    X(__shfl_xor_sync(OWN_HALF, rank, 1), rank ^ 1)                                     \
    X(rank % 2 ? __shfl_sync(FULL, rank, 0) : __shfl_sync(FULL, 7, 1), rank % 2 ? 7 : 1)\
    X(__ballot_sync(FULL, rank % 4 == 1), 0x22222222)                                   \
    X(__ballot_sync(OWN_HALF, rank % 4 == 1), 0x22222222 & OWN_HALF)                    \
    X(__any_sync(OWN_HALF, rank == 20) != 0, rank >= 16)                                \
    X(__all_sync(OWN_HALF, rank != 20) != 0, rank < 16)                                 \
    X((__syncwarp(), __activemask()), FULL)                                             \
    X((__syncwarp(OWN_HALF), __syncthreads_count(rank < 5)), 10)                        \
    X(__syncthreads_and(threadIdx.x != 40) != 0, 0)                                     \
    X(__syncthreads_and(rank + 1) != 0, 1)                                              \
    X(__syncthreads_or(threadIdx.x == 40) != 0, 1)                                      \
    X(__syncthreads_or(rank == 32) != 0, 0)
// clang-format on

#define FULL 0xffffffffU
#define OWN_HALF (rank < 16 ? 0xffffU : 0xffff0000U)

#endif
