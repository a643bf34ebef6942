#include "answers.h"

#include <stdint.h>

static int type_of(const void *address)
{
    struct cudaPointerAttributes attributes;
    if (cudaPointerGetAttributes(&attributes, address) != cudaSuccess)
        return -1;
    return 100 * (int)attributes.type + 10 * (attributes.devicePointer == address) +
           (attributes.hostPointer == address);
}

static void ask_about_host_memory(void)
{
    static _Alignas(4096) char plain[8192];
    char *pinned;
    void *mapped = NULL;
    unsigned flags = 0;
    ASK(cudaMallocHost((void **)&pinned, 64));
    SHOW(type_of(pinned));
    SHOW(type_of(plain));
    SHOW(type_of(data + 1));
    SHOW(type_of(NULL));
    ASK(cudaHostGetDevicePointer(&mapped, pinned + 8, 0));
    SHOW(mapped == pinned + 8);
    ASK(cudaHostGetDevicePointer(&mapped, plain, 0));
    ASK(cudaHostGetFlags(&flags, pinned));
    SHOW(flags);
    ASK(cudaHostGetFlags(&flags, plain));
    ASK(cudaHostAlloc(&mapped, 64, 0x100));
    ASK(cudaHostRegister(pinned, 64, 0));
    ASK(cudaHostUnregister(pinned));
    ASK(cudaFree(pinned));
    ASK(cudaFreeHost(data));
    ASK(cudaFreeHost(plain));
    ASK(cudaFreeHost(pinned));
    ASK(cudaFreeHost(NULL));
    ASK(cudaHostUnregister(plain));
    ASK(cudaHostRegister(plain, 0, 0));
    ASK(cudaHostRegister(plain, sizeof plain, 0));
    ASK(cudaHostRegister(plain + 4096, 64, 0));
    SHOW(type_of(plain) / 100);
    ASK(cudaHostUnregister(plain + 64));
    ASK(cudaHostUnregister(plain));
}

void ask_about_memory(void)
{
    char *block = (char *)data;
    size_t pitch = 0;
    ASK(cudaMalloc((void **)&block, 0));
    SHOW(block == NULL);
    ASK(cudaMalloc(NULL, 4));
    ASK(cudaMalloc((void **)&block, (size_t)1 << 50));
    ASK(cudaMalloc((void **)&block, SIZE_MAX));
    ASK(cudaMalloc((void **)&block, 100));
    SHOW((uintptr_t)block % 256);
    ASK(cudaFree(block + 4));
    ASK(cudaFree(&pitch));
    ASK(cudaFree(block));
    ASK(cudaFree(block));
    ASK(cudaFree(NULL));
    ASK(cudaMallocPitch((void **)&block, &pitch, 513, 3));
    SHOW(pitch);
    ASK(cudaFreeAsync(block, NULL));
    ASK(cudaMallocAsync((void **)&block, 0, NULL));
    SHOW(block == NULL);
    ASK(cudaMallocAsync((void **)&block, 64, NULL));
    ASK(cudaFree(block));
    ASK(cudaFreeAsync(NULL, NULL));
    cudaMemPool_t pool;
    ASK(cudaDeviceGetDefaultMemPool(&pool, 0));
    ASK(cudaMemPoolDestroy(pool));
    ask_about_host_memory();
}

