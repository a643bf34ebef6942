/* Starting kernels, and the launches that a GPU refuses. */
#include "sim/runtime/capture.h"
#include "sim/runtime/functions.h"
#include "sim/runtime/names.h"
#include "sim/runtime/properties.h"

#include <string.h>

/* An argument of a launch may itself launch a kernel. */
enum { DEEPEST_CONFIGURATION = 16 };

/* CUDA 13 no longer tells a bad shape from other bad arguments. */
#define BAD_SHAPE (CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration)

typedef struct {
    dim3 grid, block;
    size_t shared_bytes;
    cudaStream_t stream;
    bool is_cooperative;
    /* It may have all the shared memory that it could have asked for. */
    bool is_opted_in;
} configuration;

static _Thread_local configuration configurations[DEEPEST_CONFIGURATION];
static _Thread_local int configuration_count;

static ct_text refusal;

const char *ct_sim_last_refusal(void)
{
    return ct_text_string(&refusal);
}

CT_PRINTF_(3)
static cudaError_t refuse(const ct_runtime_function *function, cudaError_t error,
                          const char *format, ...)
{
    ct_text_clear(&refusal);
    ct_text_printf(&refusal, "a GPU would refuse this launch of ");
    ct_runtime_append_kernel_name(&refusal, function->name);
    ct_runtime_append_call_site(&refusal, ct_runtime_thread.call.return_address);
    ct_text_printf(&refusal, ": ");
    va_list arguments;
    va_start(arguments, format);
    ct_text_vprintf(&refusal, format, arguments);
    va_end(arguments);
    ct_sim_report_refusal(refusal.data);
    ct_runtime_announce_reports();
    return ct_runtime_error(error);
}

static cudaError_t check_shape(const ct_runtime_function *function, const char *what, dim3 size,
                               const int *most)
{
    if (!size.x || !size.y || !size.z)
        return refuse(function, BAD_SHAPE, "the %s is empty (%u x %u x %u)", what, size.x, size.y,
                      size.z);
    if (size.x > (unsigned)most[0] || size.y > (unsigned)most[1] || size.z > (unsigned)most[2])
        return refuse(function, BAD_SHAPE, "the %s is %u x %u x %u, and the limit is %d x %d x %d",
                      what, size.x, size.y, size.z, most[0], most[1], most[2]);
    return cudaSuccess;
}

static cudaError_t check_shared(const ct_runtime_function *function, const configuration *launch)
{
    const size_t limit = launch->is_opted_in ? ct_runtime_dynamic_shared_room(function)
                                             : ct_runtime_dynamic_shared_limit(function);
    const size_t fixed = ct_sim_facts_of(function->kernel)->static_shared_bytes;
    /* ptxas would have refused this, but it does not run for the simulator. */
    if (fixed > ct_runtime_properties()->sharedMemPerBlock)
        return refuse(function, cudaErrorInvalidPtx,
                      "it has %zu bytes of static shared memory, and the limit is %zu", fixed,
                      ct_runtime_properties()->sharedMemPerBlock);
    if (launch->shared_bytes <= limit)
        return cudaSuccess;
    return refuse(function, cudaErrorInvalidValue,
                  "it needs %zu bytes of dynamic and %zu of static shared memory, and the limit is "
                  "%zu in all%s",
                  launch->shared_bytes, fixed, limit + fixed,
                  launch->shared_bytes <= ct_runtime_dynamic_shared_room(function)
                      ? " until cudaFuncSetAttribute raises it"
                      : "");
}

static cudaError_t check(const ct_runtime_function *function, const configuration *launch)
{
    const struct cudaDeviceProp *device = ct_runtime_properties();
    TRY(check_shape(function, "grid", launch->grid, device->maxGridSize));
    TRY(check_shape(function, "block", launch->block, device->maxThreadsDim));
    const unsigned threads = launch->block.x * launch->block.y * launch->block.z;
    if (threads > (unsigned)device->maxThreadsPerBlock)
        return refuse(function, BAD_SHAPE, "the block has %u threads, and the limit is %d", threads,
                      device->maxThreadsPerBlock);
    if (threads > ct_runtime_most_threads(function))
        return refuse(function, cudaErrorInvalidValue,
                      "the block has %u threads, and the limit is %u, from its __launch_bounds__",
                      threads, ct_runtime_most_threads(function));
    TRY(check_shared(function, launch));
    if (!launch->is_cooperative)
        return cudaSuccess;
    const unsigned long long blocks = 1ULL * launch->grid.x * launch->grid.y * launch->grid.z;
    const int resident =
        device->multiProcessorCount * ct_runtime_occupancy(function, threads, launch->shared_bytes);
    if (blocks > (unsigned long long)resident)
        return refuse(function, cudaErrorCooperativeLaunchTooLarge,
                      "it is cooperative and has %llu blocks, and the limit is %d", blocks,
                      resident);
    return cudaSuccess;
}

static size_t padded(size_t bytes)
{
    return (bytes + sizeof(max_align_t) - 1) / sizeof(max_align_t) * sizeof(max_align_t);
}

void **ct_runtime_copy_arguments(const ct_runtime_function *function, void *const *arguments)
{
    const ct_sim_kernel_facts *facts = ct_sim_facts_of(function->kernel);
    const size_t table = padded(facts->parameter_count * sizeof(void *));
    size_t bytes = table;
    for (size_t index = 0; index < facts->parameter_count; ++index)
        bytes += padded(facts->parameter_sizes[index]);
    void **copy = ct_runtime_new(bytes);
    char *place = (char *)copy + table;
    for (size_t index = 0; index < facts->parameter_count; ++index) {
        /* NOLINTNEXTLINE(*NullDereference): only a kernel with no parameters gets NULL. */
        copy[index] = memcpy(place, arguments[index], facts->parameter_sizes[index]);
        place += padded(facts->parameter_sizes[index]);
    }
    return copy;
}

