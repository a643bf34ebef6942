/* Choosing, setting up and resetting the one device. */
#include "sim/fronts/cudart/call.h"
#include "sim/runtime/context.h"
#include "sim/runtime/findings.h"
#include "sim/runtime/gpu.h"
#include "sim/runtime/waits.h"

#include <string.h>

#define BUS_ID "0000:00:00.0"

SAME(CT_RUNTIME_STACK_BYTES, cudaLimitStackSize);
SAME(CT_RUNTIME_PRINTF_BYTES, cudaLimitPrintfFifoSize);
SAME(CT_RUNTIME_HEAP_BYTES, cudaLimitMallocHeapSize);
SAME(CT_RUNTIME_NESTED_WAITS, cudaLimitDevRuntimeSyncDepth);
SAME(CT_RUNTIME_NESTED_LAUNCHES, cudaLimitDevRuntimePendingLaunchCount);
SAME(CT_RUNTIME_L2_FETCH_BYTES, cudaLimitMaxL2FetchGranularity);
SAME(CT_RUNTIME_L2_PERSISTING_BYTES, cudaLimitPersistingL2CacheSize);

cudaError_t cudaDeviceSynchronize(void)
{
    ENTER();
    return ct_cudart_error(ct_runtime_wait_for_device());
}

cudaError_t cudaDeviceReset(void)
{
    LOCK();
    TRY(ct_runtime_reset());
    return ct_cudart_last_error = cudaSuccess;
}

static cudaError_t answer(int *place, int value)
{
    REQUIRE(place, cudaErrorInvalidValue);
    *place = value;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count)
{
    return answer(count, 1);
}

cudaError_t cudaGetDevice(int *device)
{
    return answer(device, 0);
}

cudaError_t cudaDriverGetVersion(int *version)
{
    return answer(version, CUDART_VERSION);
}

cudaError_t cudaRuntimeGetVersion(int *version)
{
    return answer(version, CUDART_VERSION);
}

cudaError_t cudaChooseDevice(int *device, const struct cudaDeviceProp *wanted)
{
    REQUIRE(wanted, cudaErrorInvalidValue);
    return answer(device, 0);
}

cudaError_t cudaSetDevice(int device)
{
    REQUIRE(device == 0, cudaErrorInvalidDevice);
    ct_cudart_was_used = true;
    return cudaSuccess;
}

cudaError_t cudaSetValidDevices(int *devices, int count)
{
    REQUIRE(count == 0 || (count == 1 && devices), cudaErrorInvalidValue);
    return cudaSetDevice(count ? devices[0] : 0);
}

cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags)
{
    TRY(cudaSetDevice(device));
    return flags & cudaInitDeviceFlagsAreValid ? cudaSetDeviceFlags(device_flags) : cudaSuccess;
}

cudaError_t cudaSetDeviceFlags(unsigned flags)
{
    ENTER();
    const unsigned waiting = flags & cudaDeviceScheduleMask;
    REQUIRE(!(flags & ~cudaDeviceMask) && !(waiting & (waiting - 1)), cudaErrorInvalidValue);
    ct_runtime_set(CT_RUNTIME_FLAGS, flags);
    return cudaSuccess;
}

cudaError_t cudaGetDeviceFlags(unsigned *flags)
{
    LOCK();
    REQUIRE(flags, cudaErrorInvalidValue);
    *flags = (unsigned)ct_runtime_get(CT_RUNTIME_FLAGS) | cudaDeviceMapHost;
    return cudaSuccess;
}

static cudaError_t check_limit(enum cudaLimit limit)
{
    REQUIRE((unsigned)limit <= cudaLimitPersistingL2CacheSize, cudaErrorInvalidValue);
    /* From sm_90 on, a kernel cannot wait for those that it launches. */
    REQUIRE(limit != cudaLimitDevRuntimeSyncDepth || !ct_runtime_is_sm90_or_later(),
            cudaErrorUnsupportedLimit);
    return cudaSuccess;
}

cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value)
{
    ENTER();
    TRY(check_limit(limit));
    /* A GPU ends its work first, and keeps a heap that a kernel has used. */
    if (limit == cudaLimitStackSize || limit == cudaLimitMallocHeapSize)
        TRY(ct_runtime_wait_for_device());
    if (limit == cudaLimitMallocHeapSize && ct_sim_was_heap_used() &&
        value != ct_runtime_get(CT_RUNTIME_HEAP_BYTES))
        return ct_cudart_error(ct_runtime_refuse(
            CT_SIM_BAD_VALUE,
            "a kernel has used the heap already. Set its size before the first such launch."));
    REQUIRE(limit != cudaLimitStackSize || value <= CT_SIM_MOST_STACK, cudaErrorInvalidValue);
    ct_runtime_set((ct_runtime_setting)limit, value);
    return cudaSuccess;
}

cudaError_t cudaDeviceGetLimit(size_t *value, enum cudaLimit limit)
{
    ENTER();
    REQUIRE(value, cudaErrorInvalidValue);
    TRY(check_limit(limit));
    *value = ct_runtime_get((ct_runtime_setting)limit);
    return cudaSuccess;
}

cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache cache)
{
    ENTER();
    REQUIRE((unsigned)cache <= cudaFuncCachePreferEqual, cudaErrorInvalidValue);
    ct_runtime_set(CT_RUNTIME_CACHE_PREFERENCE, cache);
    return cudaSuccess;
}

cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *cache)
{
    ENTER();
    REQUIRE(cache, cudaErrorInvalidValue);
    *cache = (enum cudaFuncCache)ct_runtime_get(CT_RUNTIME_CACHE_PREFERENCE);
    return cudaSuccess;
}

/* Banks have had one size since compute capability 5. */
cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig banks)
{
    ENTER();
    REQUIRE((unsigned)banks <= cudaSharedMemBankSizeEightByte, cudaErrorInvalidValue);
    return cudaSuccess;
}

cudaError_t cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig *banks)
{
    ENTER();
    REQUIRE(banks, cudaErrorInvalidValue);
    *banks = cudaSharedMemBankSizeFourByte;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest)
{
    ENTER();
    if (least)
        *least = CT_RUNTIME_LEAST_PRIORITY;
    if (greatest)
        *greatest = CT_RUNTIME_GREATEST_PRIORITY;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetPCIBusId(char *id, int length, int device)
{
    TRY(cudaSetDevice(device));
    REQUIRE(id && length > 0, cudaErrorInvalidValue);
    REQUIRE(snprintf(id, (size_t)length, BUS_ID) < length, cudaErrorInvalidValue);
    return cudaSuccess;
}

cudaError_t cudaDeviceGetByPCIBusId(int *device, const char *id)
{
    REQUIRE(id, cudaErrorInvalidValue);
    /* Every part of BUS_ID is 0. Each may be of any width, and the first or last may be left out.
     */
    REQUIRE(strchr(id, ':'), cudaErrorInvalidValue);
    REQUIRE(!id[strspn(id, "0:.")], cudaErrorInvalidDevice);
    return answer(device, 0);
}

cudaError_t cudaDeviceCanAccessPeer(int *can_access, int device, int peer)
{
    REQUIRE(device == 0 && peer == 0, cudaErrorInvalidDevice);
    return answer(can_access, 0);
}

/* No device is its own peer. */
cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags)
{
    REQUIRE(flags == 0, cudaErrorInvalidValue);
    return ct_cudart_error(peer == 0 ? cudaErrorPeerAccessUnsupported : cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceDisablePeerAccess(int peer)
{
    return ct_cudart_error(peer == 0 ? cudaErrorPeerAccessNotEnabled : cudaErrorInvalidDevice);
}

/* With no cache and no profiler, these three have nothing to do. */
cudaError_t cudaCtxResetPersistingL2Cache(void)
{
    ENTER();
    return cudaSuccess;
}

cudaError_t cudaProfilerStart(void)
{
    ENTER();
    return cudaSuccess;
}

cudaError_t cudaProfilerStop(void)
{
    ENTER();
    return cudaSuccess;
}
