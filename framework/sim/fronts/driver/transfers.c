/* Copies and fills. Each has a form that the host may wait for, and one on a stream. */
#include "sim/runtime/transfers.h"
#include "sim/fronts/cudart/transfers.h"
#include "sim/fronts/driver/call.h"

/* The parameters are in parentheses, and `work` may use them, `stream` and `is_async`. */
#define UNPACKED(...) __VA_ARGS__
#define BOTH(name, async_name, parameters, work)              \
    CUresult name parameters                                  \
    {                                                         \
        ENTER();                                              \
        CUstream stream = NULL;                               \
        const bool is_async = false;                          \
        return ct_driver_result((int)work);                   \
    }                                                         \
    CUresult async_name(UNPACKED parameters, CUstream stream) \
    {                                                         \
        ENTER_ON(stream);                                     \
        const bool is_async = true;                           \
        return ct_driver_result((int)work);                   \
    }

static ct_sim_status copy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                          CUstream stream, bool is_async)
{
    return ct_runtime_submit_copy(ct_cudart_stream(stream),
                                  ct_cudart_linear_copy(to, from, bytes, kind), is_async);
}

static ct_runtime_array array_of(CUmemorytype type, const void *host, CUdeviceptr device)
{
    if (type == CU_MEMORYTYPE_HOST)
        return (ct_runtime_array){.base = (void *)host, .place = CT_RUNTIME_ON_HOST};
    /* No CUarray can have been made, and a NULL base is refused. */
    const bool is_linear = type == CU_MEMORYTYPE_DEVICE || type == CU_MEMORYTYPE_UNIFIED;
    return (ct_runtime_array){.base = is_linear ? ct_driver_pointer(device) : NULL,
                              .place = type == CU_MEMORYTYPE_DEVICE ? CT_RUNTIME_ON_DEVICE
                                                                    : CT_RUNTIME_ANYWHERE};
}

static ct_sim_status copy_box(const CUDA_MEMCPY3D *box, CUstream stream, bool is_async)
{
    if (!box)
        return CT_SIM_BAD_VALUE;
    const ct_runtime_array to = array_of(box->dstMemoryType, box->dstHost, box->dstDevice);
    const ct_runtime_array from = array_of(box->srcMemoryType, box->srcHost, box->srcDevice);
    const ct_runtime_copy copy = {{to.base, box->dstPitch, box->dstPitch, box->dstHeight,
                                   box->dstXInBytes, box->dstY, box->dstZ, to.place},
                                  {from.base, box->srcPitch, box->srcPitch, box->srcHeight,
                                   box->srcXInBytes, box->srcY, box->srcZ, from.place},
                                  {box->WidthInBytes, box->Height, box->Depth}};
    return ct_runtime_submit_copy(ct_cudart_stream(stream), ct_runtime_copy_operation(&copy),
                                  is_async);
}

static ct_sim_status copy_rows(const CUDA_MEMCPY2D *rows, CUstream stream, bool is_async)
{
    if (!rows)
        return CT_SIM_BAD_VALUE;
#define SIDE(side)                                                              \
    .side##XInBytes = rows->side##XInBytes, .side##Y = rows->side##Y,           \
    .side##MemoryType = rows->side##MemoryType, .side##Host = rows->side##Host, \
    .side##Device = rows->side##Device, .side##Pitch = rows->side##Pitch
    const CUDA_MEMCPY3D box = {SIDE(src), SIDE(dst), .WidthInBytes = rows->WidthInBytes,
                               .Height = rows->Height, .Depth = 1};
    return copy_box(&box, stream, is_async);
}

static CUresult fill(ct_runtime_fill fill, CUstream handle, bool is_async)
{
    ct_runtime_stream *stream = ct_cudart_stream(handle);
    REQUIRE(stream, CUDA_ERROR_INVALID_HANDLE);
    if (!fill.width || !fill.height)
        return CUDA_SUCCESS;
    if (!is_async)
        TRY(ct_runtime_refuse_if_captured(stream));
    TRY(ct_runtime_submit(stream, ct_runtime_fill_operation(&fill, !stream->capture)));
    /* The host waits only for a fill of memory that it can use itself. */
    const bool waits = !is_async && !ct_sim_is_device_address((uintptr_t)fill.to);
    return waits ? ct_driver_result(cudaStreamSynchronize(handle)) : CUDA_SUCCESS;
}

/* clang-format off */
#define FILLS(bits, Type)                                                                         \
    BOTH(cuMemsetD##bits##_v2, cuMemsetD##bits##Async, (CUdeviceptr to, Type value, size_t count), \
         fill((ct_runtime_fill){ct_driver_pointer(to), 0, value, sizeof value, count, 1}, stream, \
              is_async))                                                                          \
    BOTH(cuMemsetD2D##bits##_v2, cuMemsetD2D##bits##Async,                                        \
         (CUdeviceptr to, size_t pitch, Type value, size_t width, size_t height),                 \
         fill((ct_runtime_fill){ct_driver_pointer(to), pitch, value, sizeof value, width, height}, \
              stream, is_async))

FILLS(8, unsigned char)
FILLS(16, unsigned short)
FILLS(32, unsigned)

BOTH(cuMemcpy, cuMemcpyAsync, (CUdeviceptr to, CUdeviceptr from, size_t bytes),
     copy(ct_driver_pointer(to), ct_driver_pointer(from), bytes, cudaMemcpyDefault, stream, is_async))
BOTH(cuMemcpyHtoD, cuMemcpyHtoDAsync, (CUdeviceptr to, const void *from, size_t bytes),
     copy(ct_driver_pointer(to), from, bytes, cudaMemcpyHostToDevice, stream, is_async))
BOTH(cuMemcpyDtoH, cuMemcpyDtoHAsync, (void *to, CUdeviceptr from, size_t bytes),
     copy(to, ct_driver_pointer(from), bytes, cudaMemcpyDeviceToHost, stream, is_async))
BOTH(cuMemcpyDtoD, cuMemcpyDtoDAsync, (CUdeviceptr to, CUdeviceptr from, size_t bytes),
     copy(ct_driver_pointer(to), ct_driver_pointer(from), bytes, cudaMemcpyDeviceToDevice, stream,
          is_async))
BOTH(cuMemcpy2D, cuMemcpy2DAsync, (const CUDA_MEMCPY2D *rows), copy_rows(rows, stream, is_async))
BOTH(cuMemcpy3D, cuMemcpy3DAsync, (const CUDA_MEMCPY3D *box), copy_box(box, stream, is_async))
TWIN(cuMemcpy2DUnaligned, (const CUDA_MEMCPY2D *rows), ENTER(), copy_rows(rows, NULL, false))
/* clang-format on */
