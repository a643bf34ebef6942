/* Prints what the driver answers, to right and wrong calls. driver_answers.txt has an H200's. */
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <stdio.h>

#define ASK(call) show(#call, call)
#define SHOW(value) printf("%s is %lld\n", #value, (long long)(value))

static const char ptx[] =
    ".version 8.0\n.target sm_80\n.address_size 64\n"
    ".visible .global .u32 base = 40;\n"
    ".visible .entry add(.param .u8 step, .param .u64 out) {\n"
    "  .reg .b32 %r<4>; .reg .b64 %a<2>;\n"
    "  ld.param.u8 %r0, [step]; ld.param.u64 %a0, [out]; ld.global.u32 %r1, [base];\n"
    "  mov.u32 %r2, %tid.x; mad.lo.u32 %r3, %r2, %r0, %r1;\n"
    "  mad.wide.u32 %a1, %r2, 4, %a0; st.u32 [%a1], %r3; ret;\n}\n";

static CUcontext context, other;
static CUdeviceptr memory, address;
static CUmodule module;
static CUfunction function;
static CUstream stream;
static unsigned words[4], flags;
static size_t bytes, offset;
static int number, second;
static void *pointer;

static void show(const char *call, CUresult result)
{
    const char *name = NULL;
    cuGetErrorName(result, &name);
    printf("%s gives %s\n", call, name);
}

static void ask_before_any_context(void)
{
    const char *text;
    ASK(cuDeviceGetCount(&number));
    ASK(cuCtxGetCurrent(&other));
    ASK(cuDriverGetVersion(&number));
    ASK(cuGetErrorName((CUresult)12345, &text));
    ASK(cuInit(1));
    ASK(cuInit(0));
    ASK(cuDeviceGet(&number, 99));
    ASK(cuDeviceGetAttribute(&number, CU_DEVICE_ATTRIBUTE_WARP_SIZE, 0));
    SHOW(number);
    ASK(cuDeviceGetAttribute(&number, CU_DEVICE_ATTRIBUTE_WARP_SIZE, 99));
    ASK(cuDeviceGetAttribute(&number, (CUdevice_attribute)9999, 0));
    ASK(cuCtxGetCurrent(&other));
    SHOW(other == NULL);
    ASK(cuMemAlloc(&memory, 4));
    ASK(cuCtxSynchronize());
    ASK(cuCtxGetDevice(&number));
    ASK(cuCtxPopCurrent(&other));
    ASK(cuStreamCreate(&stream, 0));
    ASK(cuStreamSynchronize(NULL));
    ASK(cuModuleLoadData(&module, ptx));
    ASK(cuDevicePrimaryCtxRelease(0));
    ASK(cuDevicePrimaryCtxGetState(0, &flags, &number));
    SHOW(number);
}

static CUresult find_device(const char *format, int first, int then, int last)
{
    char id[64];
    snprintf(id, sizeof id, format, first, then, last);
    return cuDeviceGetByPCIBusId(&number, id);
}

static void ask_about_bus_ids(void)
{
    int domain, bus, slot;
    cuDeviceGetAttribute(&domain, CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID, 0);
    cuDeviceGetAttribute(&bus, CU_DEVICE_ATTRIBUTE_PCI_BUS_ID, 0);
    cuDeviceGetAttribute(&slot, CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID, 0);
    ASK(find_device("%x:%x:%x.0", domain, bus, slot));
    ASK(find_device("%08x:%02x:%02x", domain, bus, slot));
    ASK(find_device("%x:%x:%x.0", domain + 77, bus, slot));
    ASK(cuDeviceGetByPCIBusId(&number, "none"));
}

