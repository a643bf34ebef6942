/* Runs one kernel, as any program that links the simulator would, and prints four of its results.
 *
 *     sim-kernels NAME right|faulty BLOCKS THREADS [WAY]
 *
 * WAY is cooperative, streams, copy, freed, unwritten, managed, pinned or uploaded.
 */
#include "kernels.h"

#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct {
    const char *name;
    const void *versions[2];
} offers[128];
static int offer_count;

int offer_kernel(const char *name, const void *right, const void *faulty)
{
    offers[offer_count].name = name;
    offers[offer_count].versions[0] = right;
    offers[offer_count].versions[1] = faulty;
    return offer_count++;
}

static int *data, *flags;
static dim3 grid = {1, 1, 1}, block = {1, 1, 1};
static void *arguments[] = {&data, &flags};

/* The first version of the kernel writes `flags`. Then the second, or a copy, reads it. */
static void use_two_streams(const void *const *versions, bool is_faulty, bool copies)
{
    cudaStream_t first, second;
    cudaEvent_t done;
    cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
    cudaEventCreate(&done);
    cudaLaunchKernel(versions[0], grid, block, arguments, 0, first);
    cudaEventRecord(done, first);
    if (!is_faulty)
        cudaStreamWaitEvent(second, done, 0);
    if (copies)
        cudaMemcpyAsync(data + 64, flags, 16, cudaMemcpyDeviceToDevice, second);
    else
        cudaLaunchKernel(versions[1], grid, block, arguments, 0, second);
}

/* The host sets the first 32 flags, to the device's own poison, or if faulty all but the last. */
static void set_on_host(const char *way, bool is_faulty)
{
    int *own = NULL;
    if (strcmp(way, "managed") == 0)
        cudaMallocManaged((void **)&own, COUNT * sizeof *own, cudaMemAttachGlobal);
    else if (strcmp(way, "pinned") == 0 || strcmp(way, "uploaded") == 0)
        cudaMallocHost((void **)&own, COUNT * sizeof *own);
    if (!own)
        return;
    memset(own, 0xf5, (32 - is_faulty) * sizeof *own);
    if (*way == 'u')
        cudaMemcpy(flags, own, COUNT * sizeof *own, cudaMemcpyHostToDevice);
    else
        flags = own;
}

int main(int count, char **words)
{
    int offer = 0, results[4] = {0};
    while (count > 4 && offer < offer_count && strcmp(offers[offer].name, words[1]) != 0)
        ++offer;
    if (count <= 4 || offer == offer_count)
        return 2;
    const bool is_faulty = strcmp(words[2], "faulty") == 0;
    const char *way = count > 5 ? words[5] : "";
    const void *kernel = offers[offer].versions[is_faulty];
    grid.x = (unsigned)strtoul(words[3], NULL, 10);
    block.x = (unsigned)strtoul(words[4], NULL, 10);
    cudaMalloc((void **)&data, COUNT * sizeof *data);
    cudaMalloc((void **)&flags, COUNT * sizeof *flags);
    cudaMemset(data, 0, COUNT * sizeof *data);
    if (!is_faulty || strcmp(way, "unwritten") != 0)
        cudaMemset(flags, 0, COUNT * sizeof *flags);
    cudaDeviceSynchronize();
    if (is_faulty && strcmp(way, "freed") == 0)
        cudaFree(flags);
    set_on_host(way, is_faulty);

    if (strcmp(way, "cooperative") == 0)
        cudaLaunchCooperativeKernel(kernel, grid, block, arguments, 0, NULL);
    else if (strcmp(way, "streams") == 0 || strcmp(way, "copy") == 0)
        use_two_streams(offers[offer].versions, is_faulty, *way == 'c');
    else
        cudaLaunchKernel(kernel, grid, block, arguments, 0, NULL);
    cudaDeviceSynchronize();
    cudaMemcpy(results, data, sizeof results, cudaMemcpyDeviceToHost);
    printf("%s: %d %d %d %d\n", cudaGetErrorName(cudaGetLastError()), results[0], results[1],
           results[2], results[3]);
    return 0;
}
