#include "backends/backend.h"

#include "backends/cuda/driver.h"
#include "backends/cuda/leftovers.h"
#include "backends/cuda/parents.h"
#include "backends/cuda/streams.h"
#include "backends/cuda/transfers.h"
#include "backends/cuda/variables.h"
#include "backends/graph_route.h"
#include "backends/tensor_map.h"

#include <stdio.h>
#include <stdlib.h>

#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#else
/* NVTX is a package of its own in some distributions of the toolkit. */
#define nvtxRangePushA(name) (void)(name)
#define nvtxRangePop() (void)0
#endif

static ct_device device;
static int opened_index;

/* A blocking stream: it waits for the copies on the default stream, and they wait for it. While it
 * is captured, work that strays onto the default stream is an error. */
static cudaStream_t other_stream;

const char *ct_backend_name(void)
{
    return "cuda";
}

bool ct_backend_open(int device_index, ct_fault *fault)
{
    static const char unusable[] = "no GPU is usable: ";
    /* Each hardware queue adds to the time that a context takes to start. Streams that share one
     * hide their races, but only a launcher can put work on two streams. */
    if (!ct_cuda_has_launchers())
        setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 0);
    if (!ct_cuda_describe(cudaGetDeviceCount(&device.device_count), unusable, fault))
        return false;
    if (device_index >= device.device_count) {
        snprintf(fault->text, sizeof fault->text, "there is no GPU %d; this machine has %d",
                 device_index, device.device_count);
        return false;
    }
    struct cudaDeviceProp properties;
    if (!ct_cuda_describe(cudaSetDevice(device_index), unusable, fault) ||
        !ct_cuda_describe(cudaGetDeviceProperties(&properties, device_index), unusable, fault) ||
        !ct_cuda_describe(ct_transfers_open(), unusable, fault))
        return false;
    snprintf(device.name, sizeof device.name, "%s", properties.name);
    device.architecture = 10 * properties.major + properties.minor;
    device.executor_count = device.device_count;
    opened_index = device_index;
    return true;
}

const ct_device *ct_backend_device(void)
{
    return &device;
}

void ct_cuda_use_opened_device(void)
{
    static _Thread_local bool is_current;
    if (!is_current)
        is_current = ct_cuda_note(cudaSetDevice(opened_index));
}

void ct_backend_begin_case(const char *name)
{
    nvtxRangePushA(name);
}

void ct_backend_end_case(void)
{
    ct_cuda_clean_up(opened_index);
    nvtxRangePop();
}

void ct_backend_take_coverage(FILE *file)
{
    (void)file;
}

cudaStream_t ct_cuda_stream_of(ct_route route)
{
    if (route != CT_ROUTE_OTHER_STREAM && route != CT_ROUTE_GRAPH)
        return CT_OWN_STREAM;
    if (!other_stream)
        ct_cuda_note(cudaStreamCreate(&other_stream));
    return other_stream;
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
    ct_cuda_save_variables(module);
    return (cudaError_t)DRIVER(cuModuleGetFunction)(kernel, handle, instance->name);
}

bool ct_backend_encode_map(void *map, const ct_tensor *tensor)
{
    return CT_ENCODE_TILED(DRIVER(cuTensorMapEncodeTiled), map, tensor);
}

/* `kernel` is NULL for a host function. */
static cudaError_t start(const ct_launch_request *request, CUfunction kernel, cudaStream_t stream)
{
    const ct_config *config = &request->config;
    if (kernel && config->cluster.x) {
        CUlaunchAttribute cluster = {
            .id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
            .value.clusterDim = {config->cluster.x, config->cluster.y, config->cluster.z}};
        const CUlaunchConfig whole = {config->grid.x,
                                      config->grid.y,
                                      config->grid.z,
                                      config->block.x,
                                      config->block.y,
                                      config->block.z,
                                      (unsigned)config->shared_bytes,
                                      stream,
                                      &cluster,
                                      1};
        return (cudaError_t)DRIVER(cuLaunchKernelEx)(&whole, kernel, request->arguments, NULL);
    }
    if (kernel)
        return (cudaError_t)DRIVER(cuLaunchKernel)(kernel, config->grid.x, config->grid.y,
                                                   config->grid.z, config->block.x, config->block.y,
                                                   config->block.z, (unsigned)config->shared_bytes,
                                                   stream, request->arguments, NULL);
    return ct_cuda_call_function(request, stream);
}

static cudaError_t start_as_graph(const ct_launch_request *request, CUfunction kernel)
{
    const cudaError_t status = cudaStreamBeginCapture(other_stream, cudaStreamCaptureModeGlobal);
    if (status != cudaSuccess)
        return status;
    return ct_launch_captured(other_stream, start(request, kernel, other_stream));
}

bool ct_backend_launch(const ct_launch_request *request, ct_fault *fault)
{
    const ct_route route = request->config.route;
    ct_transfers_flush();
    CUfunction kernel = NULL;
    cudaError_t status =
        request->instance->call ? cudaSuccess : find_kernel(request->instance, &kernel);
    if (status == cudaSuccess && kernel && request->config.shared_bytes > 0)
        status = ct_cuda_allow_shared(request->instance, kernel, request->config.shared_bytes);
    if (status == cudaSuccess && route == CT_ROUTE_DEVICE)
        return ct_cuda_start_parent(request, fault);
    cudaStream_t stream = ct_cuda_stream_of(route);
    if (status == cudaSuccess && route == CT_ROUTE_GRAPH)
        status = start_as_graph(request, kernel);
    else if (status == cudaSuccess)
        status = start(request, kernel, route == CT_ROUTE_OTHER_STREAM ? stream : NULL);
    /* The fault reports the error, so the test's own CUDA calls need not meet it again. */
    if (status != cudaSuccess)
        cudaGetLastError();
    return ct_cuda_describe(status, "", fault);
}

bool ct_backend_finish(ct_fault *fault)
{
    ct_transfers_complete();
    ct_cuda_finish_parent();
    ct_cuda_withdraw_shared();
    const cudaError_t status = ct_cuda_take_noted();
    /* An error that is still there once it has been read is sticky. */
    if (status != cudaSuccess) {
        cudaGetLastError();
        if (cudaDeviceSynchronize() != cudaSuccess)
            ct_cuda_mark_broken();
    }
    return ct_cuda_describe(status, "", fault);
}
