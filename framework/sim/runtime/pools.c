/* Allocation in the order of a stream. A pool keeps no memory, so a use after a free is seen. */
#include "sim/runtime/allocations.h"
#include "sim/runtime/capture.h"
#include "sim/runtime/handles.h"

struct CUmemPoolHandle_st {
    int reuses[cudaMemPoolReuseAllowInternalDependencies + 1];
    uint64_t release_threshold;
};

static const struct CUmemPoolHandle_st new_pool = {.reuses = {0, 1, 1, 1}};
static ct_runtime_handles pools;
static cudaMemPool_t default_pool, current_pool;

static ct_runtime_operation block_operation(enum cudaGraphNodeType type, ct_runtime_block *block)
{
    ct_runtime_operation operation = ct_runtime_new_operation(type);
    operation.block = block;
    ++block->references;
    return operation;
}

ct_runtime_operation ct_runtime_allocate_operation(size_t bytes, void **address)
{
    ct_runtime_block *block = NULL;
    const cudaError_t error =
        bytes ? ct_runtime_allocate(CT_SIM_DEVICE, bytes, &block) : cudaErrorInvalidValue;
    if (error != cudaSuccess)
        return ct_runtime_failed_operation(error);
    const ct_runtime_operation operation = block_operation(cudaGraphNodeTypeMemAlloc, block);
    *address = (void *)(uintptr_t)block->allocation->address;
    block->is_in_graph = true;
    ct_runtime_set_live(block, false);
    return operation;
}

ct_runtime_operation ct_runtime_free_operation(void *address)
{
    ct_runtime_block *block = ct_runtime_block_at(address);
    if (!block || !block->is_in_graph)
        return ct_runtime_failed_operation(cudaErrorInvalidValue);
    return block_operation(cudaGraphNodeTypeMemFree, block);
}

cudaError_t cudaMallocAsync(void **address, size_t bytes, cudaStream_t handle)
{
    ENTER();
    REQUIRE(address, cudaErrorInvalidValue);
    cudaStream_t stream = handle;
    TRY(ct_runtime_find_stream(&stream));
    TRY(ct_runtime_check_capture(stream));
    *address = NULL;
    if (bytes == 0)
        return cudaSuccess;
    if (stream->capture)
        return ct_runtime_submit(handle, ct_runtime_allocate_operation(bytes, address));
    TRY(ct_runtime_refuse_if_unsafe());
    ct_runtime_block *block;
    TRY(ct_runtime_allocate(CT_SIM_DEVICE, bytes, &block));
    *address = (void *)(uintptr_t)block->allocation->address;
    return cudaSuccess;
}

cudaError_t cudaFreeAsync(void *address, cudaStream_t handle)
{
    ENTER();
    cudaStream_t stream = handle;
    TRY(ct_runtime_find_stream(&stream));
    TRY(ct_runtime_check_capture(stream));
    if (!address)
        return cudaSuccess;
    if (stream->capture)
        return ct_runtime_submit(handle, ct_runtime_free_operation(address));
    TRY(ct_runtime_refuse_if_unsafe());
    ct_runtime_block *block = ct_runtime_block_at(address);
    REQUIRE(block && block->is_live && block->allocation->kind == CT_SIM_DEVICE,
            cudaErrorInvalidValue);
    /* The memory goes when the stream has run this, and drops the last reference. */
    const ct_runtime_operation operation = block_operation(cudaGraphNodeTypeMemFree, block);
    ct_runtime_set_live(block, false);
    return ct_runtime_submit(handle, operation);
}

static cudaMemPool_t add_pool(void)
{
    cudaMemPool_t pool = ct_runtime_new(sizeof *pool);
    *pool = new_pool;
    ct_runtime_add_handle(&pools, pool, pool);
    return pool;
}

static cudaError_t find_pool(cudaMemPool_t pool)
{
    REQUIRE(ct_runtime_object_of(&pools, pool), cudaErrorInvalidValue);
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
    *pool = default_pool = default_pool ? default_pool : add_pool();
    return cudaSuccess;
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device)
{
    ENTER();
    TRY(cudaDeviceGetDefaultMemPool(pool, device));
    *pool = current_pool ? current_pool : default_pool;
    return cudaSuccess;
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool)
{
    ENTER();
    TRY(cudaSetDevice(device));
    TRY(find_pool(pool));
    current_pool = pool;
    return cudaSuccess;
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const struct cudaMemPoolProps *properties)
{
    ENTER();
    REQUIRE(pool && properties && properties->location.type != cudaMemLocationTypeInvalid,
            cudaErrorInvalidValue);
    if (properties->allocType != cudaMemAllocationTypePinned ||
        properties->location.type != cudaMemLocationTypeDevice || properties->handleTypes)
        return ct_runtime_lacks("pools that are shared or not on the device");
#if CUDART_VERSION >= 12020
    if (properties->maxSize)
        return ct_runtime_lacks("pools of a limited size");
#endif
    REQUIRE(properties->location.id == 0, cudaErrorInvalidValue);
    *pool = add_pool();
    return cudaSuccess;
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool)
{
    ENTER();
    TRY(find_pool(pool));
    REQUIRE(pool != default_pool, cudaErrorInvalidValue);
    current_pool = current_pool == pool ? NULL : current_pool;
    ct_runtime_remove_handle(&pools, pool);
    free(pool);
    return cudaSuccess;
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
        return ct_runtime_lacks("the statistics of a pool");
    return cudaSuccess;
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value)
{
    ENTER();
    TRY(check_attribute(pool, attribute, value));
    if (attribute == cudaMemPoolAttrReleaseThreshold)
        pool->release_threshold = *(const uint64_t *)value;
    else
        pool->reuses[attribute] = *(const int *)value;
    return cudaSuccess;
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value)
{
    ENTER();
    TRY(check_attribute(pool, attribute, value));
    if (attribute == cudaMemPoolAttrReleaseThreshold)
        *(uint64_t *)value = pool->release_threshold;
    else
        *(int *)value = pool->reuses[attribute];
    return cudaSuccess;
}
