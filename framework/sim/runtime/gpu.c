#include "sim/runtime/gpu.h"

#include "support/host_memory.h"

#include <limits.h>
#include <stdbool.h>

/* An A100's. */
static ct_runtime_gpu_facts gpu = {.architecture = 80,
                                   .multiprocessors = 108,
                                   .most_grid = {INT_MAX, 65535, 65535},
                                   .most_block = {1024, 1024, 64},
                                   .resident_threads = 2048,
                                   .resident_blocks = 32,
                                   .shared_bytes = 164 << 10,
                                   .l2_bytes = 40 << 20,
                                   .access_window_bytes = (128 << 20) - 4096,
                                   .sync_domains = 1};

const ct_runtime_gpu_facts *ct_runtime_gpu(void)
{
    return &gpu;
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
    if (architecture <= gpu.architecture)
        return;
    gpu.architecture = architecture;
    /* An H100's. */
    if (architecture >= 90) {
        gpu.multiprocessors = 132;
        gpu.l2_bytes = 50 << 20;
        gpu.access_window_bytes = 128 << 20;
        gpu.sync_domains = 4;
    }
    /* Those with a minor version are the smaller chips. */
    const bool is_large = architecture % 10 == 0 && architecture < 120;
    gpu.shared_bytes = is_large ? 228 << 10 : 100 << 10;
    gpu.resident_threads = is_large ? 2048 : 1536;
    gpu.resident_blocks = is_large ? 32 : architecture < 89 ? 16 : 24;
}
