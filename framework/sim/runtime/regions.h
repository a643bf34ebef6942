/* The memory that a program has allocated, and who still refers to it. */
#ifndef CT_SIM_RUNTIME_REGIONS_H
#define CT_SIM_RUNTIME_REGIONS_H

#include "sim/memory/memory.h"
#include "sim/runtime/call.h"
#include "sim/runtime/clock.h"

/* An allocation that is freed once neither the program nor an operation refers to it. */
typedef struct {
    int references;
    ct_sim_allocation *allocation;
    /* The program holds one of the references, and has yet to free it. */
    bool is_live;
    /* A graph allocates it anew, at the same address, in each launch. */
    bool is_in_graph;
    /* It was allocated in a stream or a graph, so no call that frees it waits for the device. */
    bool is_pooled;
    /* Outside a graph: the end of that allocation. */
    ct_runtime_clock allocated;
} ct_runtime_region;

/* Makes a live region, which owns the allocation. */
ct_runtime_region *ct_runtime_new_region(ct_sim_allocation *allocation);

/* The region that starts at the address, or NULL. */
ct_runtime_region *ct_runtime_region_at(const void *address);
void *ct_runtime_address_of(const ct_runtime_region *region);

/* Takes or drops the program's reference. */
void ct_runtime_set_live(ct_runtime_region *region, bool is_live);
void ct_runtime_release_region(ct_runtime_region *region);

/* The allocation that holds all of the bytes, or NULL. It may be a graph's, and not mapped now. */
ct_sim_allocation *ct_runtime_holder_of(const void *address, size_t bytes);

/* Whether the address is in the host's own memory, which a device cannot reach. */
bool ct_runtime_is_pageable(const void *address);

/* Whether memory of that kind counts as the device's. */
bool ct_runtime_is_on_device(ct_sim_memory_kind kind);
size_t ct_runtime_free_bytes(void);

/* No operation may be left. */
void ct_runtime_reset_regions(void);

#endif
