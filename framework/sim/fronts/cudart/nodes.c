/* The calls that add, read and change each kind of node, in a graph or in an executable one. */
#include "sim/fronts/cudart/callbacks.h"
#include "sim/fronts/cudart/launches.h"
#include "sim/fronts/cudart/transfers.h"
#include "sim/runtime/allocations.h"
#include "sim/runtime/executable.h"

static cudaError_t add(cudaGraphNode_t *node, cudaGraph_t graph,
                       const cudaGraphNode_t *dependencies, size_t count,
                       ct_runtime_operation operation)
{
    return ct_cudart_error(ct_runtime_add_node(ct_runtime_graph_of(graph),
                                               ct_cudart_nodes(dependencies), count, operation,
                                               (ct_runtime_node **)node));
}

static cudaError_t set(ct_runtime_node *node, ct_runtime_operation operation)
{
    return ct_cudart_error(ct_runtime_set_node(node, operation));
}

static ct_runtime_node *node_in(cudaGraphExec_t executable, cudaGraphNode_t original)
{
    return ct_runtime_node_in(ct_runtime_executable_of(executable), ct_runtime_node_of(original));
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
        return set(ct_runtime_node_of(node), operation);                                       \
    }                                                                                          \
    cudaError_t update_call(cudaGraphExec_t executable, cudaGraphNode_t node, LIST parameters) \
    {                                                                                          \
        ENTER();                                                                               \
        return set(node_in(executable, node), operation);                                      \
    }

NODE_CALLS(cudaGraphAddKernelNode, cudaGraphKernelNodeSetParams, cudaGraphExecKernelNodeSetParams,
           (const struct cudaKernelNodeParams *kernel), ct_cudart_kernel(kernel))

NODE_CALLS(cudaGraphAddMemcpyNode, cudaGraphMemcpyNodeSetParams, cudaGraphExecMemcpyNodeSetParams,
           (const struct cudaMemcpy3DParms *copy), ct_cudart_copy(copy))

NODE_CALLS(cudaGraphAddMemcpyNode1D, cudaGraphMemcpyNodeSetParams1D,
           cudaGraphExecMemcpyNodeSetParams1D,
           (void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind),
           ct_cudart_linear_copy(to, from, bytes, kind))

NODE_CALLS(cudaGraphAddMemcpyNodeToSymbol, cudaGraphMemcpyNodeSetParamsToSymbol,
           cudaGraphExecMemcpyNodeSetParamsToSymbol,
           (const void *symbol, const void *from, size_t bytes, size_t offset,
            enum cudaMemcpyKind kind),
           ct_cudart_copy_to_symbol(symbol, from, bytes, offset, kind))

NODE_CALLS(cudaGraphAddMemcpyNodeFromSymbol, cudaGraphMemcpyNodeSetParamsFromSymbol,
           cudaGraphExecMemcpyNodeSetParamsFromSymbol,
           (void *to, const void *symbol, size_t bytes, size_t offset, enum cudaMemcpyKind kind),
           ct_cudart_copy_from_symbol(to, symbol, bytes, offset, kind))

NODE_CALLS(cudaGraphAddMemsetNode, cudaGraphMemsetNodeSetParams, cudaGraphExecMemsetNodeSetParams,
           (const struct cudaMemsetParams *fill), ct_cudart_fill(fill))

NODE_CALLS(cudaGraphAddHostNode, cudaGraphHostNodeSetParams, cudaGraphExecHostNodeSetParams,
           (const struct cudaHostNodeParams *host), ct_cudart_host_function(host))

NODE_CALLS(cudaGraphAddEventRecordNode, cudaGraphEventRecordNodeSetEvent,
           cudaGraphExecEventRecordNodeSetEvent, (cudaEvent_t event),
           ct_runtime_event_operation(CT_RUNTIME_RECORD, ct_runtime_event_of(event)))

