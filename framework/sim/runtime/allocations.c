#include "sim/runtime/allocations.h"

#include "sim/runtime/capture.h"
#include "sim/runtime/handles.h"
#include "sim/runtime/properties.h"

#include <string.h>

enum { PITCH_ALIGNMENT = 512 };

static ct_runtime_handles blocks;

/* Of device and managed memory. */
static size_t used_bytes;

static void *address_of(const ct_runtime_block *block)
{
    return (void *)(uintptr_t)block->allocation->address;
}

static bool is_on_device(ct_sim_memory_kind kind)
{
    return kind == CT_SIM_DEVICE || kind == CT_SIM_MANAGED;
}

static ct_runtime_block *keep(ct_sim_allocation *allocation)
{
    ct_runtime_block *block = ct_runtime_new(sizeof *block);
    *block = (ct_runtime_block){.references = 1, .allocation = allocation, .is_live = true};
    ct_runtime_add_handle(&blocks, address_of(block), block);
    used_bytes += is_on_device(allocation->kind) ? allocation->bytes : 0;
    ct_runtime_host_can_watch |= allocation->kind != CT_SIM_DEVICE;
    return block;
}

cudaError_t ct_runtime_allocate(ct_sim_memory_kind kind, size_t bytes, ct_runtime_block **block)
{
    ct_sim_allocation *allocation = ct_sim_allocate(kind, bytes);
    REQUIRE(allocation, cudaErrorMemoryAllocation);
    *block = keep(allocation);
    return cudaSuccess;
}

ct_runtime_block *ct_runtime_block_at(const void *address)
{
    return ct_runtime_object_of(&blocks, address);
}

void ct_runtime_release_block(ct_runtime_block *block)
{
    if (--block->references > 0)
        return;
    used_bytes -= is_on_device(block->allocation->kind) ? block->allocation->bytes : 0;
    ct_runtime_remove_handle(&blocks, address_of(block));
    ct_sim_free(block->allocation);
    free(block);
}

void ct_runtime_set_live(ct_runtime_block *block, bool is_live)
{
    if (block->is_live == is_live)
        return;
    block->is_live = is_live;
    if (is_live)
        ++block->references;
    else
        ct_runtime_release_block(block);
}

void ct_runtime_renew_block(ct_runtime_block *block)
{
    ct_sim_mark(address_of(block), block->allocation->bytes, false);
}

ct_sim_allocation *ct_runtime_holder_of(const void *address, size_t bytes)
{
    ct_sim_allocation *holder = ct_sim_allocation_at((uintptr_t)address);
    return holder && bytes <= holder->bytes - ((uintptr_t)address - holder->address) ? holder
                                                                                     : NULL;
}

bool ct_runtime_is_pageable(const void *address)
{
    return !ct_sim_is_device_address((uintptr_t)address) &&
           !ct_sim_allocation_at((uintptr_t)address);
}

void ct_runtime_reset_allocations(void)
{
    for (ct_runtime_block *block; (block = ct_runtime_any_object(&blocks));) {
        block->references = 1;
        ct_runtime_release_block(block);
    }
}

static cudaError_t allocate(void **address, ct_sim_memory_kind kind, size_t bytes, unsigned flags)
{
    REQUIRE(address, cudaErrorInvalidValue);
    TRY(ct_runtime_refuse_if_unsafe());
    *address = NULL;
    if (bytes == 0)
        return cudaSuccess;
    ct_runtime_block *block;
    TRY(ct_runtime_allocate(kind, bytes, &block));
    block->allocation->flags = flags;
    *address = address_of(block);
    return cudaSuccess;
}

/* A GPU ends all of its work before it gives memory back. */
static cudaError_t release(ct_runtime_block *block)
{
    ++block->references;
    ct_sim_finish();
    ct_runtime_set_live(block, false);
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the reference taken above keeps it. */
    ct_runtime_release_block(block);
    return ct_runtime_device_status();
}