/* Wrappers retain it, make it current and release it, and then ask about it. */
static void ask_about_a_released_primary_context(void)
{
    unsigned long long id;
    cuDevicePrimaryCtxRetain(&context, 0);
    cuCtxSetCurrent(context);
    ASK(cuDevicePrimaryCtxRelease(0));
    ASK(cuCtxGetCurrent(&other));
    SHOW(other == context);
    ASK(cuCtxGetDevice(&number));
    ASK(cuCtxGetFlags(&flags));
    ASK(cuCtxGetApiVersion(context, &flags));
    ASK(cuCtxGetId(context, &id));
    ASK(cuCtxSynchronize());
    ASK(cuMemAlloc(&memory, 4));
    ASK(cuStreamCreate(&stream, 0));
    ASK(cuCtxPushCurrent(context));
    ASK(cuCtxPopCurrent(&other));
    ASK(cuCtxSetCurrent(NULL));
}

static void ask_about_contexts(void)
{
    ASK(cuDevicePrimaryCtxRetain(&context, 0));
    ASK(cuMemAlloc(&memory, 4));
    ASK(cuCtxPushCurrent(NULL));
    ASK(cuCtxSetCurrent(context));
    ASK(cuCtxGetApiVersion(context, &flags));
    SHOW(flags);
    CUcontext created;
#if CUDA_VERSION >= 13000
    cuCtxCreate(&created, NULL, CU_CTX_SCHED_YIELD, 0);
#else
    cuCtxCreate(&created, CU_CTX_SCHED_YIELD, 0);
#endif
    ASK(cuCtxGetFlags(&flags));
    SHOW(flags & CU_CTX_SCHED_MASK);
    ASK(cuCtxPopCurrent(&other));
    SHOW(other == created);
    ASK(cuCtxPushCurrent(created));
    ASK(cuCtxDestroy(created));
    ASK(cuCtxGetCurrent(&other));
    SHOW(other == context);
    ASK(cuCtxDestroy(NULL));
    ASK(cuCtxSetCurrent(NULL));
    SHOW(cudaFree(NULL));
    ASK(cuCtxGetCurrent(&other));
    SHOW(other == context);
}

static void ask_about_memory(void)
{
    ASK(cuMemAlloc(&memory, 0));
    ASK(cuMemAlloc(NULL, 4));
    ASK(cuMemAlloc(&memory, (size_t)1 << 50));
    SHOW(cudaGetLastError());
    ASK(cuMemAllocPitch(&memory, &bytes, 8, 8, 3));
    ASK(cuMemAlloc(&memory, sizeof words));
    ASK(cuMemFree(memory + 4));
    ASK(cuMemFree(0));
    ASK(cuMemsetD32(memory, 0x01020304, 4));
    ASK(cuMemsetD16(memory + 4, 7, 1));
    ASK(cuMemsetD32(memory + 2, 0, 1));
    ASK(cuMemsetD8(memory, 0, 0));
    ASK(cuMemsetD8(memory, 0, sizeof words + 1));
    ASK(cuMemcpyHtoD(memory + 4, words, sizeof words));
    const CUDA_MEMCPY2D rows = {.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                                .srcDevice = memory,
                                .srcXInBytes = 4,
                                .srcPitch = 8,
                                .dstMemoryType = CU_MEMORYTYPE_HOST,
                                .dstHost = words,
                                .dstPitch = 4,
                                .WidthInBytes = 4,
                                .Height = 2};
    ASK(cuMemcpy2D(&rows));
    SHOW(words[0]);
    SHOW(words[1]);
    ASK(cuMemGetAddressRange(&address, &bytes, memory + 5));
    SHOW(address == memory && bytes == sizeof words);
    ASK(cuMemGetAddressRange(&address, &bytes, (CUdeviceptr)words));
    ASK(cuPointerGetAttribute(&flags, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, memory));
    SHOW(flags);
    ASK(cuPointerGetAttribute(&pointer, CU_POINTER_ATTRIBUTE_HOST_POINTER, memory));
    ASK(cuPointerGetAttribute(&flags, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, (CUdeviceptr)words));
    CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                   CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
    ASK(cuPointerGetAttributes(2, asked, (void *[]){&flags, &number}, (CUdeviceptr)words));
    SHOW(flags);
    SHOW(number);
    ASK(cuMemHostAlloc(&pointer, 8, 0));
    ASK(cuPointerGetAttribute(&flags, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, (CUdeviceptr)pointer));
    SHOW(flags);
    ASK(cuMemFreeHost(pointer));
    ASK(cuMemFreeHost(words));
}

