/* Kernels: their attributes, their occupancy and their launches. */
#include "sim/runtime/functions.h"
#include "sim/fronts/driver/call.h"
#include "sim/ptx/module.h"
#include "sim/runtime/gpu.h"

SAME(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, cudaFuncAttributeMaxDynamicSharedMemorySize);
SAME(CU_LAUNCH_ATTRIBUTE_COOPERATIVE, cudaLaunchAttributeCooperative);
SAME(sizeof(CUlaunchAttribute), sizeof(cudaLaunchAttribute));

cudaError_t cudaGetFuncBySymbol(cudaFunction_t *function, const void *symbol)
{
    LOCK();
    return cudaGetKernel((struct CUkern_st **)function, symbol);
}

static CUresult get_attribute(int *value, CUfunction_attribute attribute, const void *function)
{
    REQUIRE(value && (unsigned)attribute < CU_FUNC_ATTRIBUTE_MAX, CUDA_ERROR_INVALID_VALUE);
    struct cudaFuncAttributes all;
    TRY(cudaFuncGetAttributes(&all, function));
    const int values[CU_FUNC_ATTRIBUTE_MAX] = {
        [CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK] = all.maxThreadsPerBlock,
        [CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES] = (int)all.sharedSizeBytes,
        [CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES] = (int)all.constSizeBytes,
        [CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES] = (int)all.localSizeBytes,
        [CU_FUNC_ATTRIBUTE_NUM_REGS] = all.numRegs,
        [CU_FUNC_ATTRIBUTE_PTX_VERSION] = all.ptxVersion,
        [CU_FUNC_ATTRIBUTE_BINARY_VERSION] = all.binaryVersion,
        [CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES] = all.maxDynamicSharedSizeBytes,
        [CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT] = all.preferredShmemCarveout,
        [CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET] = all.clusterDimMustBeSet,
        [CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH] = all.requiredClusterWidth,
        [CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT] = all.requiredClusterHeight,
        [CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH] = all.requiredClusterDepth,
        [CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED] = all.nonPortableClusterSizeAllowed};
    *value = values[attribute];
    return CUDA_SUCCESS;
}

/* Where a parameter lies among all of them, packed into one buffer. */
static CUresult locate_parameter(const void *handle, size_t index, size_t *offset, size_t *bytes)
{
    ct_runtime_function *function;
    TRY(ct_runtime_find_function(handle, &function));
    const ct_sim_function *entry = function->kernel->routines.items[0].function;
    REQUIRE(offset && index < entry->parameters.count, CUDA_ERROR_INVALID_VALUE);
    for (size_t each = 0, end = 0; each <= index; ++each) {
        *offset = ct_sim_round_up(end, entry->parameters.items[each].alignment);
        end = *offset + entry->parameters.items[each].bytes;
    }
    if (bytes)
        *bytes = entry->parameters.items[index].bytes;
    return CUDA_SUCCESS;
}

/* Points at each argument in the buffer that `extra` gives. The caller frees the table. */
static CUresult unpack(CUfunction handle, void **extra, void ***arguments)
{
    char *buffer = NULL;
    size_t size = 0;
    for (; extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
        const bool is_size = extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE;
        REQUIRE(extra[1] && (is_size || extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER),
                CUDA_ERROR_INVALID_VALUE);
        buffer = is_size ? buffer : extra[1];
        size = is_size ? *(const size_t *)extra[1] : size;
    }
    ct_runtime_function *function;
    TRY(ct_runtime_find_function(handle, &function));
    const size_t count = ct_sim_facts_of(function->kernel)->parameter_count;
    *arguments = ct_runtime_new(count * sizeof **arguments);
    for (size_t index = 0, offset, bytes; index < count; ++index) {
        TRY(locate_parameter(handle, index, &offset, &bytes));
        REQUIRE(buffer && offset + bytes <= size, CUDA_ERROR_INVALID_VALUE);
        (*arguments)[index] = buffer + offset;
    }
    return CUDA_SUCCESS;
}

static cudaLaunchConfig_t twin_of(const CUlaunchConfig *config)
{
    return (cudaLaunchConfig_t){{config->gridDimX, config->gridDimY, config->gridDimZ},
                                {config->blockDimX, config->blockDimY, config->blockDimZ},
                                config->sharedMemBytes,
                                config->hStream,
                                (cudaLaunchAttribute *)config->attrs,
                                config->numAttrs};
}

CUresult cuOccupancyMaxActiveClusters(int *count, CUfunction function, const CUlaunchConfig *config)
{
    ENTER();
    REQUIRE(config, CUDA_ERROR_INVALID_VALUE);
    const cudaLaunchConfig_t twin = twin_of(config);
    return ct_driver_result(cudaOccupancyMaxActiveClusters(count, function, &twin));
}

