/* Graphs as wholes, their edges, and executable graphs. */
#include "sim/fronts/cudart/call.h"
#include "sim/runtime/executable.h"

#include <string.h>

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags)
{
    ENTER();
    REQUIRE(graph && flags == 0, cudaErrorInvalidValue);
    *graph = (cudaGraph_t)ct_runtime_new_graph();
    return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    ENTER();
    return ct_cudart_error(ct_runtime_destroy_graph(ct_runtime_graph_of(graph)));
}

cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph)
{
    ENTER();
    return ct_cudart_error(
        ct_runtime_copy_graph(ct_runtime_graph_of(graph), (ct_runtime_graph **)clone));
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *node, cudaGraphNode_t original,
                                     cudaGraph_t clone)
{
    ENTER();
    REQUIRE(node, cudaErrorInvalidValue);
    *node = (cudaGraphNode_t)ct_runtime_clone_of(ct_runtime_node_of(original),
                                                 ct_runtime_graph_of(clone));
    REQUIRE(*node, cudaErrorInvalidValue);
    return cudaSuccess;
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node)
{
    ENTER();
    return ct_cudart_error(ct_runtime_destroy_node(ct_runtime_node_of(node)));
}

cudaError_t SINCE_13(cudaGraphAddDependencies, _v2)(cudaGraph_t graph, const cudaGraphNode_t *from,
                                                    const cudaGraphNode_t *to,
                                                    const cudaGraphEdgeData *edges, size_t count)
{
    ENTER();
    TRY(ct_cudart_check_graph_edges(edges, count));
    TRY(ct_runtime_add_edges(ct_runtime_graph_of(graph), ct_cudart_nodes(from), ct_cudart_nodes(to),
                             count));
    for (size_t index = 0; index < count; ++index)
        if (ct_cudart_is_programmatic(edges, index))
            TRY(ct_runtime_overlap(ct_cudart_nodes(from)[index], ct_cudart_nodes(to)[index]));
    return cudaSuccess;
}

cudaError_t SINCE_13(cudaGraphRemoveDependencies,
                     _v2)(cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to,
                          const cudaGraphEdgeData *edges, size_t count)
{
    ENTER();
    TRY(ct_cudart_check_graph_edges(edges, count));
    return ct_cudart_error(ct_runtime_remove_edges(
        ct_runtime_graph_of(graph), ct_cudart_nodes(from), ct_cudart_nodes(to), count));
}

/* Gives the list's length if there is no array. Otherwise fills the array, ending with NULLs. */
static cudaError_t copy_out(const ct_runtime_nodes *list, cudaGraphNode_t *array, size_t *count)
{
    REQUIRE(count, cudaErrorInvalidValue);
    for (size_t index = 0; array && index < *count; ++index)
        array[index] = index < list->count ? (cudaGraphNode_t)list->items[index] : NULL;
    if (!array || *count > list->count)
        *count = list->count;
    return cudaSuccess;
}

/* For a query that gives edges' ends. With no place for their data, all must be ordinary. */
static cudaError_t describe_edge(ct_runtime_node *from, const ct_runtime_node *to,
                                 cudaGraphEdgeData *edges, size_t index)
{
#if CUDART_VERSION >= 12030
    const bool is_programmatic = ct_runtime_nodes_hold(&to->overlapped, from);
    REQUIRE(edges || !is_programmatic, cudaErrorLossyQuery);
    if (is_programmatic)
        edges[index] = CT_CUDART_PROGRAMMATIC_EDGE;
#else
    (void)from, (void)to, (void)edges, (void)index;
#endif
    return cudaSuccess;
}

/* As copy_out, and makes all the edges ordinary. */
static cudaError_t copy_ends_out(const ct_runtime_nodes *list, cudaGraphNode_t *array,
                                 cudaGraphEdgeData *edges, size_t *count)
{
    REQUIRE(count && (array || !edges), cudaErrorInvalidValue);
    if (edges)
        memset(edges, 0, *count * sizeof *edges);
    return copy_out(list, array, count);
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *array, size_t *count)
{
    ENTER();
    REQUIRE(ct_runtime_graph_of(graph), cudaErrorInvalidValue);
    return copy_out(&ct_runtime_graph_of(graph)->nodes, array, count);
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *array, size_t *count)
{
    ENTER();
    REQUIRE(ct_runtime_graph_of(graph), cudaErrorInvalidValue);
    const ct_runtime_nodes roots = ct_runtime_roots(ct_runtime_graph_of(graph));
    const cudaError_t error = copy_out(&roots, array, count);
    free(roots.items);
    return error;
}