static void ask_about_pitched_copies(void)
{
    int host[24], back[4] = {0};
    for (int index = 0; index < 24; ++index)
        host[index] = index;
    ASK(cudaMemcpy2D(data, 32, host, 12, 8, 3, cudaMemcpyHostToDevice));
    SHOW(take(17));
    ASK(cudaMemcpy2D(data, 4, host, 12, 8, 3, cudaMemcpyHostToDevice));
    ASK(cudaMemcpy2D(data, 4, host, 12, 8, 1, cudaMemcpyHostToDevice));
    ASK(cudaMemcpy2D(data, DATA_BYTES, host, 12, 8, 2, cudaMemcpyHostToDevice));
    ASK(cudaMemset2D(data, 32, 1, 2, 2));
    SHOW(take(8));
    ASK(cudaMemset2D(data, 4, 1, 8, 2));
    ASK(cudaMemcpy(data, host, sizeof host, cudaMemcpyDefault));
    struct cudaMemcpy3DParms box = {.srcPtr = {data, 16, 16, 3},
                                    .srcPos = {4, 1, 0},
                                    .dstPtr = {back, 4, 4, 2},
                                    .extent = {4, 2, 2},
                                    .kind = cudaMemcpyDeviceToHost};
    ASK(cudaMemcpy3D(&box));
    SHOW(back[0]);
    SHOW(back[3]);
    box.extent.width = 8;
    ASK(cudaMemcpy3D(&box));
    ASK(cudaMemset3D((struct cudaPitchedPtr){data, 16, 16, 3}, 0, (struct cudaExtent){4, 1, 2}));
    SHOW(take(12));
    SHOW(take(16));
}

/* Between two arrays whose slices have 4 rows of 64 bytes. */
static cudaError_t copy_box(size_t x, size_t y, size_t width, size_t height, size_t depth)
{
    return cudaMemcpy3D(&(struct cudaMemcpy3DParms){.srcPtr = {data, 64, 64, 4},
                                                    .srcPos = {x, y, 0},
                                                    .dstPtr = {data + 1024, 64, 64, 4},
                                                    .extent = {width, height, depth},
                                                    .kind = cudaMemcpyDeviceToDevice});
}

static cudaError_t fill_two_slices(size_t slice_rows, size_t filled_rows)
{
    return cudaMemset3D((struct cudaPitchedPtr){data, 64, 64, slice_rows}, 0,
                        (struct cudaExtent){16, filled_rows, 2});
}

static void ask_about_boxes_that_do_not_fit(void)
{
    ASK(copy_box(32, 0, 48, 2, 1));
    ASK(copy_box(32, 0, 48, 1, 1));
    ASK(copy_box(0, 3, 16, 2, 1));
    ASK(copy_box(0, 3, 16, 2, 2));
    ASK(copy_box(0, 0, 16, 5, 1));
    ASK(copy_box(0, 0, 80, 1, 1));
    ASK(fill_two_slices(4, 5));
    ASK(fill_two_slices(0, 1));
}

static void ask_about_copies_within_the_host(void)
{
    char *pinned, plain = 5;
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaMallocHost((void **)&pinned, 2);
    pinned[0] = 0;
    pinned[1] = 6;
    ASK(cudaMemcpyAsync(pinned, &plain, 1, cudaMemcpyHostToHost, stream));
    SHOW(pinned[0]);
    ASK(cudaMemcpyAsync(pinned, pinned + 1, 1, cudaMemcpyHostToHost, stream));
    SHOW(pinned[0]);
    ASK(cudaMemcpy(data, &plain, 0, 9));
    cudaFreeHost(pinned);
    cudaStreamDestroy(stream);
}

