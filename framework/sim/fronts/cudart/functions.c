/* Kernels' attributes and occupancy. */
#include "sim/runtime/functions.h"
#include "sim/fronts/cudart/call.h"
#include "sim/runtime/gpu.h"

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *handle,
                                                                   int threads, size_t shared_bytes,
                                                                   unsigned flags)
{
    ENTER();
    ct_runtime_function *function;
    TRY(ct_runtime_find_function(handle, &function));
    REQUIRE(blocks && threads > 0 && !(flags & ~cudaOccupancyDisableCachingOverride),
            cudaErrorInvalidValue);
    TRY(ct_runtime_ask_occupancy(function, (unsigned)threads, shared_bytes, blocks));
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
    REQUIRE(bytes, cudaErrorInvalidValue);
    return ct_cudart_error(ct_runtime_shared_to_spare(function, blocks, threads, bytes));
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *handle)
{
    ENTER();
    REQUIRE(attributes, cudaErrorInvalidValue);
    ct_runtime_function *function;
    TRY(ct_runtime_find_function(handle, &function));
    const ct_sim_kernel_facts *facts = ct_sim_facts_of(function->kernel);
    const ct_runtime_resources *resources = ct_runtime_resources_of(function);
    TRY(resources->status);
    const unsigned *cluster = facts->cluster[0] ? facts->cluster : function->cluster;
    *attributes = (struct cudaFuncAttributes){
        .sharedSizeBytes = facts->static_shared_bytes,
        .constSizeBytes = facts->constant_bytes,
        .localSizeBytes = resources->stack_bytes,
        .maxThreadsPerBlock = (int)ct_runtime_most_threads(function),
        .numRegs = (int)resources->registers,
        .ptxVersion = facts->architecture,
        .binaryVersion = ct_runtime_gpu()->architecture,
        .maxDynamicSharedSizeBytes = (int)ct_runtime_dynamic_shared_limit(function),
        .preferredShmemCarveout = function->carveout,
        .clusterDimMustBeSet = facts->needs_cluster,
        .requiredClusterWidth = (int)cluster[0],
        .requiredClusterHeight = (int)cluster[1],
        .requiredClusterDepth = (int)cluster[2],
        .nonPortableClusterSizeAllowed = function->allows_large_clusters};
    return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void *handle, enum cudaFuncAttribute attribute, int value)
{
    ENTER();
    ct_runtime_function *function;
    TRY(ct_runtime_find_function(handle, &function));
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize)
        return ct_cudart_error(ct_runtime_set_shared_limit(function, value));
    if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout)
        return ct_cudart_error(ct_runtime_set_carveout(function, value));
    REQUIRE(attribute >= cudaFuncAttributeClusterDimMustBeSet && attribute < cudaFuncAttributeMax,
            cudaErrorInvalidValue);
    const unsigned axis = (unsigned)attribute - cudaFuncAttributeRequiredClusterWidth;
    if (axis < 3) {
        REQUIRE(value >= 0, cudaErrorInvalidValue);
        REQUIRE(!ct_sim_facts_of(function->kernel)->cluster[0], cudaErrorNotPermitted);
        function->cluster[axis] = (unsigned)value;
    }
    if (attribute == cudaFuncAttributeNonPortableClusterSizeAllowed)
        function->allows_large_clusters = value;
    return attribute == cudaFuncAttributeClusterDimMustBeSet ? cudaErrorInvalidValue : cudaSuccess;
}

static cudaError_t check_function(const void *handle)
{
    ct_runtime_function *function;
    return ct_cudart_error(ct_runtime_find_function(handle, &function));
}

/* With no cache and one size of bank, these two have only their arguments to check. */
cudaError_t cudaFuncSetCacheConfig(const void *handle, enum cudaFuncCache cache)
{
    ENTER();
    REQUIRE((unsigned)cache <= cudaFuncCachePreferEqual, cudaErrorInvalidValue);
    return check_function(handle);
}

cudaError_t cudaFuncSetSharedMemConfig(const void *handle, enum cudaSharedMemConfig banks)
{
    ENTER();
    REQUIRE((unsigned)banks <= cudaSharedMemBankSizeEightByte, cudaErrorInvalidValue);
    return check_function(handle);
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
    return check_function(handle);
}

/* nvcc's code calls this once for each kernel, whatever the state of the device. */
cudaError_t __cudaGetKernel(struct CUkern_st **kernel, const void *handle)
{
    *kernel = (struct CUkern_st *)handle;
    return cudaSuccess;
}
