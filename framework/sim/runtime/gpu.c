#include "sim/runtime/gpu.h"

#include "support/host_memory.h"

#include <limits.h>

#define GPU(title, capability, count, threads, blocks, shared_kb, barrier_count, l2_mb)            \
    {                                                                                              \
        .name = "NVIDIA " title, .architecture = (capability), .multiprocessors = (count),         \
        .most_grid = {INT_MAX, 65535, 65535}, .most_block = {1024, 1024, 64},                      \
        .resident_threads = (threads), .resident_blocks = (blocks),                                \
        .shared_bytes = (shared_kb) << 10, .barriers = (barrier_count), .l2_bytes = (l2_mb) << 20, \
        .access_window_bytes = (128 << 20) - ((capability) < CT_RUNTIME_SM90 ? 4096 : 0),          \
        .sync_domains = (capability) < CT_RUNTIME_SM90 ? 1 : 4                                     \
    }

static const ct_runtime_gpu_facts gpus[] = {
    GPU("A100", 80, 108, 2048, 32, 164, 0, 40),
    GPU("GeForce RTX 3090", 86, 82, 1536, 16, 100, 0, 6),
    GPU("GeForce RTX 4090", 89, 128, 1536, 24, 100, 0, 72),
    GPU("H100", 90, 132, 2048, 32, 228, 64, 50),
    GPU("B200", 100, 148, 2048, 32, 228, 64, 126),
    GPU("GeForce RTX 5090", 120, 170, 1536, 24, 100, 24, 96)};

static const ct_runtime_gpu_facts *gpu = gpus;

const ct_runtime_gpu_facts *ct_runtime_gpu(void)
{
    return gpu;
}

size_t ct_runtime_memory_bytes(void)
{
    static size_t bytes;
    if (!bytes)
        bytes = ct_host_memory_available();
    return bytes;
}

void ct_runtime_support_architecture(int architecture)
{
    while (gpu->architecture < architecture && gpu + 1 < gpus + sizeof gpus / sizeof *gpus)
        ++gpu;
}
