/* cudaMemset and its kin. */
#include "sim/runtime/allocations.h"
#include "sim/runtime/capture.h"

#include <string.h>

static cudaError_t check(const struct cudaMemsetParams *fill, bool checks_address)
{
    REQUIRE(fill && fill->width && fill->height, cudaErrorInvalidValue);
    const unsigned size = fill->elementSize;
    REQUIRE((size == 1 || size == 2 || size == 4) && (uintptr_t)fill->dst % size == 0,
            cudaErrorInvalidValue);
    size_t row, bytes;
    REQUIRE(!__builtin_mul_overflow(fill->width, size, &row) &&
                (fill->height == 1 || row <= fill->pitch) &&
                !__builtin_mul_overflow(fill->height - 1, fill->pitch, &bytes) &&
                !__builtin_add_overflow(bytes, row, &bytes) &&
                (!checks_address || ct_runtime_holder_of(fill->dst, bytes)),
            cudaErrorInvalidValue);
    return cudaSuccess;
}

static ct_runtime_operation prepare(const struct cudaMemsetParams *parameters, bool checks_address)
{
    const cudaError_t error = check(parameters, checks_address);
    if (error != cudaSuccess)
        return ct_runtime_failed_operation(error);
    ct_runtime_operation operation = ct_runtime_new_operation(cudaGraphNodeTypeMemset);
    operation.fill = *parameters;
    return operation;
}

ct_runtime_operation ct_runtime_fill_operation(const struct cudaMemsetParams *parameters)
{
    return prepare(parameters, true);
}

bool ct_runtime_perform_fill(const struct cudaMemsetParams *fill)
{
    const size_t size = fill->elementSize, bytes = fill->width * size;
    for (size_t y = 0; y < fill->height; ++y) {
        char *row = (char *)fill->dst + y * fill->pitch;
        /* This tells the checks of the write, whatever the size of an element. */
        if (!ct_runtime_holder_of(row, bytes) || !ct_sim_fill(row, (uint8_t)fill->value, bytes))
            return false;
        char *storage = ct_sim_bytes_at(row, bytes);
        for (size_t at = 0; size > 1 && at < bytes; at += size)
            memcpy(storage + at, &fill->value, size);
    }
    return true;
}

/* The host waits only for a fill of memory that it can use itself. */
static cudaError_t issue(struct cudaPitchedPtr to, int value, struct cudaExtent extent,
                         cudaStream_t handle, bool is_async)
{
    cudaStream_t stream = handle;
    TRY(ct_runtime_find_stream(&stream));
    if (!extent.width || !extent.height || !extent.depth)
        return cudaSuccess;
    if (!is_async)
        TRY(ct_runtime_refuse_if_captured(stream));
    struct cudaMemsetParams fill = {to.ptr, to.pitch,     (uint8_t)value,
                                    1,      extent.width, extent.height};
    for (size_t z = 0; z < extent.depth; ++z) {
        fill.dst = (void *)((uintptr_t)to.ptr + z * to.ysize * to.pitch);
        /* A capture records any address, as on a GPU. */
        TRY(ct_runtime_submit(handle, prepare(&fill, !stream->capture)));
    }
    if (is_async || ct_sim_is_device_address((uintptr_t)to.ptr))
        return cudaSuccess;
    return ct_runtime_wait_for(&stream->clock);
}

static cudaError_t issue_flat(void *to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream, bool is_async)
{
    return issue((struct cudaPitchedPtr){to, pitch, width, height}, value,
                 (struct cudaExtent){width, height, 1}, stream, is_async);
}

cudaError_t cudaMemset(void *to, int value, size_t bytes)
{
    ENTER();
    return issue_flat(to, bytes, value, bytes, 1, NULL, false);
}

cudaError_t cudaMemsetAsync(void *to, int value, size_t bytes, cudaStream_t stream)
{
    ENTER();
    return issue_flat(to, bytes, value, bytes, 1, stream, true);
}

cudaError_t cudaMemset2D(void *to, size_t pitch, int value, size_t width, size_t height)
{
    ENTER();
    return issue_flat(to, pitch, value, width, height, NULL, false);
}

cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream)
{
    ENTER();
    return issue_flat(to, pitch, value, width, height, stream, true);
}

cudaError_t cudaMemset3D(struct cudaPitchedPtr to, int value, struct cudaExtent extent)
{
    ENTER();
    return issue(to, value, extent, NULL, false);
}

cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr to, int value, struct cudaExtent extent,
                              cudaStream_t stream)
{
    ENTER();
    return issue(to, value, extent, stream, true);
}
