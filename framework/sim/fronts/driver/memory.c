/* Allocating memory, and asking about it. */
#include "sim/fronts/driver/call.h"

SAME(sizeof(CUmemPoolProps), sizeof(struct cudaMemPoolProps));

CUresult cuMemGetAddressRange(CUdeviceptr *base, size_t *bytes, CUdeviceptr address)
{
    ENTER();
    const ct_sim_allocation *holder = ct_runtime_holder_of(ct_driver_pointer(address), 1);
    REQUIRE(holder, CUDA_ERROR_NOT_FOUND);
    if (base)
        *base = holder->address;
    if (bytes)
        *bytes = holder->bytes;
    return CUDA_SUCCESS;
}

#define ANSWER(Type, value) (*(Type *)answer = (Type)(value), CUDA_SUCCESS)

/* Memory that CUDA does not know gets zeros, or its own address. */
static CUresult get_attribute(void *answer, CUpointer_attribute attribute, CUdeviceptr address)
{
    REQUIRE(answer, CUDA_ERROR_INVALID_VALUE);
    const ct_sim_allocation *holder = ct_runtime_holder_of(ct_driver_pointer(address), 1);
    const bool is_on_device = holder && ct_runtime_is_on_device(holder->kind);
    const bool is_managed = holder && holder->kind == CT_SIM_MANAGED;
    switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT:
        return ANSWER(CUcontext, holder ? ct_driver_context() : NULL);
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
        return ANSWER(unsigned, is_on_device || is_managed ? CU_MEMORYTYPE_DEVICE
                                : holder                   ? CU_MEMORYTYPE_HOST
                                                           : 0);
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
        return ANSWER(CUdeviceptr, holder ? address : 0);
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
        return ANSWER(CUdeviceptr, ct_sim_is_device_address(address) ? 0 : address);
    case CU_POINTER_ATTRIBUTE_BUFFER_ID:
        return ANSWER(unsigned long long, holder ? holder->number : 0);
    case CU_POINTER_ATTRIBUTE_IS_MANAGED:
        return ANSWER(unsigned, is_managed);
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
        return ANSWER(int, holder ? 0 : CU_DEVICE_INVALID);
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
        return ANSWER(CUdeviceptr, holder ? holder->address : 0);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
        return ANSWER(size_t, holder ? holder->bytes : 0);
    default:
        return ct_driver_result(ct_runtime_lacks("this attribute of a pointer"));
    }
}

CUresult cuPointerGetAttribute(void *answer, CUpointer_attribute attribute, CUdeviceptr address)
{
    ENTER_DRIVER();
    REQUIRE(ct_runtime_holder_of(ct_driver_pointer(address), 1), CUDA_ERROR_INVALID_VALUE);
    REQUIRE(attribute != CU_POINTER_ATTRIBUTE_HOST_POINTER || !ct_sim_is_device_address(address),
            CUDA_ERROR_INVALID_VALUE);
    return get_attribute(answer, attribute, address);
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *attributes, void **answers,
                                CUdeviceptr address)
{
    ENTER_DRIVER();
    REQUIRE(attributes && answers, CUDA_ERROR_INVALID_VALUE);
    for (unsigned index = 0; index < count; ++index)
        TRY(get_attribute(answers[index], attributes[index], address));
    return CUDA_SUCCESS;
}

/* The runtime gives NULL for no bytes, which the driver refuses. */
#define ENTER_IF(condition) \
    ENTER();                \
    REQUIRE(condition, CUDA_ERROR_INVALID_VALUE)

/* clang-format off */
TWIN(cuMemAlloc, (CUdeviceptr *address, size_t bytes), ENTER_IF(bytes),
     cudaMalloc((void **)address, bytes))
TWIN(cuMemAllocManaged, (CUdeviceptr *address, size_t bytes, unsigned flags), ENTER_IF(bytes),
     cudaMallocManaged((void **)address, bytes, flags))
TWIN(cuMemAllocPitch,
     (CUdeviceptr *address, size_t *pitch, size_t width, size_t height, unsigned element_bytes),
     ENTER_IF(width && height && (element_bytes == 4 || element_bytes == 8 || element_bytes == 16)),
     cudaMallocPitch((void **)address, pitch, width, height))
