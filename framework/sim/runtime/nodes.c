/* The calls that add, read and change each kind of node, in a graph or in an executable one. */
#include "sim/runtime/graph.h"

static cudaError_t add(cudaGraphNode_t *node, cudaGraph_t graph,
                       const cudaGraphNode_t *dependencies, size_t count,
                       ct_runtime_operation operation)
{
    TRY(operation.error);
    const cudaError_t error = node ? ct_runtime_check_dependencies(graph, dependencies, NULL, count)
                                   : ct_runtime_error(cudaErrorInvalidValue);
    if (error == cudaSuccess && node)
        *node = ct_runtime_add_node(graph, dependencies, count, operation);
    else
        ct_runtime_release_operation(&operation);
    return error;
}

cudaError_t ct_runtime_set_node(cudaGraphNode_t node, ct_runtime_operation operation)
{
    TRY(operation.error);
    if (!ct_runtime_is_node(node) || node->operation.type != operation.type) {
        ct_runtime_release_operation(&operation);
        return ct_runtime_error(cudaErrorInvalidValue);
    }
    if (operation.type == cudaGraphNodeTypeKernel)
        operation.kernel.is_cooperative |= node->operation.kernel.is_cooperative;
    ct_runtime_release_operation(&node->operation);
    node->operation = operation;
    return cudaSuccess;
}

#define LIST(...) __VA_ARGS__

/* The three calls that take the same parameters for one operation. */
#define NODE_CALLS(add_call, set_call, update_call, parameters, operation)                     \
    cudaError_t add_call(cudaGraphNode_t *node, cudaGraph_t graph,                             \
                         const cudaGraphNode_t *dependencies, size_t count, LIST parameters)   \
    {                                                                                          \
        ENTER();                                                                               \
        return add(node, graph, dependencies, count, operation);                               \
    }                                                                                          \
    cudaError_t set_call(cudaGraphNode_t node, LIST parameters)                                \
    {                                                                                          \
        ENTER();                                                                               \
        return ct_runtime_set_node(node, operation);                                           \
    }                                                                                          \
    cudaError_t update_call(cudaGraphExec_t executable, cudaGraphNode_t node, LIST parameters) \
    {                                                                                          \
        ENTER();                                                                               \
        return ct_runtime_set_node(ct_runtime_node_in(executable, node), operation);           \
    }

NODE_CALLS(cudaGraphAddKernelNode, cudaGraphKernelNodeSetParams, cudaGraphExecKernelNodeSetParams,
           (const struct cudaKernelNodeParams *kernel), ct_runtime_kernel_operation(kernel))

NODE_CALLS(cudaGraphAddMemcpyNode, cudaGraphMemcpyNodeSetParams, cudaGraphExecMemcpyNodeSetParams,
           (const struct cudaMemcpy3DParms *copy), ct_runtime_copy_operation(copy))

NODE_CALLS(cudaGraphAddMemcpyNode1D, cudaGraphMemcpyNodeSetParams1D,
           cudaGraphExecMemcpyNodeSetParams1D,
           (void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind),
           ct_runtime_linear_copy(to, from, bytes, kind))

NODE_CALLS(cudaGraphAddMemcpyNodeToSymbol, cudaGraphMemcpyNodeSetParamsToSymbol,
           cudaGraphExecMemcpyNodeSetParamsToSymbol,
           (const void *symbol, const void *from, size_t bytes, size_t offset,
            enum cudaMemcpyKind kind),
           ct_runtime_copy_to_symbol(symbol, from, bytes, offset, kind))

NODE_CALLS(cudaGraphAddMemcpyNodeFromSymbol, cudaGraphMemcpyNodeSetParamsFromSymbol,
           cudaGraphExecMemcpyNodeSetParamsFromSymbol,
           (void *to, const void *symbol, size_t bytes, size_t offset, enum cudaMemcpyKind kind),
           ct_runtime_copy_from_symbol(to, symbol, bytes, offset, kind))

NODE_CALLS(cudaGraphAddMemsetNode, cudaGraphMemsetNodeSetParams, cudaGraphExecMemsetNodeSetParams,
           (const struct cudaMemsetParams *fill), ct_runtime_fill_operation(fill))

NODE_CALLS(cudaGraphAddHostNode, cudaGraphHostNodeSetParams, cudaGraphExecHostNodeSetParams,
           (const struct cudaHostNodeParams *host), ct_runtime_host_operation(host))

NODE_CALLS(cudaGraphAddEventRecordNode, cudaGraphEventRecordNodeSetEvent,
           cudaGraphExecEventRecordNodeSetEvent, (cudaEvent_t event),
           ct_runtime_event_operation(cudaGraphNodeTypeEventRecord, event))

