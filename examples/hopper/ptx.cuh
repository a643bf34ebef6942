// Hopper's instructions, one to a function.
#pragma once
#include <cuda.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#define PTX(text) asm volatile(text ::: "memory")

static __device__ unsigned in_shared(const void *pointer)
{
    return (unsigned)__cvta_generic_to_shared(pointer);
}

static __device__ void sync_cluster()
{
    PTX("barrier.cluster.arrive; barrier.cluster.wait;");
}

static __device__ void init(uint64_t *barrier, unsigned arrivals)
{
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(in_shared(barrier)), "r"(arrivals)
                 : "memory");
}

static __device__ void expect(uint64_t *barrier, unsigned bytes)
{
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(in_shared(barrier)),
                 "r"(bytes)
                 : "memory");
}

static __device__ void arrive(uint64_t *barrier, unsigned rank)
{
    asm volatile("{ .reg .b32 remote; mapa.shared::cluster.u32 remote, %0, %1;"
                 "mbarrier.arrive.release.cluster.shared::cluster.b64 _, [remote]; }" ::"r"(
                     in_shared(barrier)),
                 "r"(rank)
                 : "memory");
}

// It gives up after a few seconds, so that a mistake cannot hang a GPU.
static __device__ void await(uint64_t *barrier, unsigned parity)
{
    for (unsigned tries = 0, is_done = 0; !is_done; ++tries) {
        if (tries == 1 << 13)
            __trap();
        asm volatile("{ .reg .pred p;"
                     "mbarrier.try_wait.parity.acquire.cluster.shared.b64 p, [%1], %2, 500000;"
                     "selp.u32 %0, 1, 0, p; }"
                     : "=r"(is_done)
                     : "r"(in_shared(barrier)), "r"(parity)
                     : "memory");
    }
}

// Into the same place in each block of the mask.
static __device__ void load(void *tile, const CUtensorMap *map, int row, int column,
                            uint64_t *barrier, unsigned short ranks)
{
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 ".multicast::cluster [%0], [%1, {%2, %3}], [%4], %5;" ::"r"(in_shared(tile)),
                 "l"(map), "r"(column), "r"(row), "r"(in_shared(barrier)), "h"(ranks)
                 : "memory");
}

static __device__ void store(const CUtensorMap *map, int row, int column, const void *tile)
{
    asm volatile(
        "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];" ::"l"(map),
        "r"(column), "r"(row), "r"(in_shared(tile))
        : "memory");
}

// Rows of 128 bytes with that swizzle, and 1024 bytes from each eight rows to the next.
static __device__ uint64_t describe(const void *tile)
{
    return (in_shared(tile) & 0x3ffff) >> 4 | (1024ull >> 4) << 32 | 1ull << 62;
}

// Adds the product of 64 x 16 by 16 x 32.
#define DEFINE_MULTIPLY(Type, name)                                                              \
    static __device__ __attribute__((unused)) void multiply(float(&d)[16], const Type *a,        \
                                                            const Type *b)                       \
    {                                                                                            \
        asm volatile("wgmma.mma_async.sync.aligned.m64n32k16.f32." name "." name                 \
                     " {%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15},"  \
                     " %16, %17, 1, 1, 1, 0, 0;"                                                 \
                     : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]), "+f"(d[4]), "+f"(d[5]),   \
                       "+f"(d[6]), "+f"(d[7]), "+f"(d[8]), "+f"(d[9]), "+f"(d[10]), "+f"(d[11]), \
                       "+f"(d[12]), "+f"(d[13]), "+f"(d[14]), "+f"(d[15])                        \
                     : "l"(describe(a)), "l"(describe(b))                                        \
                     : "memory");                                                                \
    }
DEFINE_MULTIPLY(__half, "f16")
DEFINE_MULTIPLY(__nv_bfloat16, "bf16")