NODE_CALLS(cudaGraphAddEventWaitNode, cudaGraphEventWaitNodeSetEvent,
           cudaGraphExecEventWaitNodeSetEvent, (cudaEvent_t event),
           ct_runtime_event_operation(CT_RUNTIME_WAIT, ct_runtime_event_of(event)))

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                  const cudaGraphNode_t *dependencies, size_t count)
{
    ENTER();
    return add(node, graph, dependencies, count, ct_runtime_new_operation(CT_RUNTIME_EMPTY));
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                       const cudaGraphNode_t *dependencies, size_t count,
                                       cudaGraph_t child)
{
    ENTER();
    return add(node, graph, dependencies, count,
               ct_runtime_child_operation(ct_runtime_graph_of(child)));
}

static ct_runtime_operation allocation(const struct cudaMemPoolProps *pool, size_t bytes,
                                       void **address)
{
    if (pool->allocType == cudaMemAllocationTypeInvalid ||
        pool->location.type == cudaMemLocationTypeInvalid)
        return ct_runtime_failed_operation(CT_SIM_BAD_VALUE);
    return ct_runtime_allocate_operation(bytes, address);
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                     const cudaGraphNode_t *dependencies, size_t count,
                                     struct cudaMemAllocNodeParams *parameters)
{
    ENTER();
    REQUIRE(parameters, cudaErrorInvalidValue);
    return add(node, graph, dependencies, count,
               allocation(&parameters->poolProps, parameters->bytesize, &parameters->dptr));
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
    static const enum cudaGraphNodeType types[] = {
        [CT_RUNTIME_EMPTY] = cudaGraphNodeTypeEmpty,
        [CT_RUNTIME_KERNEL] = cudaGraphNodeTypeKernel,
        [CT_RUNTIME_ROUTINE] = cudaGraphNodeTypeKernel,
        [CT_RUNTIME_COPY] = cudaGraphNodeTypeMemcpy,
        [CT_RUNTIME_FILL] = cudaGraphNodeTypeMemset,
        [CT_RUNTIME_HOST] = cudaGraphNodeTypeHost,
        [CT_RUNTIME_CHILD] = cudaGraphNodeTypeGraph,
        [CT_RUNTIME_RECORD] = cudaGraphNodeTypeEventRecord,
        [CT_RUNTIME_WAIT] = cudaGraphNodeTypeWaitEvent,
        [CT_RUNTIME_ALLOCATE] = cudaGraphNodeTypeMemAlloc,
        [CT_RUNTIME_FREE] = cudaGraphNodeTypeMemFree};
    ENTER();
    REQUIRE(ct_runtime_node_of(node) && type, cudaErrorInvalidValue);
    *type = types[ct_runtime_node_of(node)->operation.kind];
    return cudaSuccess;
}

/* The value is made from the node's `operation`. */
#define NODE_QUESTION(call, node_kind, answer_type, value)                            \
    cudaError_t call(cudaGraphNode_t node, answer_type *answer)                       \
    {                                                                                 \
        ENTER();                                                                      \
        REQUIRE(ct_runtime_node_of(node) && answer, cudaErrorInvalidValue);           \
        const ct_runtime_operation *operation = &ct_runtime_node_of(node)->operation; \
        REQUIRE(operation->kind == (node_kind), cudaErrorInvalidValue);               \
        *answer = value;                                                              \
        return cudaSuccess;                                                           \
    }

NODE_QUESTION(cudaGraphKernelNodeGetParams, CT_RUNTIME_KERNEL, struct cudaKernelNodeParams,
              ct_cudart_kernel_parameters(operation))
NODE_QUESTION(cudaGraphMemcpyNodeGetParams, CT_RUNTIME_COPY, struct cudaMemcpy3DParms,
              ct_cudart_copy_parameters(&operation->copy))
NODE_QUESTION(cudaGraphMemsetNodeGetParams, CT_RUNTIME_FILL, struct cudaMemsetParams,
              ct_cudart_fill_parameters(&operation->fill))
