#include "sim/fronts/cudart/launches.h"

ct_runtime_request ct_cudart_request(const void *function, dim3 grid, dim3 block, void **arguments,
                                     size_t shared_bytes)
{
    /* The driver takes only the low 32 bits of the size. */
    return (ct_runtime_request){.function = function,
                                .launch = {.grid = {grid.x, grid.y, grid.z},
                                           .block = {block.x, block.y, block.z},
                                           .dynamic_shared_bytes = (unsigned)shared_bytes,
                                           .arguments = arguments},
                                .opt_in_call = "cudaFuncSetAttribute"};
}

ct_runtime_operation ct_cudart_kernel(const struct cudaKernelNodeParams *parameters)
{
    if (!parameters)
        return ct_runtime_failed_operation(CT_SIM_BAD_VALUE);
    if (parameters->extra)
        return ct_runtime_failed_operation(ct_runtime_lacks("arguments that are given as `extra`"));
    const ct_runtime_request request =
        ct_cudart_request(parameters->func, parameters->gridDim, parameters->blockDim,
                          parameters->kernelParams, parameters->sharedMemBytes);
    return ct_runtime_kernel_operation(&request);
}

struct cudaKernelNodeParams ct_cudart_kernel_parameters(const ct_runtime_operation *operation)
{
    const ct_sim_launch *launch = &operation->launch;
    return (struct cudaKernelNodeParams){
        .func = (void *)operation->function->handle,
        .gridDim = {launch->grid[0], launch->grid[1], launch->grid[2]},
        .blockDim = {launch->block[0], launch->block[1], launch->block[2]},
        .sharedMemBytes = (unsigned)launch->dynamic_shared_bytes,
        .kernelParams = (void **)launch->arguments};
}

/* Where the user wrote the next launch, if nvcc's stub is about to make it; or NULL. */
static _Thread_local const void *next_site;

cudaError_t cudaLaunchKernel(const void *handle, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes, cudaStream_t stream)
{
    const void *site = next_site;
    next_site = NULL;
    ENTER();
    if (site)
        ct_runtime_thread.call.return_address = site;
    const ct_runtime_request request =
        ct_cudart_request(handle, grid, block, arguments, shared_bytes);
    return ct_cudart_error(ct_runtime_submit_launch(ct_cudart_stream(stream), &request));
}

cudaError_t cudaLaunchCooperativeKernel(const void *handle, dim3 grid, dim3 block, void **arguments,
                                        size_t shared_bytes, cudaStream_t stream)
{
    ENTER();
    ct_runtime_request request = ct_cudart_request(handle, grid, block, arguments, shared_bytes);
    request.launch.is_cooperative = true;
    return ct_cudart_error(ct_runtime_submit_launch(ct_cudart_stream(stream), &request));
}

static cudaError_t set_cluster(ct_sim_launch *launch, unsigned x, unsigned y, unsigned z)
{
    /* All zeros asks for no cluster. */
    REQUIRE(!x == !y && !x == !z, cudaErrorInvalidClusterSize);
    memcpy(launch->cluster, (unsigned[]){x, y, z}, sizeof launch->cluster);
    return cudaSuccess;
}