static ct_runtime_operation prepare(const void *handle, void **arguments,
                                    const configuration *launch)
{
    ct_runtime_function *function;
    cudaError_t error = ct_runtime_find_function(handle, &function);
    if (error == cudaSuccess)
        error = check(function, launch);
    if (error == cudaSuccess && !arguments && ct_sim_facts_of(function->kernel)->parameter_count)
        error = cudaErrorInvalidValue;
    if (error != cudaSuccess)
        return ct_runtime_failed_operation(error);
    ct_runtime_operation operation = ct_runtime_new_operation(cudaGraphNodeTypeKernel);
    operation.kernel.function = function;
    operation.kernel.is_cooperative = launch->is_cooperative;
    operation.kernel.parameters = (struct cudaKernelNodeParams){
        .func = (void *)handle,
        .gridDim = launch->grid,
        .blockDim = launch->block,
        .sharedMemBytes = (unsigned)launch->shared_bytes,
        .kernelParams = ct_runtime_copy_arguments(function, arguments)};
    return operation;
}

ct_runtime_operation ct_runtime_kernel_operation(const struct cudaKernelNodeParams *parameters)
{
    if (!parameters)
        return ct_runtime_failed_operation(cudaErrorInvalidValue);
    if (parameters->extra)
        return ct_runtime_failed_operation(ct_runtime_lacks("arguments that are given as `extra`"));
    return prepare(parameters->func, parameters->kernelParams,
                   &(configuration){.grid = parameters->gridDim,
                                    .block = parameters->blockDim,
                                    .shared_bytes = parameters->sharedMemBytes});
}

static cudaError_t start(const void *handle, void **arguments, configuration launch)
{
    cudaStream_t stream = launch.stream;
    TRY(ct_runtime_find_stream(&stream));
    const ct_runtime_operation operation = prepare(handle, arguments, &launch);
    if (operation.error != cudaSuccess && stream->capture)
        return ct_runtime_spoil_capture(stream->capture, operation.error);
    return ct_runtime_submit(launch.stream, operation);
}

cudaError_t cudaLaunchKernel(const void *handle, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes, cudaStream_t stream)
{
    ENTER();
    return start(handle, arguments,
                 (configuration){grid, block, shared_bytes, stream, false, false});
}

cudaError_t cudaLaunchCooperativeKernel(const void *handle, dim3 grid, dim3 block, void **arguments,
                                        size_t shared_bytes, cudaStream_t stream)
{
    ENTER();
    return start(handle, arguments,
                 (configuration){grid, block, shared_bytes, stream, true, false});
}

cudaError_t ct_sim_launch_opted_in(const void *function, dim3 grid, dim3 block, void **arguments,
                                   size_t shared_bytes, cudaStream_t stream)
{
    ENTER();
    /* The caller is the framework, whose own line would mean nothing to a user. */
    ct_runtime_thread.call.return_address = NULL;
    return start(function, arguments,
                 (configuration){grid, block, shared_bytes, stream, false, true});
}

static cudaError_t apply(const cudaLaunchAttribute *attribute, configuration *launch)
{
    const cudaLaunchAttributeValue *value = &attribute->val;
    switch ((int)attribute->id) {
    case cudaLaunchAttributeCooperative:
        launch->is_cooperative = value->cooperative;
        return cudaSuccess;
    case cudaLaunchAttributeClusterDimension:
        return value->clusterDim.x > 1 || value->clusterDim.y > 1 || value->clusterDim.z > 1
                   ? ct_runtime_lacks("clusters")
                   : cudaSuccess;
    /* These are hints. A kernel that may start early may also start on time. */
    case cudaLaunchAttributeIgnore:
    case cudaLaunchAttributeAccessPolicyWindow:
    case cudaLaunchAttributeClusterSchedulingPolicyPreference:
    case cudaLaunchAttributeProgrammaticStreamSerialization:
    case cudaLaunchAttributePriority:
    case cudaLaunchAttributeMemSyncDomainMap:
    case cudaLaunchAttributeMemSyncDomain:
#if CUDART_VERSION >= 12050
    case cudaLaunchAttributePreferredSharedMemoryCarveout:
#endif
        return cudaSuccess;
    default:
        return ct_runtime_lacks("an attribute of the launch");
    }
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *handle,
                                void **arguments)
{
    ENTER();
    REQUIRE(config && (config->attrs || !config->numAttrs), cudaErrorInvalidValue);
    configuration launch = {.grid = config->gridDim,
                            .block = config->blockDim,
                            .shared_bytes = config->dynamicSmemBytes,
                            .stream = config->stream};
    for (unsigned index = 0; index < config->numAttrs; ++index)
        TRY(apply(&config->attrs[index], &launch));
    return start(handle, arguments, launch);
}

/* The rest is what nvcc makes of kernel<<<...>>>(...). */

/* The launch itself is called from nvcc's stub, and this from the user's own line. */
static _Thread_local const void *chevron_sites[DEEPEST_CONFIGURATION];

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream)
{
    REQUIRE(configuration_count < DEEPEST_CONFIGURATION, cudaErrorMemoryAllocation);
    chevron_sites[configuration_count] = __builtin_return_address(0);
    configurations[configuration_count++] =
        (configuration){grid, block, shared_bytes, stream, false, false};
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
    ct_runtime_thread.next_site = chevron_sites[configuration_count];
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
