/* Questions about the one device. */
#include "sim/fronts/driver/call.h"

/* Their header is a package of its own, which a toolkit may not have. */
cudaError_t cudaProfilerStart(void);
cudaError_t cudaProfilerStop(void);

CUresult cuDeviceGet(CUdevice *device, int ordinal)
{
    ENTER_DRIVER();
    REQUIRE(device, CUDA_ERROR_INVALID_VALUE);
    REQUIRE(ordinal == 0, CUDA_ERROR_INVALID_DEVICE);
    *device = 0;
    return CUDA_SUCCESS;
}

static CUresult describe(CUdevice device, const void *answer, struct cudaDeviceProp *properties)
{
    REQUIRE(answer, CUDA_ERROR_INVALID_VALUE);
    return ct_driver_result(cudaGetDeviceProperties(properties, device));
}

CUresult cuDeviceGetName(char *name, int length, CUdevice device)
{
    ENTER_DRIVER();
    struct cudaDeviceProp properties;
    TRY(describe(device, length > 0 ? name : NULL, &properties));
    snprintf(name, (size_t)length, "%s", properties.name);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device)
{
    ENTER_DRIVER();
    struct cudaDeviceProp properties;
    TRY(describe(device, uuid, &properties));
    *uuid = properties.uuid;
    return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device)
{
    ENTER_DRIVER();
    struct cudaDeviceProp properties;
    TRY(describe(device, bytes, &properties));
    *bytes = properties.totalGlobalMem;
    return CUDA_SUCCESS;
}

CUresult cuDeviceComputeCapability(int *major, int *minor, CUdevice device)
{
    ENTER_DRIVER();
    TRY(cudaDeviceGetAttribute(major, cudaDevAttrComputeCapabilityMajor, device));
    return ct_driver_result(
        cudaDeviceGetAttribute(minor, cudaDevAttrComputeCapabilityMinor, device));
}

/* clang-format off */
TWIN(cuDriverGetVersion, (int *version), ENTER_ANY_TIME(), cudaDriverGetVersion(version))
TWIN(cuDeviceGetCount, (int *count), ENTER_DRIVER(), cudaGetDeviceCount(count))
TWIN(cuDeviceGetAttribute, (int *value, CUdevice_attribute attribute, CUdevice device),
     ENTER_DRIVER(), cudaDeviceGetAttribute(value, (enum cudaDeviceAttr)attribute, device))
TWIN(cuDeviceGetPCIBusId, (char *id, int length, CUdevice device), ENTER_DRIVER(),
     cudaDeviceGetPCIBusId(id, length, device))
TWIN(cuDeviceGetByPCIBusId, (CUdevice *device, const char *id), ENTER_DRIVER(),
     cudaDeviceGetByPCIBusId(device, id))
TWIN(cuDeviceCanAccessPeer, (int *can_access, CUdevice device, CUdevice peer), ENTER_DRIVER(),
     cudaDeviceCanAccessPeer(can_access, device, peer))
TWIN(cuProfilerStart, (void), ENTER(), cudaProfilerStart())
TWIN(cuProfilerStop, (void), ENTER(), cudaProfilerStop())
/* clang-format on */