cudaError_t cudaMalloc(void **address, size_t bytes)
{
    ENTER();
    return allocate(address, CT_SIM_DEVICE, bytes, 0);
}

cudaError_t cudaMallocManaged(void **address, size_t bytes, unsigned flags)
{
    ENTER();
    REQUIRE(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost, cudaErrorInvalidValue);
    return allocate(address, CT_SIM_MANAGED, bytes, flags);
}

cudaError_t cudaMallocPitch(void **address, size_t *pitch, size_t width, size_t height)
{
    ENTER();
    REQUIRE(pitch, cudaErrorInvalidValue);
    const size_t rounded = (width + PITCH_ALIGNMENT - 1) / PITCH_ALIGNMENT * PITCH_ALIGNMENT;
    size_t bytes;
    REQUIRE(rounded >= width && !__builtin_mul_overflow(rounded, height, &bytes),
            cudaErrorMemoryAllocation);
    *pitch = bytes ? rounded : 0;
    return allocate(address, CT_SIM_DEVICE, bytes, 0);
}

cudaError_t cudaMalloc3D(struct cudaPitchedPtr *pointer, struct cudaExtent extent)
{
    ENTER();
    REQUIRE(pointer, cudaErrorInvalidValue);
    size_t rows;
    REQUIRE(!__builtin_mul_overflow(extent.height, extent.depth, &rows), cudaErrorMemoryAllocation);
    pointer->xsize = extent.width;
    pointer->ysize = extent.height;
    return cudaMallocPitch(&pointer->ptr, &pointer->pitch, extent.width, rows);
}

cudaError_t cudaFree(void *address)
{
    ENTER();
    TRY(ct_runtime_refuse_if_unsafe());
    if (!address)
        return cudaSuccess;
    ct_runtime_block *block = ct_runtime_block_at(address);
    REQUIRE(block && block->is_live && is_on_device(block->allocation->kind),
            cudaErrorInvalidValue);
    return release(block);
}

cudaError_t cudaHostAlloc(void **address, size_t bytes, unsigned flags)
{
    ENTER();
    const unsigned known = cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined;
    REQUIRE(!(flags & ~known), cudaErrorInvalidValue);
    return allocate(address, CT_SIM_PINNED, bytes, flags | cudaHostAllocMapped);
}

cudaError_t cudaMallocHost(void **address, size_t bytes)
{
    return cudaHostAlloc(address, bytes, cudaHostAllocDefault);
}

cudaError_t cudaFreeHost(void *address)
{
    ENTER();
    TRY(ct_runtime_refuse_if_unsafe());
    if (!address)
        return cudaSuccess;
    ct_runtime_block *block = ct_runtime_block_at(address);
    REQUIRE(block && block->allocation->kind == CT_SIM_PINNED, cudaErrorInvalidValue);
    return release(block);
}

cudaError_t cudaHostRegister(void *address, size_t bytes, unsigned flags)
{
    ENTER();
    const unsigned known = cudaHostRegisterPortable | cudaHostRegisterMapped |
                           cudaHostRegisterIoMemory | cudaHostRegisterReadOnly;
    REQUIRE(address && bytes && !(flags & ~known) && !ct_sim_is_device_address((uintptr_t)address),
            cudaErrorInvalidValue);
    const ct_sim_allocation *holder = ct_sim_allocation_at((uintptr_t)address);
    REQUIRE(!holder || holder->kind == CT_SIM_REGISTERED, cudaErrorInvalidValue);
    ct_sim_allocation *allocation = ct_sim_register(address, bytes);
    REQUIRE(allocation, cudaErrorHostMemoryAlreadyRegistered);
    allocation->flags = (flags & cudaHostRegisterPortable) | cudaHostAllocMapped;
    allocation->extent.is_read_only = flags & cudaHostRegisterReadOnly;
    keep(allocation);
    return cudaSuccess;
}