static void ask_about_modules(void)
{
    ASK(cuModuleLoad(&module, "/no/such.ptx"));
    ASK(cuModuleLoadData(&module, NULL));
    ASK(cuModuleLoadData(&module, "this is no image at all"));
    ASK(cuModuleLoadData(&module, ".version 8.0\n.target sm_80\n.address_size 64\nnonsense"));
    ASK(cuModuleLoadData(&module, ptx));
    ASK(cuModuleGetFunction(&function, module, "absent"));
    ASK(cuModuleGetFunction(&function, NULL, "add"));
    ASK(cuModuleGetFunction(&function, module, "add"));
    ASK(cuModuleGetGlobal(&address, &bytes, module, "absent"));
    ASK(cuModuleGetGlobal(&address, &bytes, module, "base"));
    SHOW(bytes);
    ASK(cuFuncGetAttribute(&number, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function));
    SHOW(number);
    ASK(cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_NUM_REGS, 8));
    ASK(cuOccupancyMaxPotentialBlockSize(&second, &number, function, NULL, 0, 200));
    SHOW(number);
#if CUDA_VERSION >= 12040
    ASK(cuFuncGetParamInfo(function, 1, &offset, &bytes));
    SHOW(offset);
    ASK(cuFuncGetParamInfo(function, 2, &offset, &bytes));
    CUfunction listed[2] = {0};
    ASK(cuModuleGetFunctionCount(NULL, module));
    ASK(cuModuleGetFunctionCount(&flags, module));
    ASK(cuModuleEnumerateFunctions(listed, 2, module));
    SHOW(flags == 1 && listed[0] == function && !listed[1]);
#endif
}

static CUresult launch(CUfunction kernel, unsigned threads, void **arguments, void **extra)
{
    return cuLaunchKernel(kernel, 1, 1, 1, threads, 1, 1, 0, stream, arguments, extra);
}

static unsigned last_word(void)
{
    cuMemcpyDtoHAsync(words, memory, sizeof words, stream);
    cuStreamSynchronize(stream);
    return words[3];
}

static void ask_about_launches(void)
{
    struct {
        unsigned char step;
        CUdeviceptr out;
    } packed = {2, memory};
    void *arguments[] = {&packed.step, &packed.out};
    bytes = sizeof packed;
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes,
                     CU_LAUNCH_PARAM_END};
    ASK(cuStreamCreate(&stream, 8));
    ASK(cuStreamCreate(&stream, CU_STREAM_DEFAULT));
    ASK(cuStreamGetCtx(stream, &other));
    SHOW(other == context);
    ASK(launch(function, 4, arguments, NULL));
    SHOW(last_word());
    packed.step = 3;
    ASK(launch(function, 4, NULL, extra));
    SHOW(last_word());
    ASK(launch(function, 4, arguments, extra));
    ASK(launch(function, 4, NULL, NULL));
    ASK(launch(function, 0, arguments, NULL));
    ASK(launch(function, 2048, arguments, NULL));
    ASK(launch(NULL, 4, arguments, NULL));

    CUlinkState link;
    CUlibrary library;
    CUkernel kernel;
    ASK(cuLinkCreate(0, NULL, NULL, &link));
    ASK(cuLinkAddData(link, CU_JIT_INPUT_PTX, (void *)ptx, sizeof ptx, "add", 0, NULL, NULL));
    ASK(cuLinkComplete(link, &pointer, &bytes));
    ASK(cuLibraryLoadData(&library, pointer, NULL, NULL, 0, NULL, NULL, 0));
    ASK(cuLinkDestroy(link));
    ASK(cuLibraryGetKernel(&kernel, library, "absent"));
    ASK(cuLibraryGetKernel(&kernel, library, "add"));
    ASK(cuLibraryGetGlobal(&address, NULL, library, "base"));
    ASK(cuMemsetD32(address, 100, 1));
    ASK(launch((CUfunction)kernel, 4, arguments, NULL));
    SHOW(last_word());
    ASK(cuLibraryUnload(library));

    CUevent event;
    CUgraph graph;
    CUgraphExec executable;
    ASK(cuEventCreate(&event, CU_EVENT_DISABLE_TIMING));
    ASK(cuEventRecord(event, stream));
    ASK(cuEventSynchronize(event));
    ASK(cuEventElapsedTime(&(float){0}, event, event));
    ASK(cuEventDestroy(event));
    packed.step = 5;
    ASK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    ASK(launch(function, 4, arguments, NULL));
    ASK(cuStreamEndCapture(stream, &graph));
    ASK(cuGraphInstantiate(&executable, graph, 0));
    SHOW(last_word());
    ASK(cuGraphLaunch(executable, stream));
    SHOW(last_word());
}

