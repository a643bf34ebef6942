/* Choosing, setting up and resetting the one device. */
#include "sim/runtime/allocations.h"
#include "sim/runtime/capture.h"
#include "sim/runtime/events.h"
#include "sim/runtime/modules.h"
#include "sim/runtime/properties.h"

#include <string.h>

#define BUS_ID "0000:00:00.0"

typedef struct {
    size_t limits[cudaLimitPersistingL2CacheSize + 1];
    unsigned flags;
    enum cudaFuncCache cache;
} device_settings;

#define FIRST_SETTINGS                                      \
    {                                                       \
        .limits = {                                         \
            [cudaLimitStackSize] = 1024,                    \
            [cudaLimitPrintfFifoSize] = 1 << 20,            \
            [cudaLimitMallocHeapSize] = 8 << 20,            \
            [cudaLimitDevRuntimeSyncDepth] = 2,             \
            [cudaLimitDevRuntimePendingLaunchCount] = 2048, \
            [cudaLimitMaxL2FetchGranularity] = 64           \
        }                                                   \
    }

static device_settings settings = FIRST_SETTINGS;

void ct_sim_take_over(ct_sim_listener *listener, int architecture)
{
    LOCK();
    ct_runtime_listen(listener);
    ct_runtime_support_architecture(architecture);
}

void ct_sim_forget_errors(void)
{
    LOCK();
    ct_runtime_sticky_error = ct_runtime_thread.last_error = cudaSuccess;
}

bool ct_sim_has_lasting_changes(void)
{
    LOCK();
    return ct_runtime_is_reconfigured || ct_runtime_is_any_stream_captured() ||
           ct_runtime_thread.capture_mode != cudaStreamCaptureModeGlobal ||
           ct_runtime_variables_have_changed();
}

cudaError_t cudaDeviceSynchronize(void)
{
    ENTER();
    TRY(ct_runtime_refuse_during_any_capture());
    ct_sim_finish();
    return ct_runtime_device_status();
}

cudaError_t cudaDeviceReset(void)
{
    LOCK();
    REQUIRE(!ct_runtime_thread.is_in_host_function, cudaErrorNotPermitted);
    ct_sim_finish();
    ct_runtime_reset_captures();
    ct_runtime_reset_graphs();
    ct_runtime_reset_events();
    ct_runtime_reset_streams();
    ct_runtime_reset_allocations();
    ct_runtime_reset_modules();
    settings = (device_settings)FIRST_SETTINGS;
    ct_runtime_is_reconfigured = true;
    ct_sim_forget_errors();
    return cudaSuccess;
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
    ct_runtime_is_reconfigured |= flags != settings.flags;
    settings.flags = flags;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceFlags(unsigned *flags)
{
    LOCK();
    REQUIRE(flags, cudaErrorInvalidValue);
    *flags = settings.flags | cudaDeviceMapHost;
    return cudaSuccess;
}

cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value)
{
    ENTER();
    REQUIRE((unsigned)limit <= cudaLimitPersistingL2CacheSize, cudaErrorInvalidValue);
    ct_runtime_is_reconfigured |= value != settings.limits[limit];
    settings.limits[limit] = value;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetLimit(size_t *value, enum cudaLimit limit)
{
    ENTER();
    REQUIRE(value && (unsigned)limit <= cudaLimitPersistingL2CacheSize, cudaErrorInvalidValue);
    *value = settings.limits[limit];
    return cudaSuccess;
}

cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache cache)
{
    ENTER();
    REQUIRE((unsigned)cache <= cudaFuncCachePreferEqual, cudaErrorInvalidValue);
    ct_runtime_is_reconfigured |= cache != settings.cache;
    settings.cache = cache;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *cache)
{
    ENTER();
    REQUIRE(cache, cudaErrorInvalidValue);
    *cache = settings.cache;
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
    REQUIRE(strcmp(id, BUS_ID) == 0, cudaErrorInvalidDevice);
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
    return ct_runtime_error(peer == 0 ? cudaErrorPeerAccessUnsupported : cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceDisablePeerAccess(int peer)
{
    return ct_runtime_error(peer == 0 ? cudaErrorPeerAccessNotEnabled : cudaErrorInvalidDevice);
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