CUresult cuOccupancyMaxPotentialClusterSize(int *size, CUfunction function,
                                            const CUlaunchConfig *config)
{
    ENTER();
    REQUIRE(config, CUDA_ERROR_INVALID_VALUE);
    const cudaLaunchConfig_t twin = twin_of(config);
    return ct_driver_result(cudaOccupancyMaxPotentialClusterSize(size, function, &twin));
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function, void **arguments,
                          void **extra)
{
    ENTER_ON(config ? config->hStream : NULL);
    REQUIRE(config && !(arguments && extra), CUDA_ERROR_INVALID_VALUE);
    const cudaLaunchConfig_t twin = twin_of(config);
    void **unpacked = NULL;
    CUresult result = extra ? unpack(function, extra, &unpacked) : CUDA_SUCCESS;
    if (result == CUDA_SUCCESS)
        result =
            ct_driver_result(cudaLaunchKernelExC(&twin, function, extra ? unpacked : arguments));
    free(unpacked);
    return result;
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void **arguments, void **extra)
{
    LOCK();
    const CUlaunchConfig config = {grid_x,  grid_y,       grid_z, block_x, block_y,
                                   block_z, shared_bytes, stream, NULL,    0};
    return cuLaunchKernelEx(&config, function, arguments, extra);
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned grid_x, unsigned grid_y,
                                   unsigned grid_z, unsigned block_x, unsigned block_y,
                                   unsigned block_z, unsigned shared_bytes, CUstream stream,
                                   void **arguments)
{
    ENTER_ON(stream);
    return ct_driver_result(cudaLaunchCooperativeKernel(function, (dim3){grid_x, grid_y, grid_z},
                                                        (dim3){block_x, block_y, block_z},
                                                        arguments, shared_bytes, stream));
}

/* The largest block of those that put the most threads on a multiprocessor. */
CUresult cuOccupancyMaxPotentialBlockSize(int *grid, int *block, CUfunction handle,
                                          CUoccupancyB2DSize shared_bytes_for, size_t shared_bytes,
                                          int limit)
{
    ENTER();
    REQUIRE(grid && block && limit >= 0, CUDA_ERROR_INVALID_VALUE);
    ct_runtime_function *function;
    TRY(ct_runtime_find_function(handle, &function));
    const int most = (int)ct_runtime_most_threads(function);
    int best = *grid = *block = 0;
    for (int threads = limit && limit < most ? limit : most; threads > 0;
         threads = (threads - 1) / CT_RUNTIME_WARP_THREADS * CT_RUNTIME_WARP_THREADS) {
        const int blocks =
            ct_runtime_occupancy(function, (unsigned)threads,
                                 shared_bytes_for ? shared_bytes_for(threads) : shared_bytes);
        if (blocks * threads > best) {
            best = blocks * threads;
            *grid = blocks * ct_runtime_gpu()->multiprocessors;
            *block = threads;
        }
    }
    return CUDA_SUCCESS;
}

static CUresult check_device(CUdevice device)
{
    return device == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

/* clang-format off */
TWIN(cuKernelGetFunction, (CUfunction *function, CUkernel kernel), ENTER(),
     cudaGetFuncBySymbol(function, kernel))
TWIN(cuFuncGetAttribute, (int *value, CUfunction_attribute attribute, CUfunction function),
     ENTER_DRIVER(), get_attribute(value, attribute, function))
TWIN(cuKernelGetAttribute,
     (int *value, CUfunction_attribute attribute, CUkernel kernel, CUdevice device),
     ENTER_DRIVER(); TRY(check_device(device)), get_attribute(value, attribute, kernel))
TWIN(cuFuncSetAttribute, (CUfunction function, CUfunction_attribute attribute, int value),
     ENTER_DRIVER(), cudaFuncSetAttribute(function, (enum cudaFuncAttribute)attribute, value))
TWIN(cuKernelSetAttribute,
     (CUfunction_attribute attribute, int value, CUkernel kernel, CUdevice device),
     ENTER_DRIVER(); TRY(check_device(device)),
     cudaFuncSetAttribute(kernel, (enum cudaFuncAttribute)attribute, value))
TWIN(cuFuncSetCacheConfig, (CUfunction function, CUfunc_cache cache), ENTER_DRIVER(),
     cudaFuncSetCacheConfig(function, (enum cudaFuncCache)cache))
TWIN(cuFuncGetParamInfo, (CUfunction function, size_t index, size_t *offset, size_t *bytes),
     ENTER_DRIVER(), locate_parameter(function, index, offset, bytes))
TWIN(cuKernelGetParamInfo, (CUkernel kernel, size_t index, size_t *offset, size_t *bytes),
     ENTER_DRIVER(), locate_parameter(kernel, index, offset, bytes))
#if CUDART_VERSION >= 12030
TWIN(cuFuncGetName, (const char **name, CUfunction function), ENTER_DRIVER(),
     cudaFuncGetName(name, function))
TWIN(cuKernelGetName, (const char **name, CUkernel kernel), ENTER_DRIVER(),
     cudaFuncGetName(name, kernel))
#endif
TWIN(cuOccupancyMaxActiveBlocksPerMultiprocessor,
     (int *blocks, CUfunction function, int threads, size_t shared_bytes), ENTER(),
     cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared_bytes))
TWIN(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
     (int *blocks, CUfunction function, int threads, size_t shared_bytes, unsigned flags), ENTER(),
     cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, threads, shared_bytes,
                                                            flags))
TWIN(cuOccupancyAvailableDynamicSMemPerBlock,
     (size_t *bytes, CUfunction function, int blocks, int threads), ENTER(),
     cudaOccupancyAvailableDynamicSMemPerBlock(bytes, function, blocks, threads))
/* clang-format on */
