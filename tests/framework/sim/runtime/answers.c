/* The device, launches and faults. The other topics have files of their own. */
#include "answers.h"

#include <string.h>

int *data;

void print_error(const char *question, cudaError_t error)
{
    const cudaError_t last = cudaGetLastError();
    printf("%s: %s", question, cudaGetErrorName(error));
    if (last != error)
        printf(", and the last error is %s", cudaGetErrorName(last));
    printf("\n");
}

int take(int index)
{
    int value = -1;
    cudaDeviceSynchronize();
    cudaMemcpy(&value, data + index, sizeof value, cudaMemcpyDeviceToHost);
    return value;
}

cudaError_t launch(const void *kernel, unsigned threads, size_t shared_bytes, int digit,
                   cudaStream_t stream)
{
    return cudaLaunchKernel(kernel, (dim3){1, 1, 1}, (dim3){threads, 1, 1},
                            (void *[]){&data, &digit}, shared_bytes, stream);
}

cudaError_t launch_with(cudaLaunchAttributeID id, cudaLaunchAttributeValue value,
                        cudaStream_t stream)
{
    cudaLaunchAttribute attribute = {.id = id, .val = value};
    const cudaLaunchConfig_t config = {{1, 1, 1}, {1, 1, 1}, 0, stream, &attribute, 1};
    return cudaLaunchKernelExC(&config, append_kernel, (void *[]){&data, &(int){0}});
}

static void ask_about_device(void)
{
    struct cudaDeviceProp device;
    int value = 0;
    size_t bytes = 0;
    ASK(cudaGetDeviceProperties(&device, 0));
    SHOW(device.warpSize);
    SHOW(device.maxThreadsPerBlock);
    SHOW(device.maxThreadsDim[2]);
    SHOW(device.maxGridSize[0]);
    SHOW(device.maxGridSize[1]);
    SHOW(device.sharedMemPerBlock);
    SHOW(device.totalConstMem);
    SHOW(device.regsPerBlock);
    ASK(cudaGetDeviceProperties(&device, 99));
    ASK(cudaGetDeviceProperties(NULL, 0));
    ASK(cudaSetDevice(99));
    ASK(cudaSetDevice(-1));
    ASK(cudaGetDevice(NULL));
    ASK(cudaGetDeviceCount(NULL));
    ASK(cudaDeviceGetAttribute(&value, cudaDevAttrMaxBlockDimZ, 0));
    SHOW(value);
    ASK(cudaDeviceGetAttribute(&value, 9999, 0));
    ASK(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 99));
    ASK(cudaDeviceGetLimit(&bytes, cudaLimitStackSize));
    SHOW(bytes);
    ASK(cudaDeviceGetLimit(&bytes, cudaLimitMallocHeapSize));
    SHOW(bytes);
    ASK(cudaDeviceGetLimit(&bytes, 99));
    ASK(cudaDeviceSetLimit(99, 1));
    ASK(cudaDeviceCanAccessPeer(&value, 0, 0));
    SHOW(value);
    ASK(cudaDeviceEnablePeerAccess(0, 0));
    ASK(cudaSetDeviceFlags(0x7000));
    printf("%s\n", cudaGetErrorString(cudaErrorIllegalAddress));
    printf("%s\n", cudaGetErrorName(12345));

    /* A call that succeeds leaves the last error, and a later error replaces it. */
    cudaSetDevice(99);
    cudaSetDevice(0);
    SHOW(cudaPeekAtLastError());
    cudaGetDevice(NULL);
    SHOW(cudaGetLastError());
    SHOW(cudaGetLastError());
}

static cudaError_t chevrons(dim3 grid, dim3 block, size_t shared_bytes)
{
    append_with(grid, block, shared_bytes, data, 1);
    return cudaPeekAtLastError();
}

static void ask_about_launches(void)
{
    const dim3 one = {1, 1, 1};
    ASK(chevrons(one, (dim3){1024, 1, 1}, 48 << 10));
    ASK(chevrons((dim3){0, 1, 1}, one, 0));
    ASK(chevrons((dim3){1, 65536, 1}, one, 0));
    ASK(chevrons((dim3){1U << 31, 1, 1}, one, 0));
    ASK(chevrons(one, (dim3){1, 0, 1}, 0));
    ASK(chevrons(one, (dim3){1025, 1, 1}, 0));
    ASK(chevrons(one, (dim3){1, 1, 65}, 0));
    ASK(chevrons(one, (dim3){32, 33, 1}, 0));
    ASK(chevrons(one, one, (48 << 10) + 1));
    ASK(launch(append_kernel, 0, 0, 2, NULL));
    ASK(launch(append_kernel, 1025, 0, 2, NULL));
    SHOW(take(0));
    SHOW(take(1023));
    ASK(launch(bounded_kernel, 65, 0, 2, NULL));
    ASK(launch(bounded_kernel, 64, 47 << 10, 2, NULL));
    ASK(launch(bounded_kernel, 64, (47 << 10) + 1, 3, NULL));
    SHOW(take(63));
    ASK(launch(NULL, 1, 0, 0, NULL));
    ASK(launch(&data, 1, 0, 0, NULL));
    int digit = 4;
    void *arguments[] = {&data, &digit};
    ASK(cudaLaunchCooperativeKernel(append_kernel, one, one, arguments, 0, NULL));
    ASK(cudaLaunchCooperativeKernel(append_kernel, (dim3){99999, 1, 1}, one, arguments, 0, NULL));
    ASK(cudaLaunchKernelExC(&(cudaLaunchConfig_t){.gridDim = one, .blockDim = one}, append_kernel,
                            arguments));
    SHOW(take(0));
    ASK(chevrons(one, one, (size_t)1 << 32));
    const cudaLaunchAttributeValue too_many_hits = {.accessPolicyWindow.hitRatio = 2};
    ASK(launch_with(cudaLaunchAttributeAccessPolicyWindow, too_many_hits, NULL));
}

