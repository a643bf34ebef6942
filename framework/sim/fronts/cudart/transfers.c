#include "sim/fronts/cudart/transfers.h"

#include "sim/runtime/transfers.h"

static const struct {
    ct_runtime_place to, from;
} places[] = {[cudaMemcpyHostToHost] = {CT_RUNTIME_ON_HOST, CT_RUNTIME_ON_HOST},
              [cudaMemcpyHostToDevice] = {CT_RUNTIME_ON_DEVICE, CT_RUNTIME_ON_HOST},
              [cudaMemcpyDeviceToHost] = {CT_RUNTIME_ON_HOST, CT_RUNTIME_ON_DEVICE},
              [cudaMemcpyDeviceToDevice] = {CT_RUNTIME_ON_DEVICE, CT_RUNTIME_ON_DEVICE},
              [cudaMemcpyDefault] = {CT_RUNTIME_ANYWHERE, CT_RUNTIME_ANYWHERE}};

static ct_runtime_array array_from(struct cudaPitchedPtr pointer, struct cudaPos start,
                                   ct_runtime_place place)
{
    return (ct_runtime_array){pointer.ptr, pointer.pitch, pointer.xsize, pointer.ysize,
                              start.x,     start.y,       start.z,       place};
}

static ct_runtime_size size_from(struct cudaExtent extent)
{
    return (ct_runtime_size){extent.width, extent.height, extent.depth};
}

ct_runtime_operation ct_cudart_copy(const struct cudaMemcpy3DParms *parameters)
{
    /* No cudaArray can have been made. */
    if (!parameters || parameters->srcArray || parameters->dstArray)
        return ct_runtime_failed_operation(CT_SIM_BAD_VALUE);
    const ct_runtime_size size = size_from(parameters->extent);
    /* Nothing else about an empty copy is checked. */
    if (ct_runtime_is_empty(size))
        return ct_runtime_copy_operation(&(ct_runtime_copy){.size = size});
    if ((unsigned)parameters->kind > cudaMemcpyDefault)
        return ct_runtime_failed_operation(CT_SIM_BAD_DIRECTION);
    return ct_runtime_copy_operation(&(ct_runtime_copy){
        array_from(parameters->dstPtr, parameters->dstPos, places[parameters->kind].to),
        array_from(parameters->srcPtr, parameters->srcPos, places[parameters->kind].from), size});
}

struct cudaMemcpy3DParms ct_cudart_copy_parameters(const ct_runtime_copy *copy)
{
    const ct_runtime_array *to = &copy->to, *from = &copy->from;
    enum cudaMemcpyKind kind = cudaMemcpyHostToHost;
    while (kind < cudaMemcpyDefault &&
           (places[kind].to != to->place || places[kind].from != from->place))
        ++kind;
    return (struct cudaMemcpy3DParms){
        .dstPtr = {to->base, to->pitch, to->width, to->height},
        .dstPos = {to->x, to->y, to->z},
        .srcPtr = {from->base, from->pitch, from->width, from->height},
        .srcPos = {from->x, from->y, from->z},
        .extent = {copy->size.width, copy->size.height, copy->size.depth},
        .kind = kind};
}

static ct_runtime_operation flat_copy(void *to, size_t to_pitch, const void *from,
                                      size_t from_pitch, size_t width, size_t height,
                                      enum cudaMemcpyKind kind)
{
    if (height && (width > to_pitch || width > from_pitch))
        return ct_runtime_failed_operation(height > 1 ? CT_SIM_BAD_PITCH : CT_SIM_BAD_VALUE);
    return ct_cudart_copy(
        &(struct cudaMemcpy3DParms){.dstPtr = {to, to_pitch, width, height},
                                    .srcPtr = {(void *)from, from_pitch, width, height},
                                    .extent = {width, height, 1},
                                    .kind = kind});
}

ct_runtime_operation ct_cudart_linear_copy(void *to, const void *from, size_t bytes,
                                           enum cudaMemcpyKind kind)
{
    return flat_copy(to, bytes, from, bytes, bytes, 1, kind);
}

/* `across` is the kind of copy that has the host at the other end. */
static ct_sim_status locate(const void *symbol, size_t bytes, size_t offset,
                            enum cudaMemcpyKind kind, enum cudaMemcpyKind across, void **address)
{
    ct_sim_allocation *variable;
    const ct_sim_status status = ct_runtime_find_symbol(symbol, &variable);
    if (status != CT_SIM_FINE || bytes == 0)
        return status;
    if (offset > variable->bytes || bytes > variable->bytes - offset)
        return CT_SIM_BAD_VALUE;
    if (kind != across && kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault)
        return CT_SIM_BAD_DIRECTION;
    *address = (void *)(uintptr_t)(variable->address + offset);
    return CT_SIM_FINE;
}

