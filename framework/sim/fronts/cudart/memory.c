/* Allocating memory, and asking about it. */
#include "sim/fronts/cudart/call.h"
#include "sim/runtime/allocations.h"
#include "sim/runtime/gpu.h"

cudaError_t cudaMalloc(void **address, size_t bytes)
{
    ENTER();
    return ct_cudart_error(ct_runtime_allocate(CT_SIM_DEVICE, bytes, 0, address));
}

cudaError_t cudaMallocManaged(void **address, size_t bytes, unsigned flags)
{
    ENTER();
    REQUIRE(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost, cudaErrorInvalidValue);
    return ct_cudart_error(ct_runtime_allocate(CT_SIM_MANAGED, bytes, flags, address));
}

cudaError_t cudaMallocPitch(void **address, size_t *pitch, size_t width, size_t height)
{
    ENTER();
    return ct_cudart_error(ct_runtime_allocate_rows(width, height, address, pitch));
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
    return ct_cudart_error(ct_runtime_free(address, false));
}

cudaError_t cudaHostAlloc(void **address, size_t bytes, unsigned flags)
{
    ENTER();
    const unsigned known = cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined;
    REQUIRE(!(flags & ~known), cudaErrorInvalidValue);
    return ct_cudart_error(
        ct_runtime_allocate(CT_SIM_PINNED, bytes, flags | cudaHostAllocMapped, address));
}

cudaError_t cudaMallocHost(void **address, size_t bytes)
{
    return cudaHostAlloc(address, bytes, cudaHostAllocDefault);
}

cudaError_t cudaFreeHost(void *address)
{
    ENTER();
    return ct_cudart_error(ct_runtime_free(address, true));
}

cudaError_t cudaHostRegister(void *address, size_t bytes, unsigned flags)
{
    ENTER();
    const unsigned known = cudaHostRegisterPortable | cudaHostRegisterMapped |
                           cudaHostRegisterIoMemory | cudaHostRegisterReadOnly;
    REQUIRE(!(flags & ~known), cudaErrorInvalidValue);
    const unsigned kept = (flags & cudaHostRegisterPortable) | cudaHostAllocMapped;
    return ct_cudart_error(
        ct_runtime_register(address, bytes, kept, flags & cudaHostRegisterReadOnly));
}

cudaError_t cudaHostUnregister(void *address)
{
    ENTER();
    return ct_cudart_error(ct_runtime_unregister(address));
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
    if (!holder || holder->is_on_heap)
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
    if (available)
        *available = ct_runtime_free_bytes();
    if (total)
        *total = ct_runtime_memory_bytes();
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
    REQUIRE(ct_cudart_stream(stream), cudaErrorInvalidResourceHandle);
    return cudaSuccess;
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
    REQUIRE(ct_cudart_stream(stream), cudaErrorInvalidResourceHandle);
    REQUIRE(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost ||
                (flags == cudaMemAttachSingle && !ct_cudart_stream(stream)->is_legacy),
            cudaErrorInvalidValue);
    return check_hint(address, bytes ? bytes : 1, (struct cudaMemLocation){0});
}