static void ask_about_functions(void)
{
    const enum cudaFuncAttribute most_shared = cudaFuncAttributeMaxDynamicSharedMemorySize;
    struct cudaFuncAttributes attributes;
    int blocks = -1;
    ASK(cudaFuncGetAttributes(&attributes, bounded_kernel));
    SHOW(attributes.sharedSizeBytes);
    SHOW(attributes.maxThreadsPerBlock);
    SHOW(attributes.maxDynamicSharedSizeBytes);
    SHOW(attributes.preferredShmemCarveout);
    ASK(cudaFuncGetAttributes(&attributes, NULL));
    ASK(cudaFuncGetAttributes(&attributes, &data));
    ASK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, append_kernel, 1024, 48 << 10));
    SHOW(blocks > 0);
    ASK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, append_kernel, 32, 49 << 10));
    SHOW(blocks);
    ASK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, append_kernel, 2048, 0));
    SHOW(blocks);
    ASK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, bounded_kernel, 128, 0));
    SHOW(blocks > 0);
    ASK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, append_kernel, 0, 0));
    ASK(cudaFuncSetAttribute(append_kernel, most_shared, 1 << 20));
    ASK(cudaFuncSetAttribute(append_kernel, most_shared, -1));
    ASK(cudaFuncSetAttribute(append_kernel, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
    ASK(cudaFuncSetAttribute(append_kernel, 99, 0));
    ASK(cudaFuncSetAttribute(append_kernel, most_shared, 64 << 10));
    ASK(launch(append_kernel, 1, 64 << 10, 1, NULL));
    ASK(launch(append_kernel, 1, (64 << 10) + 1, 2, NULL));
    ASK(cudaFuncSetAttribute(append_kernel, most_shared, 100));
    ASK(launch(append_kernel, 1, 101, 3, NULL));
    SHOW(take(0));
}

/* It ends the device's useful life, so it comes last. */
static void ask_about_faults(const char *fault)
{
    int value;
    void *more;
    cudaStream_t stream;
    struct cudaDeviceProp device;
    if (strcmp(fault, "assertion") == 0)
        launch(assert_kernel, 1, 0, 1, NULL);
    else
        append(strcmp(fault, "misaligned") == 0 ? (int *)((char *)data + 1) : NULL, 1, NULL);
    ASK(cudaDeviceSynchronize());
    SHOW(cudaGetLastError());
    ASK(cudaDeviceSynchronize());
    ASK(cudaMalloc(&more, 4));
    ASK(cudaMemcpy(&value, data, 4, cudaMemcpyDeviceToHost));
    ASK(launch(append_kernel, 1, 0, 1, NULL));
    ASK(cudaStreamCreate(&stream));
    ASK(cudaStreamQuery(NULL));
    ASK(cudaFree(data));
    ASK(cudaGetDevice(&value));
    ASK(cudaSetDevice(0));
    ASK(cudaGetDeviceProperties(&device, 0));
}

static void ask_about_reset(void)
{
    ASK(cudaDeviceReset());
    ASK(cudaMalloc((void **)&data, DATA_BYTES));
    ASK(launch(table_kernel, 1, 0, 1, NULL));
    SHOW(take(0));
    ASK(launch(append_kernel, 1, 48 << 10, 1, NULL));
    SHOW(take(0));
}

static const struct {
    const char *name;
    void (*ask)(void);
} topics[] = {{"device", ask_about_device},       {"memory", ask_about_memory},
              {"copies", ask_about_copies},       {"symbols", ask_about_symbols},
              {"streams", ask_about_streams},     {"capture", ask_about_capture},
              {"graphs", ask_about_graphs},       {"launches", ask_about_launches},
              {"functions", ask_about_functions}, {"reset", ask_about_reset}};

/* With no argument, asks about every topic; or else about the fault that the argument names. */
int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (cudaMalloc((void **)&data, DATA_BYTES) != cudaSuccess)
        return 1;
    for (size_t index = 0; argc == 1 && index < sizeof topics / sizeof *topics; ++index) {
        printf("# %s\n", topics[index].name);
        cudaMemset(data, 0, DATA_BYTES);
        cudaDeviceSynchronize();
        topics[index].ask();
    }
    if (argc > 1) {
        printf("# %s\n", argv[1]);
        ask_about_faults(argv[1]);
    }
    return 0;
}
