/* Copies of one, two and three dimensions. */
#include "sim/runtime/allocations.h"
#include "sim/runtime/capture.h"
#include "sim/runtime/modules.h"

#include <string.h>

typedef struct cudaMemcpy3DParms copy_parameters;

static bool is_empty(struct cudaExtent extent)
{
    return !extent.width || !extent.height || !extent.depth;
}

static char *row_at(struct cudaPitchedPtr side, struct cudaPos start, size_t y, size_t z)
{
    return (char *)((uintptr_t)side.ptr + start.x +
                    ((start.z + z) * side.ysize + start.y + y) * side.pitch);
}

static cudaError_t check_side(struct cudaPitchedPtr side, struct cudaPos start,
                              struct cudaExtent extent, bool must_be_on_device)
{
    const bool has_rows = extent.height > 1 || extent.depth > 1;
    REQUIRE(!has_rows || extent.width <= side.pitch, cudaErrorInvalidPitchValue);
    REQUIRE(side.ptr && (extent.depth == 1 || extent.height <= side.ysize), cudaErrorInvalidValue);
    size_t bytes;
    REQUIRE(!__builtin_mul_overflow(extent.depth - 1, side.ysize, &bytes) &&
                !__builtin_add_overflow(bytes, extent.height - 1, &bytes) &&
                !__builtin_mul_overflow(bytes, side.pitch, &bytes) &&
                !__builtin_add_overflow(bytes, extent.width, &bytes),
            cudaErrorInvalidValue);
    const char *first = row_at(side, start, 0, 0);
    REQUIRE(ct_runtime_is_pageable(first) ? !must_be_on_device
                                          : ct_runtime_holder_of(first, bytes) != NULL,
            cudaErrorInvalidValue);
    return cudaSuccess;
}