NODE_CALLS(cudaGraphAddEventWaitNode, cudaGraphEventWaitNodeSetEvent,
           cudaGraphExecEventWaitNodeSetEvent, (cudaEvent_t event),
           ct_runtime_event_operation(cudaGraphNodeTypeWaitEvent, event))

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                  const cudaGraphNode_t *dependencies, size_t count)
{
    ENTER();
    return add(node, graph, dependencies, count, ct_runtime_new_operation(cudaGraphNodeTypeEmpty));
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                       const cudaGraphNode_t *dependencies, size_t count,
                                       cudaGraph_t child)
{
    ENTER();
    return add(node, graph, dependencies, count, ct_runtime_child_operation(child));
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                     const cudaGraphNode_t *dependencies, size_t count,
                                     struct cudaMemAllocNodeParams *parameters)
{
    ENTER();
    REQUIRE(parameters, cudaErrorInvalidValue);
    return add(node, graph, dependencies, count,
               ct_runtime_allocate_operation(parameters->bytesize, &parameters->dptr));
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                    const cudaGraphNode_t *dependencies, size_t count,
                                    void *address)
{
    ENTER();
    return add(node, graph, dependencies, count, ct_runtime_free_operation(address));
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, enum cudaGraphNodeType *type)
{
    ENTER();
    REQUIRE(ct_runtime_is_node(node) && type, cudaErrorInvalidValue);
    *type = node->operation.type;
    return cudaSuccess;
}

#define NODE_QUESTION(call, node_type, answer_type, member)                               \
    cudaError_t call(cudaGraphNode_t node, answer_type *answer)                           \
    {                                                                                     \
        ENTER();                                                                          \
        REQUIRE(answer &&ct_runtime_is_node(node) && node->operation.type == (node_type), \
                cudaErrorInvalidValue);                                                   \
        *answer = node->operation.member;                                                 \
        return cudaSuccess;                                                               \
    }

NODE_QUESTION(cudaGraphKernelNodeGetParams, cudaGraphNodeTypeKernel, struct cudaKernelNodeParams,
              kernel.parameters)
NODE_QUESTION(cudaGraphMemcpyNodeGetParams, cudaGraphNodeTypeMemcpy, struct cudaMemcpy3DParms,
              copy.parameters)
NODE_QUESTION(cudaGraphMemsetNodeGetParams, cudaGraphNodeTypeMemset, struct cudaMemsetParams, fill)
NODE_QUESTION(cudaGraphHostNodeGetParams, cudaGraphNodeTypeHost, struct cudaHostNodeParams,
              host.parameters)
NODE_QUESTION(cudaGraphChildGraphNodeGetGraph, cudaGraphNodeTypeGraph, cudaGraph_t, child)
NODE_QUESTION(cudaGraphEventRecordNodeGetEvent, cudaGraphNodeTypeEventRecord, cudaEvent_t, event)
NODE_QUESTION(cudaGraphEventWaitNodeGetEvent, cudaGraphNodeTypeWaitEvent, cudaEvent_t, event)

#if CUDART_VERSION >= 12030
/* The second version of each struct of parameters starts as the first does. */
static ct_runtime_operation operation_from(struct cudaGraphNodeParams *given)
{
    if (!given)
        return ct_runtime_failed_operation(cudaErrorInvalidValue);
    switch (given->type) {
    case cudaGraphNodeTypeKernel:
        return ct_runtime_kernel_operation((const void *)&given->kernel);
    case cudaGraphNodeTypeMemcpy:
        return ct_runtime_copy_operation(&given->memcpy.copyParams);
    case cudaGraphNodeTypeMemset:
        return ct_runtime_fill_operation((const void *)&given->memset);
    case cudaGraphNodeTypeHost:
        return ct_runtime_host_operation((const void *)&given->host);
    case cudaGraphNodeTypeGraph:
        return ct_runtime_child_operation(given->graph.graph);
    case cudaGraphNodeTypeEmpty:
        return ct_runtime_new_operation(cudaGraphNodeTypeEmpty);
    case cudaGraphNodeTypeWaitEvent:
        return ct_runtime_event_operation(given->type, given->eventWait.event);
    case cudaGraphNodeTypeEventRecord:
        return ct_runtime_event_operation(given->type, given->eventRecord.event);
    case cudaGraphNodeTypeMemAlloc:
        return ct_runtime_allocate_operation(given->alloc.bytesize, &given->alloc.dptr);
    case cudaGraphNodeTypeMemFree:
        return ct_runtime_free_operation(given->free.dptr);
    default:
        return ct_runtime_failed_operation(ct_runtime_lacks("conditional and semaphore nodes"));
    }
}

cudaError_t SINCE_13(cudaGraphAddNode, _v2)(cudaGraphNode_t *node, cudaGraph_t graph,
                                            const cudaGraphNode_t *dependencies,
                                            const cudaGraphEdgeData *edges, size_t count,
                                            struct cudaGraphNodeParams *parameters)
{
    ENTER();
    TRY(ct_runtime_check_dependencies(graph, dependencies, edges, count));
    return add(node, graph, dependencies, count, operation_from(parameters));
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, struct cudaGraphNodeParams *parameters)
{
    ENTER();
    return ct_runtime_set_node(node, operation_from(parameters));
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                       struct cudaGraphNodeParams *parameters)
{
    ENTER();
    return ct_runtime_set_node(ct_runtime_node_in(executable, node), operation_from(parameters));
}
#endif
