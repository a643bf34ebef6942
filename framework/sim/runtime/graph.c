#include "sim/runtime/graph.h"

#include "sim/runtime/handles.h"

#include <stdlib.h>
#include <string.h>

static ct_runtime_handles graphs, nodes;

void ct_runtime_nodes_append(ct_runtime_nodes *list, cudaGraphNode_t node)
{
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 1;
        list->items = ct_reallocate(list->items, list->capacity * sizeof(cudaGraphNode_t));
    }
    list->items[list->count++] = node;
}

static size_t index_in(const ct_runtime_nodes *list, cudaGraphNode_t node)
{
    size_t index = 0;
    while (index < list->count && list->items[index] != node)
        ++index;
    return index;
}

bool ct_runtime_nodes_hold(const ct_runtime_nodes *list, cudaGraphNode_t node)
{
    return index_in(list, node) < list->count;
}

void ct_runtime_nodes_merge(ct_runtime_nodes *list, const cudaGraphNode_t *added, size_t count)
{
    for (size_t index = 0; index < count; ++index)
        if (!ct_runtime_nodes_hold(list, added[index]))
            ct_runtime_nodes_append(list, added[index]);
}

static void remove_from(ct_runtime_nodes *list, cudaGraphNode_t node)
{
    const size_t index = index_in(list, node);
    memmove(list->items + index, list->items + index + 1,
            (--list->count - index) * sizeof(cudaGraphNode_t));
}

static void add_edge(cudaGraphNode_t from, cudaGraphNode_t to)
{
    ct_runtime_nodes_append(&from->dependents, to);
    ct_runtime_nodes_append(&to->dependencies, from);
}

static void remove_edge(cudaGraphNode_t from, cudaGraphNode_t to)
{
    remove_from(&from->dependents, to);
    remove_from(&to->dependencies, from);
}

bool ct_runtime_is_graph(cudaGraph_t graph)
{
    return ct_runtime_object_of(&graphs, graph) != NULL;
}

bool ct_runtime_is_node(cudaGraphNode_t node)
{
    return ct_runtime_object_of(&nodes, node) != NULL;
}

cudaGraph_t ct_runtime_new_graph(void)
{
    cudaGraph_t graph = ct_runtime_new(sizeof *graph);
    ct_runtime_add_handle(&graphs, graph, graph);
    return graph;
}

cudaGraphNode_t ct_runtime_add_node(cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                    size_t count, ct_runtime_operation operation)
{
    static uint64_t last_id;
    cudaGraphNode_t node = ct_runtime_new(sizeof *node);
    *node = (struct CUgraphNode_st){
        .graph = graph, .index = graph->nodes.count, .id = ++last_id, .operation = operation};
    ct_runtime_nodes_append(&graph->nodes, node);
    ct_runtime_add_handle(&nodes, node, node);
    for (size_t index = 0; index < count; ++index)
        add_edge(dependencies[index], node);
    return node;
}

cudaGraph_t ct_runtime_clone_graph(cudaGraph_t graph)
{
    cudaGraph_t clone = ct_runtime_new_graph();
    for (size_t index = 0; index < graph->nodes.count; ++index) {
        cudaGraphNode_t node = graph->nodes.items[index];
        ct_runtime_add_node(clone, NULL, 0, ct_runtime_clone_operation(&node->operation))
            ->original_id = node->id;
    }
    for (size_t index = 0; index < clone->nodes.count; ++index) {
        const ct_runtime_nodes *before = &graph->nodes.items[index]->dependencies;
        for (size_t edge = 0; edge < before->count; ++edge)
            add_edge(clone->nodes.items[before->items[edge]->index], clone->nodes.items[index]);
    }
    return clone;
}

cudaGraphNode_t ct_runtime_clone_of(cudaGraphNode_t original, cudaGraph_t graph)
{
    const size_t count = graph->nodes.count;
    /* It has the original's place, unless a node was destroyed since. */
    for (size_t step = 0; step < count; ++step) {
        cudaGraphNode_t node = graph->nodes.items[(original->index + step) % count];
        if (node->original_id == original->id)
            return node;
    }
    return NULL;
}