ct_runtime_operation ct_cudart_copy_to_symbol(const void *symbol, const void *from, size_t bytes,
                                              size_t offset, enum cudaMemcpyKind kind)
{
    void *to = NULL;
    const ct_sim_status status = locate(symbol, bytes, offset, kind, cudaMemcpyHostToDevice, &to);
    return status ? ct_runtime_failed_operation(status)
                  : ct_cudart_linear_copy(to, from, bytes, kind);
}

ct_runtime_operation ct_cudart_copy_from_symbol(void *to, const void *symbol, size_t bytes,
                                                size_t offset, enum cudaMemcpyKind kind)
{
    void *from = NULL;
    const ct_sim_status status = locate(symbol, bytes, offset, kind, cudaMemcpyDeviceToHost, &from);
    return status ? ct_runtime_failed_operation(status)
                  : ct_cudart_linear_copy(to, from, bytes, kind);
}

static cudaError_t issue(cudaStream_t stream, ct_runtime_operation copy, bool is_async)
{
    return ct_cudart_error(ct_runtime_submit_copy(ct_cudart_stream(stream), copy, is_async));
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind)
{
    ENTER();
    return issue(NULL, ct_cudart_linear_copy(to, from, bytes, kind), false);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    ENTER();
    return issue(stream, ct_cudart_linear_copy(to, from, bytes, kind), true);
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

cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *parameters)
{
    ENTER();
    return issue(NULL, ct_cudart_copy(parameters), false);
}

cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *parameters, cudaStream_t stream)
{
    ENTER();
    return issue(stream, ct_cudart_copy(parameters), true);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset,
                               enum cudaMemcpyKind kind)
{
    ENTER();
    return issue(NULL, ct_cudart_copy_to_symbol(symbol, from, bytes, offset, kind), false);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes,
                                    size_t offset, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    ENTER();
    return issue(stream, ct_cudart_copy_to_symbol(symbol, from, bytes, offset, kind), true);
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset,
                                 enum cudaMemcpyKind kind)
{
    ENTER();
    return issue(NULL, ct_cudart_copy_from_symbol(to, symbol, bytes, offset, kind), false);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset,
                                      enum cudaMemcpyKind kind, cudaStream_t stream)
{
    ENTER();
    return issue(stream, ct_cudart_copy_from_symbol(to, symbol, bytes, offset, kind), true);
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
    TRY(ct_runtime_refuse_if_captured(ct_cudart_stream(stream)));
    return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream);
}

ct_runtime_operation ct_cudart_fill(const struct cudaMemsetParams *parameters)
{
    if (!parameters)
        return ct_runtime_failed_operation(CT_SIM_BAD_VALUE);
    const ct_runtime_fill fill = {parameters->dst,         parameters->pitch, parameters->value,
                                  parameters->elementSize, parameters->width, parameters->height};
    return ct_runtime_fill_operation(&fill, true);
}

struct cudaMemsetParams ct_cudart_fill_parameters(const ct_runtime_fill *fill)
{
    return (struct cudaMemsetParams){fill->to,    fill->pitch, fill->value, fill->element_bytes,
                                     fill->width, fill->height};
}

static cudaError_t fill_box(struct cudaPitchedPtr to, int value, struct cudaExtent extent,
                            cudaStream_t stream, bool is_async)
{
    const ct_runtime_array array = array_from(to, (struct cudaPos){0}, CT_RUNTIME_ANYWHERE);
    return ct_cudart_error(ct_runtime_submit_fill(ct_cudart_stream(stream), &array, (uint8_t)value,
                                                  size_from(extent), is_async));
}

static cudaError_t fill_rows(void *to, size_t pitch, int value, size_t width, size_t height,
                             cudaStream_t stream, bool is_async)
{
    return fill_box((struct cudaPitchedPtr){to, pitch, width, height}, value,
                    (struct cudaExtent){width, height, 1}, stream, is_async);
}

cudaError_t cudaMemset(void *to, int value, size_t bytes)
{
    ENTER();
    return fill_rows(to, bytes, value, bytes, 1, NULL, false);
}

cudaError_t cudaMemsetAsync(void *to, int value, size_t bytes, cudaStream_t stream)
{
    ENTER();
    return fill_rows(to, bytes, value, bytes, 1, stream, true);
}

cudaError_t cudaMemset2D(void *to, size_t pitch, int value, size_t width, size_t height)
{
    ENTER();
    return fill_rows(to, pitch, value, width, height, NULL, false);
}

cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream)
{
    ENTER();
    return fill_rows(to, pitch, value, width, height, stream, true);
}

cudaError_t cudaMemset3D(struct cudaPitchedPtr to, int value, struct cudaExtent extent)
{
    ENTER();
    return fill_box(to, value, extent, NULL, false);
}

cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr to, int value, struct cudaExtent extent,
                              cudaStream_t stream)
{
    ENTER();
    return fill_box(to, value, extent, stream, true);
}
