#include "answers.h"

static cudaStream_t first, second;
static cudaEvent_t event, later;

static void count_call(void *calls)
{
    ++*(int *)calls;
}

static void count_callback(cudaStream_t stream, cudaError_t status, void *calls)
{
    *(int *)calls += 10 * (stream == first && status == cudaSuccess);
}

static void ask_about_events(void)
{
    float milliseconds = -1;
    cudaEvent_t untimed;
    ASK(cudaEventCreateWithFlags(&untimed, 0x100));
    ASK(cudaEventCreateWithFlags(&untimed, cudaEventInterprocess));
    ASK(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
    ASK(cudaEventQuery(event));
    ASK(cudaEventSynchronize(event));
    ASK(cudaStreamWaitEvent(first, event, 0));
    ASK(cudaEventElapsedTime(&milliseconds, event, later));
    ASK(cudaEventRecord(NULL, first));
    ASK(cudaEventRecord(event, first));
    ASK(cudaEventRecord(untimed, first));
    ASK(cudaEventRecord(later, first));
    ASK(cudaEventSynchronize(later));
    ASK(cudaEventQuery(event));
    ASK(cudaEventElapsedTime(&milliseconds, event, untimed));
    ASK(cudaEventElapsedTime(NULL, event, later));
    ASK(cudaEventElapsedTime(&milliseconds, event, later));
    SHOW(milliseconds >= 0);
    ASK(cudaStreamWaitEvent(first, event, 0x100));
    ASK(cudaEventRecordWithFlags(event, first, cudaEventRecordExternal));
    ASK(cudaEventDestroy(untimed));
    ASK(cudaEventDestroy(NULL));
}

void ask_about_streams(void)
{
    unsigned flags = 0;
    int priority = 0, least, greatest, calls = 0;
    ASK(cudaStreamCreateWithFlags(&first, 0x100));
    ASK(cudaStreamCreate(NULL));
    ASK(cudaStreamCreate(&first));
    ASK(cudaStreamCreateWithPriority(&second, cudaStreamNonBlocking, -100));
    ASK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    ASK(cudaStreamGetPriority(second, &priority));
    SHOW(priority == greatest);
    ASK(cudaStreamGetFlags(second, &flags));
    SHOW(flags);
    ASK(cudaStreamDestroy(NULL));
    ASK(cudaStreamDestroy(cudaStreamPerThread));
    ASK(cudaStreamQuery(first));
    cudaEventCreate(&event);
    cudaEventCreate(&later);
    ask_about_events();

    append(data, 1, first);
    append(data, 2, NULL);
    append(data, 3, cudaStreamPerThread);
    append(data, 4, cudaStreamLegacy);
    append(data, 5, first);
    cudaEventRecord(event, first);
    cudaStreamWaitEvent(second, event, 0);
    append(data, 6, second);
    SHOW(take(0));

    ASK(cudaLaunchHostFunc(first, NULL, NULL));
    ASK(cudaLaunchHostFunc(first, count_call, &calls));
    ASK(cudaStreamAddCallback(first, count_callback, &calls, 1));
    ASK(cudaStreamAddCallback(first, count_callback, &calls, 0));
    ASK(cudaStreamSynchronize(first));
    SHOW(calls);
}

static int status_of(cudaStream_t stream)
{
    enum cudaStreamCaptureStatus status;
    const cudaError_t error = cudaStreamIsCapturing(stream, &status);
    cudaGetLastError();
    return error ? (int)error : (int)status;
}

static size_t count_nodes(cudaGraph_t graph)
{
    size_t count = 0;
    cudaGraphGetNodes(graph, NULL, &count);
    return count;
}

/* Makes one call while `first` is captured, and shows how the capture ends. */
#define ASK_IN_CAPTURE(mode, ...)                                      \
    do {                                                               \
        cudaGraph_t ended;                                             \
        cudaStreamBeginCapture(first, cudaStreamCaptureMode##mode);    \
        print_error(#mode " capture, " #__VA_ARGS__, __VA_ARGS__);     \
        print_error("  its end", cudaStreamEndCapture(first, &ended)); \
    } while (0)

static cudaError_t query_recorded(void)
{
    cudaEventRecord(event, first);
    return cudaEventQuery(event);
}

static cudaError_t fork_stream(int digit)
{
    cudaEventRecord(event, first);
    cudaStreamWaitEvent(second, event, 0);
    return digit ? launch(append_kernel, 1, 0, digit, second) : cudaSuccess;
}

static cudaError_t end_fork(void)
{
    cudaGraph_t graph;
    fork_stream(0);
    return cudaStreamEndCapture(second, &graph);
}

static void ask_about_refusals(cudaGraphExec_t executable)
{
    int value = 0;
    void *block = NULL;
    cudaEventRecord(later, second);
    ASK_IN_CAPTURE(Global, cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
    ASK_IN_CAPTURE(Global, cudaStreamSynchronize(first));
    ASK_IN_CAPTURE(Global, cudaStreamQuery(first));
    ASK_IN_CAPTURE(Global, cudaStreamSynchronize(second));
    ASK_IN_CAPTURE(Relaxed, cudaStreamSynchronize(second));
    ASK_IN_CAPTURE(Global, cudaStreamQuery(second));
    ASK_IN_CAPTURE(Global, cudaEventSynchronize(later));
    ASK_IN_CAPTURE(Global, cudaEventQuery(later));
    ASK_IN_CAPTURE(Global, cudaDeviceSynchronize());
    ASK_IN_CAPTURE(Relaxed, cudaDeviceSynchronize());
    ASK_IN_CAPTURE(Global, cudaMalloc(&block, 4));
    ASK_IN_CAPTURE(Global, cudaMallocHost(&block, 4));
    ASK_IN_CAPTURE(Global, cudaMallocAsync(&block, 4, second));
    ASK_IN_CAPTURE(Relaxed, cudaMalloc(&block, 4));
    ASK_IN_CAPTURE(Global, cudaFreeAsync(block, first));
    ASK_IN_CAPTURE(Global, cudaFree(block));
    ASK_IN_CAPTURE(Global, cudaFree(NULL));
    ASK_IN_CAPTURE(Global, launch(append_kernel, 1, 0, 1, NULL));
    ASK_IN_CAPTURE(Global, launch(append_kernel, 1, 0, 1, second));
    ASK_IN_CAPTURE(Global, launch(append_kernel, 1, 1 << 20, 1, first));
    ASK_IN_CAPTURE(Global, cudaMemset(data, 0, 4));
    ASK_IN_CAPTURE(Global, cudaMemcpy(&value, data, 4, cudaMemcpyDeviceToHost));
    ASK_IN_CAPTURE(Global, cudaMemcpyAsync(&value, data, 4, cudaMemcpyDeviceToHost, first));
    ASK_IN_CAPTURE(Global, cudaMemsetAsync((void *)0x1000, 0, 4, first));
    ASK_IN_CAPTURE(Global, cudaStreamAddCallback(first, count_callback, &value, 0));
    ASK_IN_CAPTURE(Global, cudaStreamWaitEvent(first, later, 0));
    ASK_IN_CAPTURE(Global, cudaGraphLaunch(executable, first));
    ASK_IN_CAPTURE(Global, query_recorded());
    ASK(cudaEventQuery(event));
    ASK(cudaStreamWaitEvent(second, event, 0));
    ASK_IN_CAPTURE(Global, fork_stream(0));
    ASK_IN_CAPTURE(Global, fork_stream(1));
    ASK_IN_CAPTURE(Global, end_fork());
}

static void ask_about_more_refusals(cudaGraphExec_t executable)
{
    static _Alignas(4096) char plain[4096];
    unsigned flags;
    int priority;
    unsigned long long id;
    float milliseconds;
    cudaGraph_t graph;
    cudaGraphCreate(&graph, 0);
    cudaEventRecord(event, first);
    cudaEventRecord(later, first);
    cudaDeviceSynchronize();
    ASK_IN_CAPTURE(Global, cudaStreamGetFlags(first, &flags));
    ASK_IN_CAPTURE(Global, cudaStreamGetPriority(first, &priority));
    ASK_IN_CAPTURE(Global, cudaStreamGetId(first, &id));
    ASK_IN_CAPTURE(Global, cudaEventElapsedTime(&milliseconds, event, later));
    ASK_IN_CAPTURE(Global, cudaHostRegister(plain, sizeof plain, 0));
    ASK_IN_CAPTURE(Global, cudaGraphUpload(executable, first));
    ASK_IN_CAPTURE(Global, cudaGraphInstantiate(&executable, graph, 0));
    ASK_IN_CAPTURE(Global, cudaMemcpyPeerAsync(data, 0, data + 16, 0, 4, first));
}

void ask_about_capture(void)
{
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    int *scratch = NULL;
    ASK(cudaStreamBeginCapture(NULL, cudaStreamCaptureModeGlobal));
    ASK(cudaStreamBeginCapture(first, 9));
    ASK(cudaStreamEndCapture(first, &graph));
    ASK(cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
    SHOW(status_of(first));
    SHOW(status_of(second));
    SHOW(status_of(NULL));
    append(data, 1, first);
    fork_stream(2);
    SHOW(status_of(second));
    ASK(cudaMallocAsync((void **)&scratch, 4, first));
    cudaMemsetAsync(scratch, 1, 4, first);
    cudaMemcpyAsync(data + 1, scratch, 4, cudaMemcpyDeviceToDevice, first);
    ASK(cudaFreeAsync(scratch, first));
    cudaEventRecord(event, second);
    cudaStreamWaitEvent(first, event, 0);
    append(data, 3, first);
    ASK(cudaStreamEndCapture(first, &graph));
    SHOW(count_nodes(graph));
    SHOW(take(0));
    ASK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    ASK(cudaGraphDestroy(graph));
    ASK(cudaGraphLaunch(executable, first));
    ASK(cudaGraphLaunch(executable, second));
    SHOW(take(0));
    SHOW(take(1));

    cudaGraphCreate(&graph, 0);
    cudaGraphInstantiateWithFlags(&executable, graph, 0);
    ask_about_refusals(executable);

    /* A blocking stream is what makes the default stream's work an error. */
    cudaStreamBeginCapture(second, cudaStreamCaptureModeGlobal);
    ASK(launch(append_kernel, 1, 0, 1, NULL));
    ASK(cudaMemcpy(&scratch, data, 4, cudaMemcpyDeviceToHost));
    ASK(cudaStreamEndCapture(second, &graph));

    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    cudaStreamSynchronize(first);
    SHOW(status_of(first));
    ASK(launch(append_kernel, 1, 0, 1, first));
    ASK(cudaStreamEndCapture(first, &graph));
    SHOW(graph == NULL);
    ask_about_more_refusals(executable);
}

static cudaError_t add_edge(cudaGraph_t graph, cudaGraphNode_t from, cudaGraphNode_t to)
{
#if CUDART_VERSION >= 13000
    return cudaGraphAddDependencies(graph, &from, &to, NULL, 1);
#else
    return cudaGraphAddDependencies(graph, &from, &to, 1);
#endif
}

static int run(cudaGraphExec_t executable)
{
    cudaGraphLaunch(executable, first);
    return take(0);
}

void ask_about_graphs(void)
{
    cudaGraph_t graph, clone;
    cudaGraphExec_t executable;
    cudaGraphNode_t fill, kernel, child, found;
    cudaGraphExecUpdateResultInfo update;
    int digit = 1;
    struct cudaKernelNodeParams parameters = {(void *)append_kernel,     {1, 1, 1}, {1, 1, 1}, 0,
                                              (void *[]){&data, &digit}, NULL};
    struct cudaMemsetParams nines = {
        .dst = data, .value = 9, .elementSize = 4, .width = 2, .height = 1};
    ASK(cudaGraphCreate(&graph, 1));
    ASK(cudaGraphCreate(&graph, 0));
    ASK(cudaGraphAddKernelNode(&kernel, graph, NULL, 0, &parameters));
    ASK(cudaGraphAddMemsetNode(&fill, graph, NULL, 0, &nines));
    ASK(add_edge(graph, fill, kernel));
    ASK(add_edge(graph, fill, kernel));
    ASK(add_edge(graph, fill, fill));
    ASK(cudaGraphAddEmptyNode(&found, graph, (cudaGraphNode_t[]){fill, fill}, 2));
    ASK(cudaGraphAddEmptyNode(&found, graph, NULL, 1));
    ASK(cudaGraphKernelNodeSetParams(fill, &parameters));
    digit = 2;
    ASK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    SHOW(run(executable));
    SHOW(take(1));
    ASK(cudaGraphExecKernelNodeSetParams(executable, kernel, &parameters));
    SHOW(run(executable));
    ASK(cudaGraphNodeSetEnabled(executable, fill, 0));
    SHOW(run(executable));
    ASK(cudaGraphExecUpdate(executable, graph, &update));
    SHOW(run(executable));

    ASK(cudaGraphClone(&clone, graph));
    ASK(cudaGraphNodeFindInClone(&found, kernel, clone));
    ASK(cudaGraphAddEmptyNode(&child, graph, &found, 1));
    ASK(cudaGraphDestroyNode(found));
    SHOW(count_nodes(clone));
    ASK(cudaGraphExecUpdate(executable, clone, &update));
    SHOW(update.result);
    ASK(cudaGraphAddChildGraphNode(&child, graph, &kernel, 1, clone));
    ASK(cudaGraphExecDestroy(executable));
    ASK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    SHOW(run(executable));
    ASK(add_edge(graph, child, fill));
    ASK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    ASK(cudaGraphDestroy(graph));
    ASK(cudaGraphDestroy(NULL));
    ASK(cudaGraphLaunch(NULL, first));

    /* Memory that a graph allocates outlives its launch. */
    void *block;
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    cudaMallocAsync(&block, 4, first);
    cudaStreamEndCapture(first, &graph);
    cudaGraphInstantiateWithFlags(&executable, graph, 0);
    ASK(cudaGraphLaunch(executable, first));
    ASK(cudaGraphLaunch(executable, first));
    ASK(cudaFreeAsync(block, first));
    ASK(cudaGraphLaunch(executable, first));
    ASK(cudaFree(block));
    ask_about_recorded_graphs(first);
}
