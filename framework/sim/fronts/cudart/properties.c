/* The device's properties and attributes. */
#include "sim/fronts/cudart/call.h"
#include "sim/runtime/gpu.h"

#include <limits.h>

enum { CLOCK_KILOHERTZ = 1410000, MEMORY_CLOCK_KILOHERTZ = 1215000, LINEAR_TEXELS = 1 << 28 };

/* What the simulator lacks is 0, so that a program which asks first can take another way; the
 * limits of textures stay, so that it reaches their skip. */
static struct cudaDeviceProp describe(const ct_runtime_gpu_facts *gpu)
{
    return (struct cudaDeviceProp)
    {
        .uuid = {"cuterion-sim"}, .major = gpu->architecture / 10, .minor = gpu->architecture % 10,
        .multiProcessorCount = gpu->multiprocessors, .warpSize = CT_RUNTIME_WARP_THREADS,
        .maxThreadsPerBlock = CT_RUNTIME_BLOCK_THREADS,
        .maxThreadsDim = {gpu->most_block[0], gpu->most_block[1], gpu->most_block[2]},
        .maxGridSize = {gpu->most_grid[0], gpu->most_grid[1], gpu->most_grid[2]},
        .maxThreadsPerMultiProcessor = gpu->resident_threads,
        .maxBlocksPerMultiProcessor = gpu->resident_blocks, .regsPerBlock = CT_RUNTIME_REGISTERS,
        .regsPerMultiprocessor = CT_RUNTIME_REGISTERS,
        .sharedMemPerBlock = CT_RUNTIME_BLOCK_SHARED_BYTES,
        .sharedMemPerBlockOptin = gpu->shared_bytes - CT_RUNTIME_RESERVED_SHARED_BYTES,
        .sharedMemPerMultiprocessor = gpu->shared_bytes,
        .reservedSharedMemPerBlock = CT_RUNTIME_RESERVED_SHARED_BYTES,
        .totalConstMem = CT_RUNTIME_CONSTANT_BYTES, .memPitch = INT_MAX, .memoryBusWidth = 5120,
        .l2CacheSize = gpu->l2_bytes, .persistingL2CacheMaxSize = 30 << 20,
        .accessPolicyMaxWindowSize = gpu->access_window_bytes, .textureAlignment = 512,
        .texturePitchAlignment = 32, .surfaceAlignment = 512, .maxTexture1D = 131072,
        .maxSurface2D = {131072, 65536}, .maxTexture2D = {131072, 65536},
        .maxTexture3D = {16384, 16384, 16384}, .asyncEngineCount = 3, .canMapHostMemory = 1,
        .canUseHostPointerForRegisteredMem = 1, .computePreemptionSupported = 1,
        .concurrentKernels = 1, .concurrentManagedAccess = 1, .cooperativeLaunch = 1,
        .globalL1CacheSupported = 1, .hostRegisterReadOnlySupported = 1, .hostRegisterSupported = 1,
        .localL1CacheSupported = 1, .managedMemory = 1, .memoryPoolsSupported = 1,
        .streamPrioritiesSupported = 1, .unifiedAddressing = 1,
#if CUDART_VERSION < 13000
        .clockRate = CLOCK_KILOHERTZ, .memoryClockRate = MEMORY_CLOCK_KILOHERTZ, .deviceOverlap = 1,
        .maxTexture1DLinear = LINEAR_TEXELS, .singleToDoublePrecisionPerfRatio = 2,
#endif
    };
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int index)
{
    LOCK();
    REQUIRE(properties, cudaErrorInvalidValue);
    REQUIRE(index == 0, cudaErrorInvalidDevice);
    *properties = describe(ct_runtime_gpu());
    snprintf(properties->name, sizeof properties->name, "Cuterion simulator (%s)",
             ct_runtime_gpu()->name);
    properties->totalGlobalMem = ct_runtime_memory_bytes();
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int index)
{
    LOCK();
    REQUIRE(value, cudaErrorInvalidValue);
    REQUIRE(index == 0, cudaErrorInvalidDevice);
    REQUIRE(attribute > 0 && attribute < cudaDevAttrMax, cudaErrorInvalidValue);
    const struct cudaDeviceProp device = describe(ct_runtime_gpu());
    const int values[cudaDevAttrMax] = {
        [cudaDevAttrComputeCapabilityMajor] = device.major,
        [cudaDevAttrComputeCapabilityMinor] = device.minor,
        [cudaDevAttrMultiProcessorCount] = device.multiProcessorCount,
        [cudaDevAttrWarpSize] = device.warpSize,
        [cudaDevAttrMaxThreadsPerBlock] = device.maxThreadsPerBlock,
        [cudaDevAttrMaxBlockDimX] = device.maxThreadsDim[0],
        [cudaDevAttrMaxBlockDimY] = device.maxThreadsDim[1],
        [cudaDevAttrMaxBlockDimZ] = device.maxThreadsDim[2],
        [cudaDevAttrMaxGridDimX] = device.maxGridSize[0],
        [cudaDevAttrMaxGridDimY] = device.maxGridSize[1],
        [cudaDevAttrMaxGridDimZ] = device.maxGridSize[2],
        [cudaDevAttrMaxThreadsPerMultiProcessor] = device.maxThreadsPerMultiProcessor,
        [cudaDevAttrMaxBlocksPerMultiprocessor] = device.maxBlocksPerMultiProcessor,
        [cudaDevAttrMaxRegistersPerBlock] = device.regsPerBlock,
        [cudaDevAttrMaxRegistersPerMultiprocessor] = device.regsPerMultiprocessor,
        [cudaDevAttrMaxSharedMemoryPerBlock] = (int)device.sharedMemPerBlock,
        [cudaDevAttrMaxSharedMemoryPerBlockOptin] = (int)device.sharedMemPerBlockOptin,
        [cudaDevAttrMaxSharedMemoryPerMultiprocessor] = (int)device.sharedMemPerMultiprocessor,
        [cudaDevAttrReservedSharedMemoryPerBlock] = (int)device.reservedSharedMemPerBlock,
        [cudaDevAttrTotalConstantMemory] = (int)device.totalConstMem,
        [cudaDevAttrMaxPitch] = (int)device.memPitch,
        [cudaDevAttrGlobalMemoryBusWidth] = device.memoryBusWidth,
        [cudaDevAttrL2CacheSize] = device.l2CacheSize,
        [cudaDevAttrMaxPersistingL2CacheSize] = device.persistingL2CacheMaxSize,
        [cudaDevAttrMaxAccessPolicyWindowSize] = device.accessPolicyMaxWindowSize,
        [cudaDevAttrTextureAlignment] = (int)device.textureAlignment,
        [cudaDevAttrTexturePitchAlignment] = (int)device.texturePitchAlignment,
        [cudaDevAttrSurfaceAlignment] = (int)device.surfaceAlignment,
        [cudaDevAttrMaxTexture1DWidth] = device.maxTexture1D,
        [cudaDevAttrMaxTexture2DWidth] = device.maxTexture2D[0],
        [cudaDevAttrMaxTexture2DHeight] = device.maxTexture2D[1],
        [cudaDevAttrMaxTexture3DWidth] = device.maxTexture3D[0],
        [cudaDevAttrMaxTexture3DHeight] = device.maxTexture3D[1],
        [cudaDevAttrMaxTexture3DDepth] = device.maxTexture3D[2],
        [cudaDevAttrMaxSurface2DWidth] = device.maxSurface2D[0],
        [cudaDevAttrMaxSurface2DHeight] = device.maxSurface2D[1],
        [cudaDevAttrAsyncEngineCount] = device.asyncEngineCount,
        [cudaDevAttrCanMapHostMemory] = device.canMapHostMemory,
        [cudaDevAttrCanUseHostPointerForRegisteredMem] = device.canUseHostPointerForRegisteredMem,
        [cudaDevAttrComputePreemptionSupported] = device.computePreemptionSupported,
        [cudaDevAttrConcurrentKernels] = device.concurrentKernels,
        [cudaDevAttrConcurrentManagedAccess] = device.concurrentManagedAccess,
        [cudaDevAttrCooperativeLaunch] = device.cooperativeLaunch,
        [cudaDevAttrGlobalL1CacheSupported] = device.globalL1CacheSupported,
        [cudaDevAttrHostRegisterReadOnlySupported] = device.hostRegisterReadOnlySupported,
        [cudaDevAttrHostRegisterSupported] = device.hostRegisterSupported,
        [cudaDevAttrLocalL1CacheSupported] = device.localL1CacheSupported,
        [cudaDevAttrManagedMemory] = device.managedMemory,
        [cudaDevAttrMemoryPoolsSupported] = device.memoryPoolsSupported,
        [cudaDevAttrStreamPrioritiesSupported] = device.streamPrioritiesSupported,
        [cudaDevAttrUnifiedAddressing] = device.unifiedAddressing,
        [cudaDevAttrClockRate] = CLOCK_KILOHERTZ,
        [cudaDevAttrMemoryClockRate] = MEMORY_CLOCK_KILOHERTZ,
        [cudaDevAttrGpuOverlap] = 1,
        [cudaDevAttrSingleToDoublePrecisionPerfRatio] = 2,
        [cudaDevAttrMemSyncDomainCount] = ct_runtime_gpu()->sync_domains,
        [cudaDevAttrMaxTexture1DLinearWidth] = LINEAR_TEXELS,
    };
    *value = values[attribute];
    return cudaSuccess;
}