cudaError_t cudaHostUnregister(void *address)
{
    ENTER();
    REQUIRE(address, cudaErrorInvalidValue);
    REQUIRE(!ct_runtime_is_pageable(address), cudaErrorHostMemoryNotRegistered);
    ct_runtime_block *block = ct_runtime_block_at(address);
    REQUIRE(block && block->allocation->kind == CT_SIM_REGISTERED, cudaErrorInvalidValue);
    return release(block);
}

static bool is_locked(const ct_sim_allocation *holder)
{
    return holder && (holder->kind == CT_SIM_PINNED || holder->kind == CT_SIM_REGISTERED);
}

cudaError_t cudaHostGetDevicePointer(void **device, void *host, unsigned flags)
{
    ENTER();
    REQUIRE(device && flags == 0 && is_locked(ct_runtime_holder_of(host, 1)),
            cudaErrorInvalidValue);
    *device = host;
    return cudaSuccess;
}

cudaError_t cudaHostGetFlags(unsigned *flags, void *host)
{
    ENTER();
    const ct_sim_allocation *holder = ct_runtime_holder_of(host, 1);
    REQUIRE(flags && is_locked(holder), cudaErrorInvalidValue);
    *flags = holder->flags;
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *address)
{
    ENTER();
    REQUIRE(attributes, cudaErrorInvalidValue);
    const ct_sim_allocation *holder = ct_runtime_holder_of(address, 1);
    *attributes = (struct cudaPointerAttributes){.device = cudaInvalidDeviceId};
    if (!ct_sim_is_device_address((uintptr_t)address))
        attributes->hostPointer = (void *)address;
    if (!holder)
        return cudaSuccess;
    attributes->type = is_locked(holder)                ? cudaMemoryTypeHost
                       : holder->kind == CT_SIM_MANAGED ? cudaMemoryTypeManaged
                                                        : cudaMemoryTypeDevice;
    attributes->device = 0;
    attributes->devicePointer = (void *)address;
    return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *available, size_t *total)
{
    ENTER();
    const size_t all = ct_runtime_properties()->totalGlobalMem;
    if (available)
        *available = all > used_bytes ? all - used_bytes : 0;
    if (total)
        *total = all;
    return cudaSuccess;
}

/* Managed memory has one home here, so the hints below are checked and change nothing. */
static cudaError_t check_hint(const void *address, size_t bytes, struct cudaMemLocation location)
{
    const ct_sim_allocation *holder = ct_runtime_holder_of(address, bytes);
    REQUIRE(bytes && holder && holder->kind == CT_SIM_MANAGED, cudaErrorInvalidValue);
    REQUIRE(location.type != cudaMemLocationTypeDevice || location.id == 0, cudaErrorInvalidDevice);
    return cudaSuccess;
}

cudaError_t SINCE_13(cudaMemPrefetchAsync, _v2)(const void *address, size_t bytes,
                                                struct cudaMemLocation location, unsigned flags,
                                                cudaStream_t stream)
{
    ENTER();
    REQUIRE(flags == 0 && location.type != cudaMemLocationTypeInvalid, cudaErrorInvalidValue);
    TRY(check_hint(address, bytes, location));
    return ct_runtime_find_stream(&stream);
}

cudaError_t SINCE_13(cudaMemAdvise, _v2)(const void *address, size_t bytes,
                                         enum cudaMemoryAdvise advice,
                                         struct cudaMemLocation location)
{
    ENTER();
    REQUIRE(advice >= cudaMemAdviseSetReadMostly && advice <= cudaMemAdviseUnsetAccessedBy,
            cudaErrorInvalidValue);
    const bool has_location =
        advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy;
    return check_hint(address, bytes, has_location ? location : (struct cudaMemLocation){0});
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *address, size_t bytes,
                                     unsigned flags)
{
    ENTER();
    TRY(ct_runtime_find_stream(&stream));
    REQUIRE(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost ||
                (flags == cudaMemAttachSingle && stream != &ct_runtime_legacy_stream),
            cudaErrorInvalidValue);
    return check_hint(address, bytes ? bytes : 1, (struct cudaMemLocation){0});
}
