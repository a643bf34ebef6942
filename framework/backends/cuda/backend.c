#include "backends/backend.h"

#include "backends/cuda/driver.h"
#include "backends/cuda/status.h"
#include "backends/cuda/transfers.h"

#include <cuterion/scalars.h>

#include <stdio.h>
#include <stdlib.h>

#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#else
/* NVTX is a package of its own in some distributions of the toolkit. */
#define nvtxRangePushA(name) (void)(name)
#define nvtxRangePop() (void)0
#endif

enum { DEFAULT_SHARED_LIMIT = 48 * 1024 };

static ct_device device;
static cudaError_t first_error;
static bool is_broken;

/* A blocking stream: it waits for the copies on the default stream, and they wait for it. While it
 * is captured, work that strays onto the default stream is an error. */
static cudaStream_t other_stream;

bool ct_cuda_note(cudaError_t status)
{
    if (first_error == cudaSuccess)
        first_error = status;
    return status == cudaSuccess;
}

static bool report(cudaError_t status, const char *context, ct_fault *fault)
{
    if (status == cudaSuccess)
        return true;
    snprintf(fault->text, sizeof fault->text, "%s%s (%s)", context, cudaGetErrorString(status),
             cudaGetErrorName(status));
    return false;
}

const char *ct_backend_name(void)
{
    return "cuda";
}

bool ct_backend_open(int device_index, ct_fault *fault)
{
    static const char unusable[] = "no GPU is usable: ";
    /* Each hardware queue adds to the time that a context takes to start. Cases run one at a time.
     */
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 0);
    if (!report(cudaGetDeviceCount(&device.device_count), unusable, fault))
        return false;
    if (device_index >= device.device_count) {
        snprintf(fault->text, sizeof fault->text, "there is no GPU %d; this machine has %d",
                 device_index, device.device_count);
        return false;
    }
    struct cudaDeviceProp properties;
    if (!report(cudaSetDevice(device_index), unusable, fault) ||
        !report(cudaGetDeviceProperties(&properties, device_index), unusable, fault) ||
        !report(ct_transfers_open(), unusable, fault))
        return false;
    snprintf(device.name, sizeof device.name, "%s", properties.name);
    device.architecture = 10 * properties.major + properties.minor;
    device.executor_count = device.device_count;
    return true;
}

const ct_device *ct_backend_device(void)
{
    return &device;
}

bool ct_backend_broken(void)
{
    return is_broken;
}

void ct_backend_begin_case(const char *name)
{
    nvtxRangePushA(name);
}

ct_process_state ct_backend_process_state(void)
{
    return CT_PROCESS_CLEAN;
}

void ct_backend_take_coverage(FILE *file)
{
    (void)file;
}

void ct_backend_end_case(void)
{
    nvtxRangePop();
}

static cudaError_t find_kernel(const ct_instance_ *instance, CUfunction *kernel)
{
    ct_module_ *module = instance->module;
    if (!module)
        return cudaGetFuncBySymbol(kernel, instance->kernel);
    CUmodule handle = module->handle;
    const CUresult status =
        handle ? CUDA_SUCCESS : DRIVER(cuModuleLoadData)(&handle, module->image);
    if (status != CUDA_SUCCESS)
        return (cudaError_t)status;
    module->handle = handle;
    return (cudaError_t)DRIVER(cuModuleGetFunction)(kernel, handle, instance->name);
}

/* A kernel gets over 48 KB of shared memory only if it asks. */
static cudaError_t allow_shared(CUfunction kernel, size_t dynamic_bytes)
{
    int static_bytes = 0;
    DRIVER(cuFuncGetAttribute)(&static_bytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, kernel);
    if (dynamic_bytes <= (size_t)(DEFAULT_SHARED_LIMIT - static_bytes))
        return cudaSuccess;
    return (cudaError_t)DRIVER(cuFuncSetAttribute)(kernel,
                                                   CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                                   (int)ct_min(uint64_t, dynamic_bytes, INT_MAX));
}

/* `kernel` is NULL for a host function. */
static cudaError_t start(const ct_launch_request *request, CUfunction kernel, cudaStream_t stream)
{
    const ct_config *config = &request->config;
    if (kernel)
        return (cudaError_t)DRIVER(cuLaunchKernel)(kernel, config->grid.x, config->grid.y,
                                                   config->grid.z, config->block.x, config->block.y,
                                                   config->block.z, (unsigned)config->shared_bytes,
                                                   stream, request->arguments, NULL);
    /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): a kernel that was found is not NULL. */
    const cudaError_t status = (cudaError_t)request->instance->call(stream, request->arguments);
    return status != cudaSuccess ? status : cudaGetLastError();
}

static cudaError_t start_as_graph(const ct_launch_request *request, CUfunction kernel)
{
    cudaError_t status = cudaStreamBeginCapture(other_stream, cudaStreamCaptureModeGlobal);
    if (status != cudaSuccess)
        return status;
    const cudaError_t captured = start(request, kernel, other_stream);
    cudaGraph_t graph = NULL;
    cudaGraphExec_t executable = NULL;
    status = cudaStreamEndCapture(other_stream, &graph);
    if (captured != cudaSuccess)
        status = captured;
    if (status == cudaSuccess)
        status = cudaGraphInstantiateWithFlags(&executable, graph, 0);
    if (status == cudaSuccess)
        status = cudaGraphLaunch(executable, other_stream);
    if (executable)
        cudaGraphExecDestroy(executable);
    if (graph)
        cudaGraphDestroy(graph);
    return status;
}

bool ct_backend_launch(const ct_launch_request *request, ct_fault *fault)
{
    const ct_route route = request->config.route;
    ct_transfers_flush();
    CUfunction kernel = NULL;
    cudaError_t status =
        request->instance->call ? cudaSuccess : find_kernel(request->instance, &kernel);
    if (status == cudaSuccess && kernel && request->config.shared_bytes > 0)
        status = allow_shared(kernel, request->config.shared_bytes);
    if (status == cudaSuccess && route != CT_ROUTE_DEFAULT_STREAM && !other_stream)
        status = cudaStreamCreate(&other_stream);
    if (status == cudaSuccess && route == CT_ROUTE_GRAPH)
        status = start_as_graph(request, kernel);
    else if (status == cudaSuccess)
        status = start(request, kernel, route == CT_ROUTE_OTHER_STREAM ? other_stream : NULL);
    return report(status, "", fault);
}

bool ct_backend_finish(ct_fault *fault)
{
    ct_transfers_complete();
    const cudaError_t status = first_error;
    first_error = cudaSuccess;
    cudaGetLastError();
    /* An error that is still there once it has been read is sticky. */
    if (status != cudaSuccess)
        is_broken = cudaDeviceSynchronize() != cudaSuccess;
    return report(status, "", fault);
}