NODE_QUESTION(cudaGraphHostNodeGetParams, CT_RUNTIME_HOST, struct cudaHostNodeParams,
              ct_cudart_host_parameters(&operation->callback))
NODE_QUESTION(cudaGraphChildGraphNodeGetGraph, CT_RUNTIME_CHILD, cudaGraph_t,
              (cudaGraph_t)operation->child)
NODE_QUESTION(cudaGraphEventRecordNodeGetEvent, CT_RUNTIME_RECORD, cudaEvent_t,
              (cudaEvent_t)operation->event)
NODE_QUESTION(cudaGraphEventWaitNodeGetEvent, CT_RUNTIME_WAIT, cudaEvent_t,
              (cudaEvent_t)operation->event)

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t executable,
                                                 cudaGraphNode_t original, cudaGraph_t child)
{
    ENTER();
    return ct_cudart_error(
        ct_runtime_update_child(node_in(executable, original), ct_runtime_graph_of(child)));
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t original,
                                    unsigned is_enabled)
{
    ENTER();
    ct_runtime_node *node = node_in(executable, original);
    REQUIRE(node && ct_runtime_has_effect(&node->operation), cudaErrorInvalidValue);
    node->is_disabled = !is_enabled;
    return cudaSuccess;
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t original,
                                    unsigned *is_enabled)
{
    ENTER();
    ct_runtime_node *node = node_in(executable, original);
    REQUIRE(is_enabled && node && ct_runtime_has_effect(&node->operation), cudaErrorInvalidValue);
    *is_enabled = !node->is_disabled;
    return cudaSuccess;
}

#if CUDART_VERSION >= 12030
/* The second version of each struct of parameters starts as the first does. */
static ct_runtime_operation operation_from(struct cudaGraphNodeParams *given)
{
    if (!given)
        return ct_runtime_failed_operation(CT_SIM_BAD_VALUE);
    switch (given->type) {
    case cudaGraphNodeTypeKernel:
        return ct_cudart_kernel((const void *)&given->kernel);
    case cudaGraphNodeTypeMemcpy:
        return ct_cudart_copy(&given->memcpy.copyParams);
    case cudaGraphNodeTypeMemset:
        return ct_cudart_fill((const void *)&given->memset);
    case cudaGraphNodeTypeHost:
        return ct_cudart_host_function((const void *)&given->host);
    case cudaGraphNodeTypeGraph:
        return ct_runtime_child_operation(ct_runtime_graph_of(given->graph.graph));
    case cudaGraphNodeTypeEmpty:
        return ct_runtime_new_operation(CT_RUNTIME_EMPTY);
    case cudaGraphNodeTypeWaitEvent:
        return ct_runtime_event_operation(CT_RUNTIME_WAIT,
                                          ct_runtime_event_of(given->eventWait.event));
    case cudaGraphNodeTypeEventRecord:
        return ct_runtime_event_operation(CT_RUNTIME_RECORD,
                                          ct_runtime_event_of(given->eventRecord.event));
    case cudaGraphNodeTypeMemAlloc:
        return allocation(&given->alloc.poolProps, given->alloc.bytesize, &given->alloc.dptr);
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
    TRY(ct_cudart_check_graph_edges(edges, count));
    TRY(add(node, graph, dependencies, count, operation_from(parameters)));
    ct_runtime_node *added = ct_runtime_node_of(*node);
    for (size_t index = 0; index < count; ++index)
        if (ct_cudart_is_programmatic(edges, index))
            TRY(ct_runtime_overlap(added->dependencies.items[index], added));
    return cudaSuccess;
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, struct cudaGraphNodeParams *parameters)
{
    ENTER();
    return set(ct_runtime_node_of(node), operation_from(parameters));
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                       struct cudaGraphNodeParams *parameters)
{
    ENTER();
    return set(node_in(executable, node), operation_from(parameters));
}
#endif