static cudaError_t check(const copy_parameters *copy)
{
    REQUIRE(copy, cudaErrorInvalidValue);
    REQUIRE((unsigned)copy->kind <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
    /* No array can have been made. */
    REQUIRE(!copy->srcArray && !copy->dstArray, cudaErrorInvalidValue);
    if (is_empty(copy->extent))
        return cudaSuccess;
    const bool is_within = copy->kind == cudaMemcpyDeviceToDevice;
    TRY(check_side(copy->dstPtr, copy->dstPos, copy->extent,
                   is_within || copy->kind == cudaMemcpyHostToDevice));
    return check_side(copy->srcPtr, copy->srcPos, copy->extent,
                      is_within || copy->kind == cudaMemcpyDeviceToHost);
}

ct_runtime_operation ct_runtime_copy_operation(const copy_parameters *parameters)
{
    const cudaError_t error = check(parameters);
    if (error != cudaSuccess)
        return ct_runtime_failed_operation(error);
    ct_runtime_operation operation = ct_runtime_new_operation(cudaGraphNodeTypeMemcpy);
    operation.copy.parameters = *parameters;
    operation.copy.is_staged = false;
    return operation;
}

static ct_runtime_operation flat_copy(void *to, size_t to_pitch, const void *from,
                                      size_t from_pitch, size_t width, size_t height,
                                      enum cudaMemcpyKind kind)
{
    if (height && (width > to_pitch || width > from_pitch))
        return ct_runtime_failed_operation(height > 1 ? cudaErrorInvalidPitchValue
                                                      : cudaErrorInvalidValue);
    return ct_runtime_copy_operation(
        &(copy_parameters){.dstPtr = {to, to_pitch, width, height},
                           .srcPtr = {(void *)from, from_pitch, width, height},
                           .extent = {width, height, 1},
                           .kind = kind});
}

ct_runtime_operation ct_runtime_linear_copy(void *to, const void *from, size_t bytes,
                                            enum cudaMemcpyKind kind)
{
    return flat_copy(to, bytes, from, bytes, bytes, 1, kind);
}

/* `across` is the kind of copy that has the host at the other end. */
static cudaError_t locate(const void *symbol, size_t bytes, size_t offset, enum cudaMemcpyKind kind,
                          enum cudaMemcpyKind across, void **address)
{
    ct_sim_allocation *variable;
    TRY(ct_runtime_find_symbol(symbol, &variable));
    REQUIRE(offset <= variable->bytes && bytes <= variable->bytes - offset, cudaErrorInvalidValue);
    REQUIRE(kind == across || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
            cudaErrorInvalidMemcpyDirection);
    *address = (void *)(uintptr_t)(variable->address + offset);
    return cudaSuccess;
}

ct_runtime_operation ct_runtime_copy_to_symbol(const void *symbol, const void *from, size_t bytes,
                                               size_t offset, enum cudaMemcpyKind kind)
{
    void *to = NULL;
    const cudaError_t error = locate(symbol, bytes, offset, kind, cudaMemcpyHostToDevice, &to);
    return error ? ct_runtime_failed_operation(error)
                 : ct_runtime_linear_copy(to, from, bytes, kind);
}

ct_runtime_operation ct_runtime_copy_from_symbol(void *to, const void *symbol, size_t bytes,
                                                 size_t offset, enum cudaMemcpyKind kind)
{
    void *from = NULL;
    const cudaError_t error = locate(symbol, bytes, offset, kind, cudaMemcpyDeviceToHost, &from);
    return error ? ct_runtime_failed_operation(error)
                 : ct_runtime_linear_copy(to, from, bytes, kind);
}

bool ct_runtime_perform_copy(const copy_parameters *copy)
{
    for (size_t z = 0; !is_empty(copy->extent) && z < copy->extent.depth; ++z)
        for (size_t y = 0; y < copy->extent.height; ++y)
            if (!ct_sim_copy(row_at(copy->dstPtr, copy->dstPos, y, z),
                             row_at(copy->srcPtr, copy->srcPos, y, z), copy->extent.width))
                return false;
    return true;
}

/* The program may change pageable memory as soon as the call returns. */
static void stage(ct_runtime_operation *operation)
{
    copy_parameters *copy = &operation->copy.parameters;
    const struct cudaExtent extent = copy->extent;
    char *staged = ct_reallocate(NULL, extent.width * extent.height * extent.depth);
    for (size_t z = 0; z < extent.depth; ++z)
        for (size_t y = 0; y < extent.height; ++y)
            memcpy(staged + (z * extent.height + y) * extent.width,
                   row_at(copy->srcPtr, copy->srcPos, y, z), extent.width);
    copy->srcPtr = (struct cudaPitchedPtr){staged, extent.width, extent.width, extent.height};
    copy->srcPos = (struct cudaPos){0};
    operation->copy.is_staged = true;
}

/* As on a GPU, whether the host waits depends on the memory as well as on the call. */
static cudaError_t issue(cudaStream_t handle, ct_runtime_operation operation, bool is_async)
{
    TRY(operation.error);
    const copy_parameters *copy = &operation.copy.parameters;
    cudaStream_t stream = handle;
    TRY(ct_runtime_find_stream(&stream));
    if (is_empty(copy->extent))
        return cudaSuccess;
    TRY(is_async ? ct_runtime_check_capture(stream) : ct_runtime_refuse_if_captured(stream));
    if (stream->capture)
        return ct_runtime_submit(handle, operation);
    const void *to = copy->dstPtr.ptr, *from = copy->srcPtr.ptr;
    const bool is_to_device = ct_sim_is_device_address((uintptr_t)to);
    const bool waits = is_async ? ct_runtime_is_pageable(to)
                                : !is_to_device || !ct_sim_is_device_address((uintptr_t)from);
    if (!waits && ct_runtime_is_pageable(from))
        stage(&operation);
    TRY(ct_runtime_submit(handle, operation));
    return waits ? ct_runtime_wait_for(&stream->clock) : cudaSuccess;
}

void ct_sim_copy_now(void *to, const void *from, size_t bytes)
{
    LOCK_AS("the test's copy of a buffer");
    ct_sim_finish();
    ct_runtime_enqueue(CT_RUNTIME_LEGACY_QUEUE, &ct_runtime_legacy_stream.clock,
                       ct_runtime_linear_copy(to, from, bytes, cudaMemcpyDefault));
    ct_sim_finish();
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind)
{
    ENTER();
    return issue(NULL, ct_runtime_linear_copy(to, from, bytes, kind), false);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    ENTER();
    return issue(stream, ct_runtime_linear_copy(to, from, bytes, kind), true);
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                         size_t width, size_t height, enum cudaMemcpyKind kind)
{
    ENTER();
    return issue(NULL, flat_copy(to, to_pitch, from, from_pitch, width, height, kind), false);
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                              size_t width, size_t height, enum cudaMemcpyKind kind,
                              cudaStream_t stream)
{
    ENTER();
    return issue(stream, flat_copy(to, to_pitch, from, from_pitch, width, height, kind), true);
}

cudaError_t cudaMemcpy3D(const copy_parameters *parameters)
{
    ENTER();
    return issue(NULL, ct_runtime_copy_operation(parameters), false);
}

cudaError_t cudaMemcpy3DAsync(const copy_parameters *parameters, cudaStream_t stream)
{
    ENTER();
    return issue(stream, ct_runtime_copy_operation(parameters), true);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset,
                               enum cudaMemcpyKind kind)
{
    ENTER();
    return issue(NULL, ct_runtime_copy_to_symbol(symbol, from, bytes, offset, kind), false);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes,
                                    size_t offset, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    ENTER();
    return issue(stream, ct_runtime_copy_to_symbol(symbol, from, bytes, offset, kind), true);
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset,
                                 enum cudaMemcpyKind kind)
{
    ENTER();
    return issue(NULL, ct_runtime_copy_from_symbol(to, symbol, bytes, offset, kind), false);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset,
                                      enum cudaMemcpyKind kind, cudaStream_t stream)
{
    ENTER();
    return issue(stream, ct_runtime_copy_from_symbol(to, symbol, bytes, offset, kind), true);
}

cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device, size_t bytes)
{
    ENTER();
    REQUIRE(to_device == 0 && from_device == 0, cudaErrorInvalidDevice);
    return cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice);
}

cudaError_t cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device,
                                size_t bytes, cudaStream_t stream)
{
    ENTER();
    REQUIRE(to_device == 0 && from_device == 0, cudaErrorInvalidDevice);
    return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream);
}
