/* Allocation in the order of a stream. */
#include "sim/runtime/pools.h"
#include "sim/fronts/cudart/call.h"
#include "sim/runtime/allocations.h"

cudaError_t cudaMallocAsync(void **address, size_t bytes, cudaStream_t stream)
{
    ENTER();
    return ct_cudart_error(ct_runtime_allocate_in_stream(ct_cudart_stream(stream), bytes, address));
}

cudaError_t cudaFreeAsync(void *address, cudaStream_t stream)
{
    ENTER();
    return ct_cudart_error(ct_runtime_free_in_stream(ct_cudart_stream(stream), address));
}

static cudaError_t find_pool(cudaMemPool_t pool)
{
    REQUIRE(ct_runtime_pool_of(pool), cudaErrorInvalidValue);
    return cudaSuccess;
}

cudaError_t cudaMallocFromPoolAsync(void **address, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream)
{
    ENTER();
    TRY(find_pool(pool));
    return cudaMallocAsync(address, bytes, stream);
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device)
{
    ENTER();
    TRY(cudaSetDevice(device));
    REQUIRE(pool, cudaErrorInvalidValue);
    *pool = (cudaMemPool_t)ct_runtime_default_pool();
    return cudaSuccess;
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device)
{
    ENTER();
    TRY(cudaDeviceGetDefaultMemPool(pool, device));
    *pool = (cudaMemPool_t)ct_runtime_current_pool();
    return cudaSuccess;
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool)
{
    ENTER();
    TRY(cudaSetDevice(device));
    return ct_cudart_error(ct_runtime_choose_pool(ct_runtime_pool_of(pool)));
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const struct cudaMemPoolProps *properties)
{
    ENTER();
    REQUIRE(pool && properties && properties->location.type != cudaMemLocationTypeInvalid,
            cudaErrorInvalidValue);
    if (properties->allocType != cudaMemAllocationTypePinned ||
        properties->location.type != cudaMemLocationTypeDevice || properties->handleTypes)
        return ct_cudart_lacks("pools that are shared or not on the device");
#if CUDART_VERSION >= 12020
    if (properties->maxSize)
        return ct_cudart_lacks("pools of a limited size");
#endif
    REQUIRE(properties->location.id == 0, cudaErrorInvalidValue);
    *pool = (cudaMemPool_t)ct_runtime_new_pool();
    return cudaSuccess;
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool)
{
    ENTER();
    return ct_cudart_error(ct_runtime_destroy_pool(ct_runtime_pool_of(pool)));
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t kept_bytes)
{
    (void)kept_bytes;
    ENTER();
    return find_pool(pool);
}

cudaError_t cudaDeviceGraphMemTrim(int device)
{
    return cudaSetDevice(device);
}

static cudaError_t check_attribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute,
                                   const void *value)
{
    TRY(find_pool(pool));
    REQUIRE(value && attribute > 0, cudaErrorInvalidValue);
    if (attribute > cudaMemPoolAttrReleaseThreshold)
        return ct_cudart_lacks("the statistics of a pool");
    return cudaSuccess;
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value)
{
    ENTER();
    TRY(check_attribute(pool, attribute, value));
    if (attribute == cudaMemPoolAttrReleaseThreshold)
        ct_runtime_pool_of(pool)->release_threshold = *(const uint64_t *)value;
    else
        ct_runtime_pool_of(pool)->reuses[attribute - 1] = *(const int *)value;
    return cudaSuccess;
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value)
{
    ENTER();
    TRY(check_attribute(pool, attribute, value));
    if (attribute == cudaMemPoolAttrReleaseThreshold)
        *(uint64_t *)value = ct_runtime_pool_of(pool)->release_threshold;
    else
        *(int *)value = ct_runtime_pool_of(pool)->reuses[attribute - 1];
    return cudaSuccess;
}