static void keep_last_word(void *kept)
{
    *(unsigned *)kept = ((const unsigned *)pointer)[3];
}

static unsigned kept_word;

static unsigned word_after(CUgraphExec executable)
{
    cuGraphLaunch(executable, stream);
    cuStreamSynchronize(stream);
    return kept_word;
}

static void ask_about_graphs(void)
{
    unsigned char step = 2;
    CUgraph graph, clone;
    CUgraphNode filling, adding, joining, copying, keeping;
    CUgraphExec executable;
    CUgraphExecUpdateResultInfo update;
    CUgraphNodeType type;
    cuMemHostAlloc(&pointer, sizeof words, 0);
    const CUDA_MEMSET_NODE_PARAMS fill = {memory, 0, 9, 4, 4, 1};
    CUDA_KERNEL_NODE_PARAMS kernel = {function, 1, 1, 1, 3, 1, 1, 0, (void *[]){&step, &memory}};
    const CUDA_MEMCPY3D box = {.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                               .srcDevice = memory,
                               .dstMemoryType = CU_MEMORYTYPE_HOST,
                               .dstHost = pointer,
                               .WidthInBytes = sizeof words,
                               .Height = 1,
                               .Depth = 1};
    const CUDA_HOST_NODE_PARAMS host = {keep_last_word, &kept_word};
    ASK(cuGraphCreate(&graph, 1));
    ASK(cuGraphCreate(&graph, 0));
    ASK(cuGraphAddMemsetNode(&filling, graph, NULL, 0, &fill, context));
    ASK(cuGraphAddKernelNode(&adding, graph, &filling, 1, NULL));
    ASK(cuGraphAddKernelNode(&adding, graph, &filling, 1, &kernel));
    ASK(cuGraphAddEmptyNode(&joining, graph, &adding, 1));
    ASK(cuGraphAddMemcpyNode(&copying, graph, &joining, 1, NULL, context));
    ASK(cuGraphAddMemcpyNode(&copying, graph, &joining, 1, &box, context));
    ASK(cuGraphAddHostNode(&keeping, graph, NULL, 0, &host));
#if CUDA_VERSION >= 13000
    cuGraphAddDependencies(graph, &copying, &keeping, NULL, 1);
#else
    cuGraphAddDependencies(graph, &copying, &keeping, 1);
#endif
    ASK(cuGraphNodeGetType(copying, &type));
    SHOW(type);
    ASK(cuGraphInstantiate(&executable, graph, 0));
    ASK(cuGraphUpload(executable, stream));
    SHOW(word_after(executable));
    kernel.blockDimX = 4;
    ASK(cuGraphExecKernelNodeSetParams(executable, adding, &kernel));
    ASK(cuGraphExecKernelNodeSetParams(executable, copying, &kernel));
    SHOW(word_after(executable));
    step = 7;
    ASK(cuGraphKernelNodeSetParams(adding, &kernel));
    ASK(cuGraphClone(&clone, graph));
    ASK(cuGraphGetNodes(clone, NULL, &bytes));
    SHOW(bytes);
    ASK(cuGraphExecUpdate(executable, clone, &update));
    SHOW(word_after(executable));
    ASK(cuGraphAddEmptyNode(&joining, clone, NULL, 0));
    ASK(cuGraphExecUpdate(executable, clone, &update));
    SHOW(update.result);
}