cudaError_t SINCE_13(cudaGraphGetEdges, _v2)(cudaGraph_t graph, cudaGraphNode_t *from,
                                             cudaGraphNode_t *to, cudaGraphEdgeData *edges,
                                             size_t *count)
{
    ENTER();
    REQUIRE(ct_runtime_graph_of(graph) && count && !from == !to, cudaErrorInvalidValue);
    ct_runtime_nodes starts = {0}, ends = {0};
    ct_runtime_list_edges(ct_runtime_graph_of(graph), &starts, &ends);
    copy_out(&starts, from, &(size_t){*count});
    cudaError_t error = copy_ends_out(&ends, to, edges, count);
    for (size_t index = 0; !error && to && index < *count; ++index)
        error = describe_edge(starts.items[index], ends.items[index], edges, index);
    free(starts.items);
    free(ends.items);
    return error;
}

cudaError_t SINCE_13(cudaGraphNodeGetDependencies, _v2)(cudaGraphNode_t node,
                                                        cudaGraphNode_t *array,
                                                        cudaGraphEdgeData *edges, size_t *count)
{
    ENTER();
    const ct_runtime_node *to = ct_runtime_node_of(node);
    REQUIRE(to, cudaErrorInvalidValue);
    TRY(copy_ends_out(&to->dependencies, array, edges, count));
    for (size_t index = 0; array && index < *count; ++index)
        TRY(describe_edge(to->dependencies.items[index], to, edges, index));
    return cudaSuccess;
}

cudaError_t SINCE_13(cudaGraphNodeGetDependentNodes, _v2)(cudaGraphNode_t node,
                                                          cudaGraphNode_t *array,
                                                          cudaGraphEdgeData *edges, size_t *count)
{
    ENTER();
    ct_runtime_node *from = ct_runtime_node_of(node);
    REQUIRE(from, cudaErrorInvalidValue);
    TRY(copy_ends_out(&from->dependents, array, edges, count));
    for (size_t index = 0; array && index < *count; ++index)
        TRY(describe_edge(from, from->dependents.items[index], edges, index));
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph,
                                 unsigned long long flags)
{
    ENTER();
    if (flags & cudaGraphInstantiateFlagDeviceLaunch)
        return ct_cudart_lacks("graphs that a kernel launches");
    const unsigned long long known =
        cudaGraphInstantiateFlagAutoFreeOnLaunch | cudaGraphInstantiateFlagUseNodePriority;
    REQUIRE(executable && !(flags & ~known), cudaErrorInvalidValue);
    ct_runtime_executable *made;
    TRY(ct_runtime_instantiate(ct_runtime_graph_of(graph), &made));
    made->frees_on_launch = flags & cudaGraphInstantiateFlagAutoFreeOnLaunch;
    made->flags = flags;
    *executable = (cudaGraphExec_t)made;
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *executable, cudaGraph_t graph,
                                          unsigned long long flags)
{
    return cudaGraphInstantiate(executable, graph, flags);
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t *executable, cudaGraph_t graph,
                                           cudaGraphInstantiateParams *parameters)
{
    REQUIRE(parameters, cudaErrorInvalidValue);
    const cudaError_t error = cudaGraphInstantiate(
        executable, graph, parameters->flags & ~(unsigned long long)cudaGraphInstantiateFlagUpload);
    parameters->errNode_out = NULL;
    parameters->result_out = error ? cudaGraphInstantiateError : cudaGraphInstantiateSuccess;
    return error;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream)
{
    ENTER();
    return ct_cudart_error(
        ct_runtime_launch_graph(ct_runtime_executable_of(executable), ct_cudart_stream(stream)));
}

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream)
{
    ENTER();
    REQUIRE(ct_runtime_executable_of(executable), cudaErrorInvalidValue);
    return ct_cudart_error(ct_runtime_refuse_if_captured(ct_cudart_stream(stream)));
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long *flags)
{
    ENTER();
    REQUIRE(flags && ct_runtime_executable_of(executable), cudaErrorInvalidValue);
    *flags = ct_runtime_executable_of(executable)->flags;
    return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable)
{
    ENTER();
    return ct_cudart_error(ct_runtime_destroy_executable(ct_runtime_executable_of(executable)));
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *info)
{
    static const enum cudaGraphExecUpdateResult results[] = {
        [CT_RUNTIME_SAME] = cudaGraphExecUpdateSuccess,
        [CT_RUNTIME_OTHER_TOPOLOGY] = cudaGraphExecUpdateErrorTopologyChanged,
        [CT_RUNTIME_OTHER_KIND] = cudaGraphExecUpdateErrorNodeTypeChanged,
        [CT_RUNTIME_OTHER_SHAPE] = cudaGraphExecUpdateErrorParametersChanged,
        [CT_RUNTIME_OTHER_ATTRIBUTES] = cudaGraphExecUpdateErrorAttributesChanged};
    ENTER();
    REQUIRE(info && ct_runtime_executable_of(executable) && ct_runtime_graph_of(graph),
            cudaErrorInvalidValue);
    ct_runtime_difference difference;
    const ct_sim_status status = ct_runtime_update(ct_runtime_executable_of(executable),
                                                   ct_runtime_graph_of(graph), &difference);
    *info = (cudaGraphExecUpdateResultInfo){.result = results[difference.what],
                                            .errorNode = (cudaGraphNode_t)difference.node};
    return ct_cudart_error(status);
}
