#include "sim/runtime/regions.h"

#include "sim/runtime/gpu.h"
#include "sim/runtime/handles.h"
#include "sim/runtime/status.h"

#include <stdlib.h>

static ct_runtime_handles regions;

/* Of device and managed memory. */
static size_t used_bytes;

void *ct_runtime_address_of(const ct_runtime_region *region)
{
    return (void *)(uintptr_t)region->allocation->address;
}

bool ct_runtime_is_on_device(ct_sim_memory_kind kind)
{
    return kind == CT_SIM_DEVICE || kind == CT_SIM_MANAGED;
}

ct_runtime_region *ct_runtime_new_region(ct_sim_allocation *allocation)
{
    ct_runtime_region *region = ct_runtime_new(sizeof *region);
    *region = (ct_runtime_region){.references = 1, .allocation = allocation, .is_live = true};
    ct_runtime_add_handle(&regions, ct_runtime_address_of(region), region);
    used_bytes += ct_runtime_is_on_device(allocation->kind) ? allocation->bytes : 0;
    ct_runtime_state.host_can_watch |= allocation->kind != CT_SIM_DEVICE;
    return region;
}

ct_runtime_region *ct_runtime_region_at(const void *address)
{
    return ct_runtime_object_of(&regions, address);
}

void ct_runtime_release_region(ct_runtime_region *region)
{
    assert(region->references > region->is_live);
    if (--region->references > 0)
        return;
    used_bytes -= ct_runtime_is_on_device(region->allocation->kind) ? region->allocation->bytes : 0;
    ct_runtime_remove_handle(&regions, ct_runtime_address_of(region));
    ct_sim_free(region->allocation);
    ct_runtime_clock_free(&region->allocated);
    free(region);
}

void ct_runtime_set_live(ct_runtime_region *region, bool is_live)
{
    if (region->is_live == is_live)
        return;
    region->is_live = is_live;
    if (is_live)
        ++region->references;
    else
        ct_runtime_release_region(region);
}

ct_sim_allocation *ct_runtime_holder_of(const void *address, size_t bytes)
{
    const uintptr_t start = (uintptr_t)address;
    ct_sim_allocation *holder = ct_sim_is_device_address(start) ? ct_sim_allocation_near(start)
                                                                : ct_sim_allocation_at(start);
    if (!holder || (!holder->storage && !holder->kept_storage))
        return NULL;
    const size_t offset = start - holder->address;
    return (!offset || offset < holder->bytes) && bytes <= holder->bytes - offset ? holder : NULL;
}

bool ct_runtime_is_pageable(const void *address)
{
    return !ct_sim_is_device_address((uintptr_t)address) &&
           !ct_sim_allocation_at((uintptr_t)address);
}

size_t ct_runtime_free_bytes(void)
{
    const size_t all = ct_runtime_memory_bytes();
    return all > used_bytes ? all - used_bytes : 0;
}

void ct_runtime_reset_regions(void)
{
    for (ct_runtime_region *region; (region = ct_runtime_any_object(&regions));) {
        assert(region->is_live && region->references == 1);
        ct_runtime_set_live(region, false);
    }
}
