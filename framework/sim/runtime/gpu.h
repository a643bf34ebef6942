/* The GPU that the simulator poses as. */
#ifndef CT_SIM_RUNTIME_GPU_H
#define CT_SIM_RUNTIME_GPU_H

#include <stdbool.h>
#include <stddef.h>

enum {
    CT_RUNTIME_WARP_THREADS = 32,
    CT_RUNTIME_BLOCK_THREADS = 1024,
    CT_RUNTIME_REGISTERS = 65536,
    CT_RUNTIME_THREAD_REGISTERS = 255,
    /* What a block has unless its kernel asks for more, and what the system takes beside that. */
    CT_RUNTIME_BLOCK_SHARED_BYTES = 48 << 10,
    CT_RUNTIME_RESERVED_SHARED_BYTES = 1 << 10,
    CT_RUNTIME_CONSTANT_BYTES = 64 << 10,
    CT_RUNTIME_LEAST_PRIORITY = 0,
    CT_RUNTIME_GREATEST_PRIORITY = -5,
    CT_RUNTIME_SM90 = 90
};

typedef struct {
    const char *name;
    /* The compute capability, times ten. */
    int architecture;
    int multiprocessors;
    int most_grid[3], most_block[3];
    /* What one multiprocessor holds at once. */
    int resident_threads, resident_blocks;
    size_t shared_bytes;
    /* 0 if they never limit how many blocks it holds. */
    int barriers;
    int l2_bytes, access_window_bytes, sync_domains;
} ct_runtime_gpu_facts;

const ct_runtime_gpu_facts *ct_runtime_gpu(void);

/* Whether it has clusters and dependent launches, and no waits for a kernel's own launches. */
static inline bool ct_runtime_is_sm90_or_later(void)
{
    return ct_runtime_gpu()->architecture >= CT_RUNTIME_SM90;
}

/* What the host had to spare when this was first asked. */
size_t ct_runtime_memory_bytes(void);

/* Moves on to the first GPU that can run code for that architecture, if this one cannot. */
void ct_runtime_support_architecture(int architecture);

#endif