void ask_about_copies(void)
{
    static int host[DATA_BYTES], other[2];
    host[0] = 5;
    ASK(cudaMemcpyAsync(data, host, 4, cudaMemcpyHostToDevice, NULL));
    host[0] = 6;
    ASK(cudaMemcpyAsync(other, data, 4, cudaMemcpyDeviceToHost, NULL));
    SHOW(other[0]);
    ASK(cudaMemcpy(NULL, NULL, 0, cudaMemcpyHostToDevice));
    ASK(cudaMemcpy(NULL, host, 4, cudaMemcpyHostToDevice));
    ASK(cudaMemcpy(data, NULL, 4, cudaMemcpyHostToDevice));
    ASK(cudaMemcpy(data, host, 4, 9));
    ASK(cudaMemcpy(data, host, DATA_BYTES + 1, cudaMemcpyHostToDevice));
    ASK(cudaMemcpy(host, data + 1, DATA_BYTES, cudaMemcpyDeviceToHost));
    ASK(cudaMemcpy(other, host, 4, cudaMemcpyHostToHost));
    ASK(cudaMemcpy(other, host, 4, cudaMemcpyDefault));
    ASK(cudaMemcpy(data, host, 4, cudaMemcpyDeviceToHost));
    ASK(cudaMemcpy(host, data, 4, cudaMemcpyHostToDevice));
    ASK(cudaMemcpy(data, host, 4, cudaMemcpyDeviceToDevice));
    ASK(cudaMemcpy(host, data, 4, cudaMemcpyDeviceToDevice));
    ASK(cudaMemcpy(other, host, 4, cudaMemcpyHostToDevice));
    ASK(cudaMemcpy(other, host, 4, cudaMemcpyDeviceToHost));
    ASK(cudaMemcpy(data + 1, data, 4, cudaMemcpyHostToDevice));
    ASK(cudaMemcpy(data + 1, data, 4, cudaMemcpyDeviceToHost));
    ASK(cudaMemcpy(data + 1, data, 4, cudaMemcpyHostToHost));
    ASK(cudaMemset(data, 0x1ab, 2));
    SHOW(take(0));
    ASK(cudaMemset(NULL, 0, 0));
    ASK(cudaMemset(NULL, 0, 4));
    ASK(cudaMemset(host, 0, 4));
    ASK(cudaMemset(data, 0, DATA_BYTES + 1));
    ask_about_pitched_copies();
    ask_about_boxes_that_do_not_fit();
    ask_about_copies_within_the_host();
}

void ask_about_symbols(void)
{
    int value = 30;
    size_t bytes = 0;
    void *address = NULL;
    ASK(cudaGetSymbolSize(&bytes, table_symbol));
    SHOW(bytes);
    ASK(cudaMemcpyToSymbol(table_symbol, &value, 4, 4, cudaMemcpyHostToDevice));
    ASK(launch(table_kernel, 1, 0, 1, NULL));
    SHOW(take(0));
    ASK(cudaMemcpyFromSymbol(&value, counter_symbol, 4, 0, cudaMemcpyDeviceToHost));
    SHOW(value);
    ASK(cudaGetSymbolAddress(&address, counter_symbol));
    SHOW(type_of(address));
    ASK(cudaFree(address));
    ASK(cudaGetSymbolAddress(&address, &value));
    ASK(cudaGetSymbolAddress(&address, NULL));
    ASK(cudaMemcpyToSymbol("table", &value, 4, 0, cudaMemcpyHostToDevice));
    ASK(cudaMemcpyToSymbol(table_symbol, &value, 4, 13, cudaMemcpyHostToDevice));
    ASK(cudaMemcpyToSymbol(table_symbol, &value, 4, 0, cudaMemcpyDeviceToHost));
    ASK(cudaMemcpyFromSymbol(&value, table_symbol, 4, 0, cudaMemcpyHostToDevice));
    ASK(cudaMemcpy((void *)table_symbol, &value, 4, cudaMemcpyHostToDevice));
    ASK(cudaMemcpyToSymbol(table_symbol, &value, 0, 64, cudaMemcpyHostToDevice));
}

/* The rest is about what graphs from a capture hold, and how they may change. */

static cudaStream_t captured;
static void *scratch;

static cudaGraph_t end_capture(void)
{
    cudaGraph_t graph = NULL;
    cudaStreamEndCapture(captured, &graph);
    return graph;
}

/* The graph of what the calls put on `captured`. */
#define RECORD(...) \
    (cudaStreamBeginCapture(captured, cudaStreamCaptureModeGlobal), __VA_ARGS__, end_capture())

#if CUDART_VERSION >= 13000
#define NO_EDGE_DATA NULL,
#else
#define NO_EDGE_DATA
#endif

