/* Finding a call or an error by its name. */
#include "sim/fronts/driver/entry_points.h"

#include "sim/fronts/driver/call.h"

#include <dlfcn.h>
#include <string.h>

SAME(cudaEnablePerThreadDefaultStream, CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
SAME(cudaDriverEntryPointSymbolNotFound, CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
SAME(cudaDriverEntryPointVersionNotSufficent, CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT);

CUresult cuGetProcAddress(const char *name, void **address, int version, cuuint64_t flags,
                          CUdriverProcAddressQueryResult *result)
{
    REQUIRE(name && address && version <= CUDA_VERSION &&
                flags <= CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM,
            CUDA_ERROR_INVALID_VALUE);
    CUdriverProcAddressQueryResult found = CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
    *address = NULL;
    for (const ct_driver_entry_point *each = ct_driver_entry_points; each->name; ++each) {
        if (strcmp(each->name, name) != 0)
            continue;
        if (each->version <= version)
            *address = flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM ? each->per_thread
                                                                              : each->legacy;
        found = *address ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT;
    }
    if (result)
        *result = found;
    return CUDA_SUCCESS;
}

#undef cuGetProcAddress
CUresult cuGetProcAddress(const char *name, void **address, int version, cuuint64_t flags)
{
    TRY(cuGetProcAddress_v2(name, address, version, flags, NULL));
    return *address ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

cudaError_t cudaGetDriverEntryPointByVersion(const char *name, void **address, unsigned version,
                                             unsigned long long flags,
                                             enum cudaDriverEntryPointQueryResult *result)
{
    LOCK();
    cuInit(0);
    if (flags == cudaEnableDefault && ct_runtime_thread.has_own_default)
        flags = cudaEnablePerThreadDefaultStream;
    return ct_cudart_error(cuGetProcAddress_v2(name, address, (int)version, flags,
                                               (CUdriverProcAddressQueryResult *)result));
}

cudaError_t cudaGetDriverEntryPoint(const char *name, void **address, unsigned long long flags,
                                    enum cudaDriverEntryPointQueryResult *result)
{
    return cudaGetDriverEntryPointByVersion(name, address, CUDART_VERSION, flags, result);
}

CUresult cuGetErrorName(CUresult error, const char **name)
{
    REQUIRE(name, CUDA_ERROR_INVALID_VALUE);
    *name = ct_driver_error_name((int)error);
    return *name ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult error, const char **text)
{
    TRY(cuGetErrorName(error, text));
    *text = cudaGetErrorString((cudaError_t)error);
    return CUDA_SUCCESS;
}

/* NVIDIA's own runtime cannot start without these tables, which no document describes. */
CUresult cuGetExportTable(const void **table, const CUuuid *id)
{
    (void)table, (void)id;
    ENTER_ANY_TIME();
    Dl_info caller = {.dli_fname = "the program"};
    dladdr(__builtin_return_address(0), &caller);
    /* These ask too, and do without: the compilers for a cache, and cuRAND for the host. */
    if (strstr(caller.dli_fname, "libnvrtc") || strstr(caller.dli_fname, "libnvJitLink") ||
        strstr(caller.dli_fname, "libnvvm") || strstr(caller.dli_fname, "libcurand"))
        return CUDA_ERROR_NOT_FOUND;
    ct_sim_problem problem = {0};
    ct_sim_fail(&problem, CT_SIM_LACKS,
                "%s has NVIDIA's own CUDA runtime linked in, which needs a GPU. If it is yours to "
                "build, delete it and build it again under `cuterion sim`",
                caller.dli_fname);
    return ct_driver_result(ct_runtime_raise(&problem));
}