static cudaError_t apply(const cudaLaunchAttribute *attribute, ct_runtime_request *request)
{
    const cudaLaunchAttributeValue *value = &attribute->val;
    switch ((int)attribute->id) {
    case cudaLaunchAttributeCooperative:
        request->launch.is_cooperative = value->cooperative;
        return cudaSuccess;
    case cudaLaunchAttributeClusterDimension:
        return set_cluster(&request->launch, value->clusterDim.x, value->clusterDim.y,
                           value->clusterDim.z);
    case cudaLaunchAttributeProgrammaticStreamSerialization:
        request->may_start_early = value->programmaticStreamSerializationAllowed;
        return cudaSuccess;
    /* The rest are hints. */
    case cudaLaunchAttributeAccessPolicyWindow:
        REQUIRE(value->accessPolicyWindow.hitRatio >= 0 && value->accessPolicyWindow.hitRatio <= 1,
                cudaErrorInvalidValue);
        return cudaSuccess;
#if CUDART_VERSION >= 12050
    case cudaLaunchAttributePreferredSharedMemoryCarveout:
        REQUIRE(value->sharedMemCarveout <= 100 ||
                    (int)value->sharedMemCarveout == cudaSharedmemCarveoutDefault,
                cudaErrorInvalidValue);
        return cudaSuccess;
#endif
    case cudaLaunchAttributeIgnore:
    case cudaLaunchAttributeClusterSchedulingPolicyPreference:
    case cudaLaunchAttributePriority:
    case cudaLaunchAttributeMemSyncDomainMap:
    case cudaLaunchAttributeMemSyncDomain:
        return cudaSuccess;
    default:
        return ct_cudart_lacks("an attribute of the launch");
    }
}

static cudaError_t configure(ct_runtime_request *request, const cudaLaunchConfig_t *config,
                             const void *handle, void **arguments)
{
    REQUIRE(config && (config->attrs || !config->numAttrs), cudaErrorInvalidValue);
    *request = ct_cudart_request(handle, config->gridDim, config->blockDim, arguments,
                                 config->dynamicSmemBytes);
    for (unsigned index = 0; index < config->numAttrs; ++index)
        TRY(apply(&config->attrs[index], request));
    return cudaSuccess;
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *handle,
                                void **arguments)
{
    ENTER();
    ct_runtime_request request;
    TRY(configure(&request, config, handle, arguments));
    return ct_cudart_error(ct_runtime_submit_launch(ct_cudart_stream(config->stream), &request));
}

static cudaError_t count_clusters(const cudaLaunchConfig_t *config, const void *handle, int *count,
                                  int *largest)
{
    ct_runtime_request request;
    REQUIRE(count && largest, cudaErrorInvalidValue);
    TRY(configure(&request, config, handle, NULL));
    return ct_cudart_error(ct_runtime_count_clusters(&request, count, largest));
}

cudaError_t cudaOccupancyMaxActiveClusters(int *count, const void *handle,
                                           const cudaLaunchConfig_t *config)
{
    ENTER();
    return count_clusters(config, handle, count, &(int){0});
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int *size, const void *handle,
                                                 const cudaLaunchConfig_t *config)
{
    ENTER();
    return count_clusters(config, handle, &(int){0}, size);
}

/* The rest is what nvcc makes of kernel<<<...>>>(...). */

/* An argument of a launch may itself launch a kernel. */
enum { DEEPEST_CONFIGURATION = 16 };

typedef struct {
    dim3 grid, block;
    size_t shared_bytes;
    cudaStream_t stream;
    /* The push is called from the user's own line. */
    const void *site;
} configuration;

static _Thread_local configuration configurations[DEEPEST_CONFIGURATION];
static _Thread_local int configuration_count;

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream)
{
    REQUIRE(configuration_count < DEEPEST_CONFIGURATION, cudaErrorMemoryAllocation);
    configurations[configuration_count++] =
        (configuration){grid, block, shared_bytes, stream, __builtin_return_address(0)};
    return cudaSuccess;
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes, void *stream)
{
    REQUIRE(configuration_count > 0, cudaErrorMissingConfiguration);
    const configuration *launch = &configurations[--configuration_count];
    *grid = launch->grid;
    *block = launch->block;
    *shared_bytes = launch->shared_bytes;
    *(cudaStream_t *)stream = launch->stream;
    next_site = launch->site;
    return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                               size_t shared_bytes, cudaStream_t stream)
{
    return cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}

cudaError_t __cudaLaunchKernel_ptsz(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                    size_t shared_bytes, cudaStream_t stream)
{
    return cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes,
                            stream ? stream : cudaStreamPerThread);
}