static cudaGraph_t with_memory(void)
{
    return RECORD(cudaMallocAsync(&scratch, 64, captured), append(data, 1, captured),
                  cudaFreeAsync(scratch, captured));
}

static cudaError_t remove_edge(cudaGraph_t graph, cudaGraphNode_t from, cudaGraphNode_t to)
{
    return cudaGraphRemoveDependencies(graph, &from, &to, NO_EDGE_DATA 1);
}

static void ask_about_memory_nodes(void)
{
    cudaGraph_t graph = with_memory(), other;
    cudaGraphExec_t executable;
    cudaGraphNode_t node, nodes[3];
    struct cudaMemAllocNodeParams no_pool = {.bytesize = 64};
    ASK(cudaGraphInstantiate(&executable, graph, 0));
    ASK(cudaGraphInstantiate(&executable, graph, 0));
    ASK(cudaGraphClone(&other, with_memory()));
    cudaGraphCreate(&other, 0);
    ASK(cudaGraphAddChildGraphNode(&node, other, NULL, 0, with_memory()));
    graph = with_memory();
    cudaGraphGetNodes(graph, nodes, &(size_t){3});
    ASK(cudaGraphAddMemFreeNode(&node, graph, nodes + 2, 1, scratch));
    ASK(remove_edge(graph, nodes[0], nodes[1]));
    ASK(cudaGraphDestroyNode(nodes[1]));
    ASK(cudaGraphAddMemAllocNode(&node, other, NULL, 0, &no_pool));
    ASK(cudaGraphAddMemcpyNode1D(&node, other, NULL, 0, data, &node, 0, cudaMemcpyHostToDevice));
}

/* In an array whose slices have 4 rows of 64 bytes. */
static size_t nodes_to_fill_three_slices(size_t width, size_t height)
{
    size_t count = 0;
    const struct cudaPitchedPtr array = {data, 64, 64, 4};
    const struct cudaExtent box = {width, height, 3};
    cudaGraphGetNodes(RECORD(cudaMemset3DAsync(array, 0, box, captured)), NULL, &count);
    return count;
}

static int update(cudaGraph_t before, cudaGraph_t after)
{
    cudaGraphExec_t executable;
    cudaGraphExecUpdateResultInfo info = {0};
    cudaGraphInstantiate(&executable, before, 0);
    cudaGraphExecUpdate(executable, after, &info);
    cudaGraphExecDestroy(executable);
    cudaGetLastError();
    return (int)info.result;
}

static cudaGraph_t copy(size_t width, size_t height)
{
    return height == 1
               ? RECORD(cudaMemcpyAsync(data, data + 1024, width, cudaMemcpyDefault, captured))
               : RECORD(cudaMemcpy2DAsync(data, 64, data + 1024, 64, width, height,
                                          cudaMemcpyDefault, captured));
}

static cudaGraph_t fill(size_t width, size_t height)
{
    return height == 1 ? RECORD(cudaMemsetAsync(data, 0, width, captured))
                       : RECORD(cudaMemset2DAsync(data, 64, 0, width, height, captured));
}

static cudaGraph_t kernel(cudaLaunchAttributeID attribute)
{
    return RECORD(launch_with(attribute, (cudaLaunchAttributeValue){.cooperative = 1}, captured));
}

void ask_about_recorded_graphs(cudaStream_t stream)
{
    captured = stream;
    ask_about_memory_nodes();
    SHOW(nodes_to_fill_three_slices(64, 4));
    SHOW(nodes_to_fill_three_slices(16, 2));
    SHOW(update(kernel(cudaLaunchAttributeIgnore), kernel(cudaLaunchAttributeCooperative)));
    SHOW(update(copy(4, 1), copy(64, 1)));
    SHOW(update(copy(4, 2), copy(4, 3)));
    SHOW(update(fill(4, 1), fill(6000, 1)));
    SHOW(update(fill(4, 2), fill(4, 3)));
    SHOW(update(fill(4, 1), kernel(cudaLaunchAttributeIgnore)));
}
