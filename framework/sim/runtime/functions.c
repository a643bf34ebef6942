#include "sim/runtime/functions.h"

#include "sim/runtime/properties.h"

/* Only ptxas knows how many registers a kernel takes. This many never limit it. */
enum { REGISTERS = 32, SHARED_GRANULE = 128 };

static size_t least(size_t first, size_t second)
{
    return first < second ? first : second;
}

unsigned ct_runtime_most_threads(const ct_runtime_function *function)
{
    const unsigned bound = ct_sim_facts_of(function->kernel)->most_threads;
    const unsigned limit = (unsigned)ct_runtime_properties()->maxThreadsPerBlock;
    return bound && bound < limit ? bound : limit;
}

static size_t beside_static(const ct_runtime_function *function, size_t bytes)
{
    return bytes - least(bytes, ct_sim_facts_of(function->kernel)->static_shared_bytes);
}

size_t ct_runtime_dynamic_shared_limit(const ct_runtime_function *function)
{
    if (function->dynamic_shared_limit >= 0)
        return (size_t)function->dynamic_shared_limit;
    return beside_static(function, ct_runtime_properties()->sharedMemPerBlock);
}

size_t ct_runtime_dynamic_shared_room(const ct_runtime_function *function)
{
    return beside_static(function, ct_runtime_properties()->sharedMemPerBlockOptin);
}

int ct_runtime_occupancy(const ct_runtime_function *function, unsigned threads,
                         size_t dynamic_shared_bytes)
{
    const struct cudaDeviceProp *device = ct_runtime_properties();
    /* As on a GPU, this does not heed __launch_bounds__. */
    if (threads > (unsigned)device->maxThreadsPerBlock ||
        dynamic_shared_bytes > ct_runtime_dynamic_shared_limit(function))
        return 0;
    const size_t warp = (size_t)device->warpSize, warps = (threads + warp - 1) / warp;
    const size_t shared = ct_sim_facts_of(function->kernel)->static_shared_bytes +
                          dynamic_shared_bytes + device->reservedSharedMemPerBlock;
    const size_t granules = (shared + SHARED_GRANULE - 1) / SHARED_GRANULE;
    return (int)least(least((size_t)device->maxThreadsPerMultiProcessor / warp / warps,
                            device->sharedMemPerMultiprocessor / SHARED_GRANULE / granules),
                      (size_t)device->maxBlocksPerMultiProcessor);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *handle,
                                                                   int threads, size_t shared_bytes,
                                                                   unsigned flags)
{
    ENTER();
    ct_runtime_function *function;
    TRY(ct_runtime_find_function(handle, &function));
    REQUIRE(blocks && threads > 0 && !(flags & ~cudaOccupancyDisableCachingOverride),
            cudaErrorInvalidValue);
    *blocks = ct_runtime_occupancy(function, (unsigned)threads, shared_bytes);
    return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *handle,
                                                          int threads, size_t shared_bytes)
{
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, handle, threads,
                                                                  shared_bytes, 0);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *bytes, const void *handle, int blocks,
                                                      int threads)
{
    ENTER();
    ct_runtime_function *function;
    TRY(ct_runtime_find_function(handle, &function));
    REQUIRE(bytes && blocks > 0 && threads > 0 &&
                blocks <= ct_runtime_occupancy(function, (unsigned)threads, 0),
            cudaErrorInvalidValue);
    const struct cudaDeviceProp *device = ct_runtime_properties();
    const size_t share =
        device->sharedMemPerMultiprocessor / (size_t)blocks / SHARED_GRANULE * SHARED_GRANULE;
    *bytes = least(beside_static(function, share - device->reservedSharedMemPerBlock),
                   ct_runtime_dynamic_shared_limit(function));
    return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *handle)
{
    ENTER();
    REQUIRE(attributes, cudaErrorInvalidValue);
    ct_runtime_function *function;
    TRY(ct_runtime_find_function(handle, &function));
    const ct_sim_kernel_facts *facts = ct_sim_facts_of(function->kernel);
    const struct cudaDeviceProp *device = ct_runtime_properties();
    *attributes = (struct cudaFuncAttributes){
        .sharedSizeBytes = facts->static_shared_bytes,
        .constSizeBytes = facts->constant_bytes,
        .localSizeBytes = facts->local_bytes,
        .maxThreadsPerBlock = (int)ct_runtime_most_threads(function),
        .numRegs = REGISTERS,
        .ptxVersion = facts->architecture,
        .binaryVersion = 10 * device->major + device->minor,
        .maxDynamicSharedSizeBytes = (int)ct_runtime_dynamic_shared_limit(function),
        .preferredShmemCarveout = function->carveout};
    return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void *handle, enum cudaFuncAttribute attribute, int value)
{
    ENTER();
    ct_runtime_function *function;
    TRY(ct_runtime_find_function(handle, &function));
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
        REQUIRE(value >= 0 && (size_t)value <= ct_runtime_dynamic_shared_room(function),
                cudaErrorInvalidValue);
        ct_runtime_is_reconfigured |= (size_t)value != ct_runtime_dynamic_shared_limit(function);
        function->dynamic_shared_limit = value;
    } else if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
        REQUIRE(value >= -1 && value <= 100, cudaErrorInvalidValue);
        function->carveout = value;
    } else {
        REQUIRE(attribute >= cudaFuncAttributeClusterDimMustBeSet &&
                    attribute < cudaFuncAttributeMax,
                cudaErrorInvalidValue);
        return ct_runtime_lacks("clusters");
    }
    return cudaSuccess;
}

/* With no cache and one size of bank, these two have only their arguments to check. */
cudaError_t cudaFuncSetCacheConfig(const void *handle, enum cudaFuncCache cache)
{
    ENTER();
    REQUIRE((unsigned)cache <= cudaFuncCachePreferEqual, cudaErrorInvalidValue);
    return ct_runtime_find_function(handle, &(ct_runtime_function *){NULL});
}

cudaError_t cudaFuncSetSharedMemConfig(const void *handle, enum cudaSharedMemConfig banks)
{
    ENTER();
    REQUIRE((unsigned)banks <= cudaSharedMemBankSizeEightByte, cudaErrorInvalidValue);
    return ct_runtime_find_function(handle, &(ct_runtime_function *){NULL});
}

cudaError_t cudaFuncGetName(const char **name, const void *handle)
{
    ENTER();
    REQUIRE(name, cudaErrorInvalidValue);
    ct_runtime_function *function;
    TRY(ct_runtime_find_function(handle, &function));
    *name = function->name;
    return cudaSuccess;
}

/* A kernel's handle is its address in host code. */
cudaError_t cudaGetKernel(struct CUkern_st **kernel, const void *handle)
{
    ENTER();
    REQUIRE(kernel, cudaErrorInvalidValue);
    *kernel = (struct CUkern_st *)handle;
    return ct_runtime_find_function(handle, &(ct_runtime_function *){NULL});
}

/* nvcc's code calls this once for each kernel, whatever the state of the device. */
cudaError_t __cudaGetKernel(struct CUkern_st **kernel, const void *handle)
{
    *kernel = (struct CUkern_st *)handle;
    return cudaSuccess;
}
