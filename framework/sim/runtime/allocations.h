/* The memory that a program has allocated. */
#ifndef CT_SIM_RUNTIME_ALLOCATIONS_H
#define CT_SIM_RUNTIME_ALLOCATIONS_H

#include "sim/runtime/call.h"

/* An allocation that is freed once neither the program nor an operation refers to it. */
typedef struct ct_runtime_block {
    int references;
    ct_sim_allocation *allocation;
    /* The program holds one of the references, and has yet to free it. */
    bool is_live;
    /* A graph allocates it anew, at the same address, in each launch. */
    bool is_in_graph;
} ct_runtime_block;

/* Makes a live block. */
cudaError_t ct_runtime_allocate(ct_sim_memory_kind kind, size_t bytes, ct_runtime_block **block);

/* The block that starts at the address, or NULL. */
ct_runtime_block *ct_runtime_block_at(const void *address);

/* Takes or drops the program's reference. */
void ct_runtime_set_live(ct_runtime_block *block, bool is_live);
void ct_runtime_release_block(ct_runtime_block *block);

/* Forgets what the block holds. */
void ct_runtime_renew_block(ct_runtime_block *block);

/* The allocation that holds all of the bytes, or NULL. */
ct_sim_allocation *ct_runtime_holder_of(const void *address, size_t bytes);

/* Whether the address is in the host's own memory, which a device cannot reach. */
bool ct_runtime_is_pageable(const void *address);

/* No operation may be left. */
void ct_runtime_reset_allocations(void);

#endif