static void free_node(cudaGraphNode_t node)
{
    ct_runtime_remove_handle(&nodes, node);
    ct_runtime_release_operation(&node->operation);
    free(node->dependencies.items);
    free(node->dependents.items);
    free(node);
}

static void empty(cudaGraph_t graph)
{
    while (graph->nodes.count > 0)
        free_node(graph->nodes.items[--graph->nodes.count]);
}

void ct_runtime_free_graph(cudaGraph_t graph)
{
    empty(graph);
    ct_runtime_remove_handle(&graphs, graph);
    free(graph->nodes.items);
    free(graph);
}

void ct_runtime_reset_graphs(void)
{
    for (cudaGraphNode_t node; (node = ct_runtime_any_object(&nodes));)
        empty(node->graph);
}

ct_runtime_operation ct_runtime_child_operation(cudaGraph_t graph)
{
    if (!ct_runtime_is_graph(graph))
        return ct_runtime_failed_operation(cudaErrorInvalidValue);
    ct_runtime_operation operation = ct_runtime_new_operation(cudaGraphNodeTypeGraph);
    operation.child = graph;
    return ct_runtime_clone_operation(&operation);
}

const cudaGraphEdgeData *ct_runtime_plain_edges(size_t count)
{
    static _Thread_local cudaGraphEdgeData *edges;
    free(edges);
    return edges = ct_runtime_new(count * sizeof *edges);
}

static cudaError_t check_ends(cudaGraph_t graph, const cudaGraphNode_t *ends,
                              const cudaGraphEdgeData *edges, size_t count)
{
    REQUIRE(ct_runtime_is_graph(graph) && (ends || count == 0), cudaErrorInvalidValue);
    for (size_t index = 0; index < count; ++index) {
        REQUIRE(ct_runtime_is_node(ends[index]) && ends[index]->graph == graph,
                cudaErrorInvalidValue);
        if (edges && memcmp(&edges[index], &(cudaGraphEdgeData){0}, sizeof *edges) != 0)
            return ct_runtime_lacks("programmatic dependencies");
    }
    return cudaSuccess;
}

cudaError_t ct_runtime_check_dependencies(cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                          const cudaGraphEdgeData *edges, size_t count)
{
    TRY(check_ends(graph, dependencies, edges, count));
    for (size_t index = 0; index < count; ++index)
        for (size_t other = 0; other < index; ++other)
            REQUIRE(dependencies[other] != dependencies[index], cudaErrorInvalidValue);
    return cudaSuccess;
}

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags)
{
    ENTER();
    REQUIRE(graph && flags == 0, cudaErrorInvalidValue);
    *graph = ct_runtime_new_graph();
    return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    ENTER();
    REQUIRE(ct_runtime_is_graph(graph) && !graph->is_child, cudaErrorInvalidValue);
    REQUIRE(!graph->is_being_captured, cudaErrorIllegalState);
    ct_runtime_free_graph(graph);
    return cudaSuccess;
}

cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph)
{
    ENTER();
    REQUIRE(clone && ct_runtime_is_graph(graph), cudaErrorInvalidValue);
    *clone = ct_runtime_clone_graph(graph);
    return cudaSuccess;
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *node, cudaGraphNode_t original,
                                     cudaGraph_t clone)
{
    ENTER();
    REQUIRE(node && ct_runtime_is_node(original) && ct_runtime_is_graph(clone),
            cudaErrorInvalidValue);
    *node = ct_runtime_clone_of(original, clone);
    REQUIRE(*node, cudaErrorInvalidValue);
    return cudaSuccess;
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node)
{
    ENTER();
    REQUIRE(ct_runtime_is_node(node), cudaErrorInvalidValue);
    REQUIRE(!node->graph->is_being_captured, cudaErrorIllegalState);
    while (node->dependencies.count > 0)
        remove_edge(node->dependencies.items[0], node);
    while (node->dependents.count > 0)
        remove_edge(node, node->dependents.items[0]);
    ct_runtime_nodes *all = &node->graph->nodes;
    remove_from(all, node);
    for (size_t index = node->index; index < all->count; ++index)
        all->items[index]->index = index;
    free_node(node);
    return cudaSuccess;
}

