#include "sim/runtime/allocations.h"

#include "sim/runtime/status.h"

enum { PITCH_ALIGNMENT = 512 };

ct_sim_status ct_runtime_allocate(ct_sim_memory_kind kind, size_t bytes, unsigned flags,
                                  void **address)
{
    REQUIRE(address, CT_SIM_BAD_VALUE);
    TRY(ct_runtime_refuse_if_unsafe());
    *address = NULL;
    if (bytes == 0)
        return CT_SIM_FINE;
    ct_sim_allocation *allocation = ct_sim_allocate(kind, bytes);
    REQUIRE(allocation, CT_SIM_OUT_OF_MEMORY);
    allocation->flags = flags;
    *address = ct_runtime_address_of(ct_runtime_new_region(allocation));
    return CT_SIM_FINE;
}

ct_sim_status ct_runtime_allocate_rows(size_t width, size_t height, void **address, size_t *pitch)
{
    REQUIRE(pitch, CT_SIM_BAD_VALUE);
    const size_t rounded = (width + PITCH_ALIGNMENT - 1) / PITCH_ALIGNMENT * PITCH_ALIGNMENT;
    size_t bytes;
    REQUIRE(rounded >= width && !__builtin_mul_overflow(rounded, height, &bytes),
            CT_SIM_OUT_OF_MEMORY);
    *pitch = bytes ? rounded : 0;
    return ct_runtime_allocate(CT_SIM_DEVICE, bytes, 0, address);
}

/* A GPU ends all of its work before it gives memory back. */
static ct_sim_status release(ct_runtime_region *region)
{
    ++region->references;
    ct_sim_finish();
    region->allocation->freed_by = ct_runtime_thread.call.name;
    region->allocation->freed_at = ct_runtime_thread.call.return_address;
    ct_runtime_set_live(region, false);
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the reference taken above keeps it. */
    ct_runtime_release_region(region);
    return ct_runtime_device_status();
}

/* Not for a pool's memory, which goes at once. */
static ct_sim_status release_to_pool(ct_runtime_region *region)
{
    ct_runtime_clock clock = {0};
    ct_runtime_clock_join(&clock, &region->allocated);
    const ct_runtime_operation operation = ct_runtime_region_operation(CT_RUNTIME_FREE, region);
    ct_runtime_set_live(region, false);
    const uint32_t queue = ct_runtime_claim_queue();
    ct_runtime_enqueue(queue, &clock, operation);
    ct_runtime_release_queue(queue);
    const ct_sim_status status = ct_runtime_wait_for(&clock);
    ct_runtime_clock_free(&clock);
    return status;
}

ct_sim_status ct_runtime_free(void *address, bool is_pinned)
{
    TRY(ct_runtime_refuse_if_unsafe());
    if (!address)
        return CT_SIM_FINE;
    ct_runtime_region *region = ct_runtime_region_at(address);
    REQUIRE(region && region->is_live, CT_SIM_BAD_VALUE);
    const ct_sim_memory_kind kind = region->allocation->kind;
    REQUIRE(is_pinned ? kind == CT_SIM_PINNED : ct_runtime_is_on_device(kind), CT_SIM_BAD_VALUE);
    return region->is_pooled ? release_to_pool(region) : release(region);
}

ct_sim_status ct_runtime_register(void *address, size_t bytes, unsigned flags, bool is_read_only)
{
    REQUIRE(address && bytes && !ct_sim_is_device_address((uintptr_t)address), CT_SIM_BAD_VALUE);
    TRY(ct_runtime_refuse_if_unsafe());
    const ct_sim_allocation *holder = ct_sim_allocation_at((uintptr_t)address);
    REQUIRE(!holder || holder->kind == CT_SIM_REGISTERED, CT_SIM_BAD_VALUE);
    ct_sim_allocation *allocation = ct_sim_register(address, bytes);
    REQUIRE(allocation, CT_SIM_ALREADY_REGISTERED);
    allocation->flags = flags;
    allocation->extent.is_read_only = is_read_only;
    ct_runtime_new_region(allocation);
    return CT_SIM_FINE;
}

ct_sim_status ct_runtime_unregister(void *address)
{
    REQUIRE(address, CT_SIM_BAD_VALUE);
    REQUIRE(!ct_runtime_is_pageable(address), CT_SIM_NOT_REGISTERED);
    ct_runtime_region *region = ct_runtime_region_at(address);
    REQUIRE(region && region->allocation->kind == CT_SIM_REGISTERED, CT_SIM_BAD_VALUE);
    return release(region);
}

ct_runtime_operation ct_runtime_allocate_operation(size_t bytes, void **address)
{
    ct_sim_allocation *allocation = bytes ? ct_sim_allocate(CT_SIM_DEVICE, bytes) : NULL;
    if (!allocation)
        return ct_runtime_failed_operation(bytes ? CT_SIM_OUT_OF_MEMORY : CT_SIM_BAD_VALUE);
    ct_runtime_region *region = ct_runtime_new_region(allocation);
    const ct_runtime_operation operation = ct_runtime_region_operation(CT_RUNTIME_ALLOCATE, region);
    *address = ct_runtime_address_of(region);
    region->is_in_graph = region->is_pooled = true;
    ct_sim_set_mapped(allocation, false);
    ct_runtime_set_live(region, false);
    return operation;
}

ct_runtime_operation ct_runtime_free_operation(void *address)
{
    ct_runtime_region *region = ct_runtime_region_at(address);
    if (!region || !region->is_in_graph)
        return ct_runtime_failed_operation(CT_SIM_BAD_VALUE);
    return ct_runtime_region_operation(CT_RUNTIME_FREE, region);
}

ct_sim_status ct_runtime_allocate_in_stream(ct_runtime_stream *stream, size_t bytes, void **address)
{
    REQUIRE(address, CT_SIM_BAD_VALUE);
    TRY(ct_runtime_check_capture(stream));
    *address = NULL;
    if (bytes == 0)
        return CT_SIM_FINE;
    if (stream->capture)
        return ct_runtime_submit(stream, ct_runtime_allocate_operation(bytes, address));
    TRY(ct_runtime_allocate(CT_SIM_DEVICE, bytes, 0, address));
    ct_runtime_region *region = ct_runtime_region_at(*address);
    region->is_pooled = true;
    TRY(ct_runtime_submit(stream, ct_runtime_region_operation(CT_RUNTIME_ALLOCATE, region)));
    ct_runtime_clock_join(&region->allocated, &stream->clock);
    return CT_SIM_FINE;
}

ct_sim_status ct_runtime_free_in_stream(ct_runtime_stream *stream, void *address)
{
    TRY(ct_runtime_check_capture(stream));
    if (!address)
        return CT_SIM_FINE;
    if (stream->capture)
        return ct_runtime_submit(stream, ct_runtime_free_operation(address));
    TRY(ct_runtime_refuse_if_unsafe());
    ct_runtime_region *region = ct_runtime_region_at(address);
    REQUIRE(region && region->is_live && region->allocation->kind == CT_SIM_DEVICE,
            CT_SIM_BAD_VALUE);
    const ct_runtime_operation operation = ct_runtime_region_operation(CT_RUNTIME_FREE, region);
    ct_runtime_set_live(region, false);
    return ct_runtime_submit(stream, operation);
}
