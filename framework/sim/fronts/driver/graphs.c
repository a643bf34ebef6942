/* Graphs of kernels, copies, fills and host functions. */
#include "sim/fronts/driver/call.h"

SAME(sizeof(CUDA_MEMSET_NODE_PARAMS), sizeof(struct cudaMemsetParams));
SAME(sizeof(CUDA_HOST_NODE_PARAMS), sizeof(struct cudaHostNodeParams));
SAME(sizeof(CUgraphExecUpdateResultInfo), sizeof(cudaGraphExecUpdateResultInfo));

/* These fill in the runtime's form, and give it; NULL stays NULL, for the runtime to refuse. */
static const struct cudaKernelNodeParams *kernel_of(const CUDA_KERNEL_NODE_PARAMS *kernel,
                                                    struct cudaKernelNodeParams *twin)
{
    if (!kernel)
        return NULL;
    *twin = (struct cudaKernelNodeParams){kernel->func ? kernel->func : (void *)kernel->kern,
                                          {kernel->gridDimX, kernel->gridDimY, kernel->gridDimZ},
                                          {kernel->blockDimX, kernel->blockDimY, kernel->blockDimZ},
                                          kernel->sharedMemBytes,
                                          kernel->kernelParams,
                                          kernel->extra};
    return twin;
}

static struct cudaPitchedPtr rows_of(CUmemorytype type, const void *host, CUdeviceptr device,
                                     size_t pitch, size_t height)
{
    void *base = type == CU_MEMORYTYPE_HOST ? (void *)host : ct_driver_pointer(device);
    return (struct cudaPitchedPtr){base, pitch, pitch, height};
}

static const struct cudaMemcpy3DParms *copy_of(const CUDA_MEMCPY3D *box,
                                               struct cudaMemcpy3DParms *twin)
{
    if (!box)
        return NULL;
    *twin =
        (struct cudaMemcpy3DParms){.srcPos = {box->srcXInBytes, box->srcY, box->srcZ},
                                   .srcPtr = rows_of(box->srcMemoryType, box->srcHost,
                                                     box->srcDevice, box->srcPitch, box->srcHeight),
                                   .dstPos = {box->dstXInBytes, box->dstY, box->dstZ},
                                   .dstPtr = rows_of(box->dstMemoryType, box->dstHost,
                                                     box->dstDevice, box->dstPitch, box->dstHeight),
                                   .extent = {box->WidthInBytes, box->Height, box->Depth},
                                   .kind = cudaMemcpyDefault};
    return twin;
}

#define KERNEL kernel_of(kernel, &(struct cudaKernelNodeParams){0})
#define NEW_NODE CUgraphNode *node, CUgraph graph, const CUgraphNode *after, size_t count

/* clang-format off */
TWIN(cuGraphCreate, (CUgraph *graph, unsigned flags), ENTER_DRIVER(), cudaGraphCreate(graph, flags))
TWIN(cuGraphClone, (CUgraph *clone, CUgraph graph), ENTER_DRIVER(), cudaGraphClone(clone, graph))
TWIN(cuGraphGetNodes, (CUgraph graph, CUgraphNode *nodes, size_t *count), ENTER_DRIVER(),
     cudaGraphGetNodes(graph, nodes, count))
TWIN(cuGraphNodeGetType, (CUgraphNode node, CUgraphNodeType *type), ENTER_DRIVER(),
     cudaGraphNodeGetType(node, (enum cudaGraphNodeType *)type))
#if CUDA_VERSION >= 12030
TWIN(cuGraphAddDependencies_v2,
     (CUgraph graph, const CUgraphNode *from, const CUgraphNode *to, const CUgraphEdgeData *edges,
      size_t count), ENTER_DRIVER(),
     SINCE_13(cudaGraphAddDependencies, _v2)(graph, from, to, (const cudaGraphEdgeData *)edges, count))
#endif
#if CUDA_VERSION < 13000
TWIN(cuGraphAddDependencies,
     (CUgraph graph, const CUgraphNode *from, const CUgraphNode *to, size_t count), ENTER_DRIVER(),
     cudaGraphAddDependencies(graph, from, to, count))
#endif

TWIN(cuGraphAddEmptyNode, (NEW_NODE), ENTER_DRIVER(), cudaGraphAddEmptyNode(node, graph, after, count))
TWIN(cuGraphAddKernelNode, (NEW_NODE, const CUDA_KERNEL_NODE_PARAMS *kernel), ENTER_DRIVER(),
     cudaGraphAddKernelNode(node, graph, after, count, KERNEL))
TWIN(cuGraphAddMemcpyNode, (NEW_NODE, const CUDA_MEMCPY3D *box, CUcontext context),
     (void)context; ENTER_DRIVER(),
     cudaGraphAddMemcpyNode(node, graph, after, count, copy_of(box, &(struct cudaMemcpy3DParms){0})))
TWIN(cuGraphAddMemsetNode, (NEW_NODE, const CUDA_MEMSET_NODE_PARAMS *fill, CUcontext context),
     (void)context; ENTER_DRIVER(),
     cudaGraphAddMemsetNode(node, graph, after, count, (const struct cudaMemsetParams *)fill))
TWIN(cuGraphAddHostNode, (NEW_NODE, const CUDA_HOST_NODE_PARAMS *host), ENTER_DRIVER(),
     cudaGraphAddHostNode(node, graph, after, count, (const struct cudaHostNodeParams *)host))
TWIN(cuGraphKernelNodeSetParams, (CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS *kernel),
     ENTER_DRIVER(), cudaGraphKernelNodeSetParams(node, KERNEL))

TWIN(cuGraphExecKernelNodeSetParams,
     (CUgraphExec executable, CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS *kernel),
     ENTER_DRIVER(), cudaGraphExecKernelNodeSetParams(executable, node, KERNEL))
TWIN(cuGraphExecUpdate, (CUgraphExec executable, CUgraph graph, CUgraphExecUpdateResultInfo *info),
     ENTER_DRIVER(), cudaGraphExecUpdate(executable, graph, (cudaGraphExecUpdateResultInfo *)info))
TWIN(cuGraphUpload, (CUgraphExec executable, CUstream stream), ENTER_ON(stream),
     cudaGraphUpload(executable, stream))
TWIN(cuGraphInstantiateWithFlags, (CUgraphExec *executable, CUgraph graph, unsigned long long flags),
     ENTER(), cudaGraphInstantiateWithFlags(executable, graph, flags))
TWIN(cuGraphLaunch, (CUgraphExec executable, CUstream stream), ENTER_ON(stream),
     cudaGraphLaunch(executable, stream))
TWIN(cuGraphExecDestroy, (CUgraphExec executable), ENTER_DRIVER(), cudaGraphExecDestroy(executable))
TWIN(cuGraphDestroy, (CUgraph graph), ENTER_DRIVER(), cudaGraphDestroy(graph))
/* clang-format on */