cudaError_t SINCE_13(cudaGraphAddDependencies, _v2)(cudaGraph_t graph, const cudaGraphNode_t *from,
                                                    const cudaGraphNode_t *to,
                                                    const cudaGraphEdgeData *edges, size_t count)
{
    ENTER();
    TRY(check_ends(graph, from, edges, count));
    TRY(check_ends(graph, to, NULL, count));
    for (size_t index = 0; index < count; ++index) {
        REQUIRE(from[index] != to[index] &&
                    !ct_runtime_nodes_hold(&to[index]->dependencies, from[index]),
                cudaErrorInvalidValue);
        add_edge(from[index], to[index]);
    }
    return cudaSuccess;
}

cudaError_t SINCE_13(cudaGraphRemoveDependencies,
                     _v2)(cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to,
                          const cudaGraphEdgeData *edges, size_t count)
{
    ENTER();
    TRY(check_ends(graph, from, edges, count));
    TRY(check_ends(graph, to, NULL, count));
    for (size_t index = 0; index < count; ++index) {
        REQUIRE(ct_runtime_nodes_hold(&to[index]->dependencies, from[index]),
                cudaErrorInvalidValue);
        remove_edge(from[index], to[index]);
    }
    return cudaSuccess;
}

/* Gives the list's length if there is no array. Otherwise fills the array, ending with NULLs. */
static cudaError_t copy_out(const ct_runtime_nodes *list, cudaGraphNode_t *array,
                            cudaGraphEdgeData *edges, size_t *count)
{
    REQUIRE(count && (array || !edges), cudaErrorInvalidValue);
    for (size_t index = 0; array && index < *count; ++index)
        array[index] = index < list->count ? list->items[index] : NULL;
    if (edges)
        memset(edges, 0, *count * sizeof *edges);
    if (!array || *count > list->count)
        *count = list->count;
    return cudaSuccess;
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *array, size_t *count)
{
    ENTER();
    REQUIRE(ct_runtime_is_graph(graph), cudaErrorInvalidValue);
    return copy_out(&graph->nodes, array, NULL, count);
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *array, size_t *count)
{
    ENTER();
    REQUIRE(ct_runtime_is_graph(graph), cudaErrorInvalidValue);
    ct_runtime_nodes roots = {0};
    for (size_t index = 0; index < graph->nodes.count; ++index)
        if (graph->nodes.items[index]->dependencies.count == 0)
            ct_runtime_nodes_append(&roots, graph->nodes.items[index]);
    const cudaError_t error = copy_out(&roots, array, NULL, count);
    free(roots.items);
    return error;
}

cudaError_t SINCE_13(cudaGraphGetEdges, _v2)(cudaGraph_t graph, cudaGraphNode_t *from,
                                             cudaGraphNode_t *to, cudaGraphEdgeData *edges,
                                             size_t *count)
{
    ENTER();
    REQUIRE(ct_runtime_is_graph(graph) && count && !from == !to, cudaErrorInvalidValue);
    ct_runtime_nodes starts = {0}, ends = {0};
    for (size_t index = 0; index < graph->nodes.count; ++index) {
        cudaGraphNode_t node = graph->nodes.items[index];
        for (size_t edge = 0; edge < node->dependencies.count; ++edge) {
            ct_runtime_nodes_append(&starts, node->dependencies.items[edge]);
            ct_runtime_nodes_append(&ends, node);
        }
    }
    copy_out(&starts, from, NULL, &(size_t){*count});
    const cudaError_t error = copy_out(&ends, to, edges, count);
    free(starts.items);
    free(ends.items);
    return error;
}

cudaError_t SINCE_13(cudaGraphNodeGetDependencies, _v2)(cudaGraphNode_t node,
                                                        cudaGraphNode_t *array,
                                                        cudaGraphEdgeData *edges, size_t *count)
{
    ENTER();
    REQUIRE(ct_runtime_is_node(node), cudaErrorInvalidValue);
    return copy_out(&node->dependencies, array, edges, count);
}

cudaError_t SINCE_13(cudaGraphNodeGetDependentNodes, _v2)(cudaGraphNode_t node,
                                                          cudaGraphNode_t *array,
                                                          cudaGraphEdgeData *edges, size_t *count)
{
    ENTER();
    REQUIRE(ct_runtime_is_node(node), cudaErrorInvalidValue);
    return copy_out(&node->dependents, array, edges, count);
}