TWIN(cuMemFree, (CUdeviceptr address), ENTER_DRIVER(), cudaFree(ct_driver_pointer(address)))
TWIN(cuMemAllocHost, (void **address, size_t bytes), ENTER(), cudaMallocHost(address, bytes))
TWIN(cuMemHostAlloc, (void **address, size_t bytes, unsigned flags), ENTER(),
     cudaHostAlloc(address, bytes, flags))
TWIN(cuMemFreeHost, (void *address), ENTER_DRIVER(), cudaFreeHost(address))
TWIN(cuMemHostRegister, (void *address, size_t bytes, unsigned flags), ENTER(),
     cudaHostRegister(address, bytes, flags))
TWIN(cuMemHostUnregister, (void *address), ENTER(), cudaHostUnregister(address))
TWIN(cuMemHostGetDevicePointer, (CUdeviceptr *device, void *host, unsigned flags), ENTER(),
     cudaHostGetDevicePointer((void **)device, host, flags))
TWIN(cuMemHostGetFlags, (unsigned *flags, void *host), ENTER(), cudaHostGetFlags(flags, host))
TWIN(cuMemGetInfo, (size_t *available, size_t *total), ENTER(), cudaMemGetInfo(available, total))
TWIN(cuStreamAttachMemAsync, (CUstream stream, CUdeviceptr address, size_t bytes, unsigned flags),
     ENTER_ON(stream), cudaStreamAttachMemAsync(stream, ct_driver_pointer(address), bytes, flags))
#if CUDA_VERSION >= 12020
TWIN(cuMemPrefetchAsync_v2,
     (CUdeviceptr address, size_t bytes, CUmemLocation place, unsigned flags, CUstream stream),
     ENTER_ON(stream), SINCE_13(cudaMemPrefetchAsync, _v2)(ct_driver_pointer(address), bytes,
                                                           *(struct cudaMemLocation *)&place, flags, stream))
TWIN(cuMemAdvise_v2, (CUdeviceptr address, size_t bytes, CUmem_advise advice, CUmemLocation place),
     ENTER(), SINCE_13(cudaMemAdvise, _v2)(ct_driver_pointer(address), bytes,
                                           (enum cudaMemoryAdvise)advice, *(struct cudaMemLocation *)&place))
#endif

TWIN(cuMemAllocAsync, (CUdeviceptr *address, size_t bytes, CUstream stream), ENTER_ON(stream),
     cudaMallocAsync((void **)address, bytes, stream))
TWIN(cuMemAllocFromPoolAsync,
     (CUdeviceptr *address, size_t bytes, CUmemoryPool pool, CUstream stream), ENTER_ON(stream),
     cudaMallocFromPoolAsync((void **)address, bytes, pool, stream))
TWIN(cuMemFreeAsync, (CUdeviceptr address, CUstream stream), ENTER_ON(stream),
     cudaFreeAsync(ct_driver_pointer(address), stream))
TWIN(cuDeviceGetDefaultMemPool, (CUmemoryPool *pool, CUdevice device), ENTER_DRIVER(),
     cudaDeviceGetDefaultMemPool(pool, device))
TWIN(cuDeviceGetMemPool, (CUmemoryPool *pool, CUdevice device), ENTER_DRIVER(),
     cudaDeviceGetMemPool(pool, device))
TWIN(cuDeviceSetMemPool, (CUdevice device, CUmemoryPool pool), ENTER_DRIVER(),
     cudaDeviceSetMemPool(device, pool))
TWIN(cuMemPoolCreate, (CUmemoryPool *pool, const CUmemPoolProps *properties), ENTER_DRIVER(),
     cudaMemPoolCreate(pool, (const struct cudaMemPoolProps *)properties))
TWIN(cuMemPoolDestroy, (CUmemoryPool pool), ENTER_DRIVER(), cudaMemPoolDestroy(pool))
TWIN(cuMemPoolTrimTo, (CUmemoryPool pool, size_t bytes), ENTER_DRIVER(),
     cudaMemPoolTrimTo(pool, bytes))
TWIN(cuMemPoolSetAttribute, (CUmemoryPool pool, CUmemPool_attribute attribute, void *value),
     ENTER_DRIVER(), cudaMemPoolSetAttribute(pool, (enum cudaMemPoolAttr)attribute, value))
TWIN(cuMemPoolGetAttribute, (CUmemoryPool pool, CUmemPool_attribute attribute, void *value),
     ENTER_DRIVER(), cudaMemPoolGetAttribute(pool, (enum cudaMemPoolAttr)attribute, value))
/* clang-format on */