/* Some calls take the context from their handle. */
static void ask_with_no_current_context(void)
{
    CUlibrary library;
    CUkernel kernel;
    CUgraph graph = NULL;
    CUgraphNode node;
    CUgraphExec executable;
    CUlinkState link;
    CUevent event;
    cuLibraryLoadData(&library, ptx, NULL, NULL, 0, NULL, NULL, 0);
    cuLibraryGetKernel(&kernel, library, "add");
    cuCtxSetCurrent(NULL);
    ASK(cuModuleGetFunction(&function, module, "add"));
    ASK(cuModuleGetGlobal(&address, &bytes, module, "base"));
    ASK(cuLibraryGetGlobal(&address, &bytes, library, "base"));
    ASK(cuKernelGetFunction(&(CUfunction){0}, kernel));
    ASK(cuOccupancyMaxActiveBlocksPerMultiprocessor(&number, function, 32, 0));
    ASK(cuOccupancyMaxPotentialBlockSize(&second, &number, function, NULL, 0, 0));
    ASK(cuOccupancyAvailableDynamicSMemPerBlock(&bytes, function, 1, 32));
    ASK(cuMemGetAddressRange(&address, &bytes, memory));
    ASK(cuMemHostGetFlags(&flags, pointer));
    ASK(cuMemsetD32(memory, 0, 1));
    ASK(cuMemsetD32Async(memory, 0, 1, stream));
    ASK(cuMemcpyDtoH(words, memory, 4));
    ASK(cuMemcpy((CUdeviceptr)words, memory, 4));
    ASK(launch(function, 4, (void *[]){&flags, &memory}, NULL));
    ASK(cuEventCreate(&event, 0));
    ASK(cuLinkCreate(0, NULL, NULL, &link));
    ASK(cuGraphCreate(&graph, 0));
    ASK(cuGraphAddEmptyNode(&node, graph, NULL, 0));
    ASK(cuGraphInstantiate(&executable, graph, 0));
    cuCtxSetCurrent(context);
    cuCtxSynchronize();
}

static void ask_for_calls(void)
{
    CUdriverProcAddressQueryResult found;
    ASK(cuGetProcAddress("cuMemAlloc", &pointer, 12000, 0, &found));
    SHOW(((__typeof__(&cuMemAlloc))pointer)(&address, 8));
    ASK(cuGetProcAddress("cuAbsent", &pointer, 12000, 0, &found));
    SHOW(found);
    ASK(cuGetProcAddress("cuLibraryUnload", &pointer, 11000, 0, &found));
    SHOW(found);
    ASK(cuGetProcAddress("cuMemAlloc", &pointer, 99000, 0, &found));
    void *per_thread;
    cuGetProcAddress("cuStreamGetId", &pointer, 12000, CU_GET_PROC_ADDRESS_LEGACY_STREAM, NULL);
    cuGetProcAddress("cuStreamGetId", &per_thread, 12000,
                     CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM, NULL);
    unsigned long long ids[3];
    cuStreamGetId(CU_STREAM_PER_THREAD, &ids[0]);
    ((__typeof__(&cuStreamGetId))per_thread)(NULL, &ids[1]);
    ((__typeof__(&cuStreamGetId))pointer)(NULL, &ids[2]);
    SHOW(ids[0] == ids[1] && ids[0] != ids[2]);
}

int main(void)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    ask_before_any_context();
    ask_about_bus_ids();
    ask_about_a_released_primary_context();
    ask_about_contexts();
    ask_about_memory();
    ask_about_modules();
    ask_about_launches();
    ask_about_graphs();
    ask_with_no_current_context();
    ask_for_calls();
}
