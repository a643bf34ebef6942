#include "sim/runtime/graph.h"

#include "sim/runtime/handles.h"
#include "sim/runtime/status.h"
#include "support/frees.h"

#include <stdlib.h>

static ct_runtime_handles graphs, nodes;

static void add_edge(ct_runtime_node *from, ct_runtime_node *to)
{
    assert(from != to && from->graph == to->graph);
    ct_runtime_nodes_append(&from->dependents, to);
    ct_runtime_nodes_append(&to->dependencies, from);
}

static void remove_edge(ct_runtime_node *from, ct_runtime_node *to)
{
    ct_runtime_nodes_remove(&from->dependents, to);
    ct_runtime_nodes_remove(&to->dependencies, from);
    if (ct_runtime_nodes_hold(&to->overlapped, from))
        ct_runtime_nodes_remove(&to->overlapped, from);
}

ct_runtime_graph *ct_runtime_graph_of(const void *handle)
{
    return ct_runtime_object_of(&graphs, handle);
}

ct_runtime_node *ct_runtime_node_of(const void *handle)
{
    return ct_runtime_object_of(&nodes, handle);
}

ct_runtime_graph *ct_runtime_new_graph(void)
{
    ct_runtime_graph *graph = ct_runtime_new(sizeof *graph);
    ct_runtime_add_handle(&graphs, graph, graph);
    return graph;
}

/* Makes an operation fit for a node to keep, which owns its child. */
static ct_runtime_operation adopt(ct_runtime_operation operation)
{
    if (operation.kind == CT_RUNTIME_CHILD) {
        operation.child = ct_runtime_clone_graph(operation.child);
        operation.child->is_child = true;
    }
    return operation;
}

static void release_operation_of(ct_runtime_node *node)
{
    if (node->operation.kind == CT_RUNTIME_CHILD)
        ct_runtime_free_graph(node->operation.child);
    ct_runtime_release_operation(&node->operation);
}

static ct_runtime_node *new_node(ct_runtime_graph *graph, ct_runtime_operation operation)
{
    static uint64_t last_id;
    ct_runtime_node *node = ct_runtime_new(sizeof *node);
    *node = (ct_runtime_node){
        .graph = graph, .index = graph->nodes.count, .operation = adopt(operation)};
    node->id = ++last_id;
    ct_runtime_nodes_append(&graph->nodes, node);
    ct_runtime_add_handle(&nodes, node, node);
    return node;
}

ct_runtime_graph *ct_runtime_clone_graph(const ct_runtime_graph *graph)
{
    ct_runtime_graph *clone = ct_runtime_new_graph();
    for (size_t index = 0; index < graph->nodes.count; ++index) {
        ct_runtime_node *node = graph->nodes.items[index];
        new_node(clone, ct_runtime_clone_operation(&node->operation))->original_id = node->id;
    }
    for (size_t index = 0; index < clone->nodes.count; ++index) {
        const ct_runtime_nodes *before = &graph->nodes.items[index]->dependencies;
        for (size_t edge = 0; edge < before->count; ++edge)
            add_edge(clone->nodes.items[before->items[edge]->index], clone->nodes.items[index]);
        const ct_runtime_nodes *overlapped = &graph->nodes.items[index]->overlapped;
        for (size_t edge = 0; edge < overlapped->count; ++edge)
            ct_runtime_nodes_append(&clone->nodes.items[index]->overlapped,
                                    clone->nodes.items[overlapped->items[edge]->index]);
    }
    return clone;
}

bool ct_runtime_has_memory_nodes(const ct_runtime_graph *graph)
{
    for (size_t index = 0; index < graph->nodes.count; ++index) {
        const ct_runtime_kind kind = graph->nodes.items[index]->operation.kind;
        if (kind == CT_RUNTIME_ALLOCATE || kind == CT_RUNTIME_FREE)
            return true;
    }
    return false;
}

ct_sim_status ct_runtime_copy_graph(const ct_runtime_graph *graph, ct_runtime_graph **copy)
{
    REQUIRE(graph && copy, CT_SIM_BAD_VALUE);
    REQUIRE(!ct_runtime_has_memory_nodes(graph), CT_SIM_UNSUPPORTED);
    *copy = ct_runtime_clone_graph(graph);
    return CT_SIM_FINE;
}

ct_runtime_node *ct_runtime_clone_of(const ct_runtime_node *original, const ct_runtime_graph *graph)
{
    const size_t count = original && graph ? graph->nodes.count : 0;
    /* It has the original's place, unless a node was destroyed since. */
    for (size_t step = 0; step < count; ++step) {
        ct_runtime_node *node = graph->nodes.items[(original->index + step) % count];
        if (node->original_id == original->id)
            return node;
    }
    return NULL;
}

static void free_node(ct_runtime_node *node)
{
    ct_runtime_remove_handle(&nodes, node);
    release_operation_of(node);
    free(node->dependencies.items);
    free(node->dependents.items);
    free(node->overlapped.items);
    free(node);
}

static void empty(ct_runtime_graph *graph)
{
    while (graph->nodes.count > 0)
        free_node(graph->nodes.items[--graph->nodes.count]);
}

void ct_runtime_free_graph(ct_runtime_graph *graph)
{
    assert(!graph->is_being_captured);
    empty(graph);
    ct_runtime_remove_handle(&graphs, graph);
    free(graph->nodes.items);
    free(graph);
}

ct_sim_status ct_runtime_destroy_graph(ct_runtime_graph *graph)
{
    REQUIRE(graph && !graph->is_child, CT_SIM_BAD_VALUE);
    REQUIRE(!graph->is_being_captured, CT_SIM_BAD_STATE);
    ct_runtime_free_graph(graph);
    return CT_SIM_FINE;
}

void ct_runtime_reset_graphs(void)
{
    for (ct_runtime_node *node; (node = ct_runtime_any_object(&nodes));)
        empty(node->graph);
}

ct_runtime_operation ct_runtime_child_operation(ct_runtime_graph *graph)
{
    if (!graph)
        return ct_runtime_failed_operation(CT_SIM_BAD_VALUE);
    if (ct_runtime_has_memory_nodes(graph))
        return ct_runtime_failed_operation(CT_SIM_UNSUPPORTED);
    ct_runtime_operation operation = ct_runtime_new_operation(CT_RUNTIME_CHILD);
    operation.child = graph;
    return operation;
}

static ct_sim_status check_ends(const ct_runtime_graph *graph, ct_runtime_node *const *ends,
                                size_t count)
{
    REQUIRE(graph && (ends || count == 0), CT_SIM_BAD_VALUE);
    for (size_t index = 0; index < count; ++index)
        REQUIRE(ct_runtime_node_of(ends[index]) && ends[index]->graph == graph, CT_SIM_BAD_VALUE);
    return CT_SIM_FINE;
}

ct_sim_status ct_runtime_check_dependencies(const ct_runtime_graph *graph,
                                            ct_runtime_node *const *dependencies, size_t count)
{
    TRY(check_ends(graph, dependencies, count));
    for (size_t index = 0; index < count; ++index)
        for (size_t other = 0; other < index; ++other)
            REQUIRE(dependencies[other] != dependencies[index], CT_SIM_BAD_VALUE);
    return CT_SIM_FINE;
}

/* A graph holds no empty copy, and frees nothing twice. */
static bool can_hold(const ct_runtime_graph *graph, const ct_runtime_operation *operation)
{
    for (size_t index = 0; operation->kind == CT_RUNTIME_FREE && index < graph->nodes.count;
         ++index) {
        const ct_runtime_operation *other = &graph->nodes.items[index]->operation;
        if (other->kind == CT_RUNTIME_FREE && other->region == operation->region)
            return false;
    }
    return operation->kind != CT_RUNTIME_COPY || !ct_runtime_is_empty(operation->copy.size);
}

static void watch_pageable_memory(const ct_runtime_operation *operation)
{
    if (operation->kind == CT_RUNTIME_COPY && ct_runtime_is_pageable(operation->copy.from.base))
        ct_watch_for_free(operation->copy.from.base);
    if (operation->kind == CT_RUNTIME_COPY && ct_runtime_is_pageable(operation->copy.to.base))
        ct_watch_for_free(operation->copy.to.base);
}

ct_sim_status ct_runtime_add_node(ct_runtime_graph *graph, ct_runtime_node *const *dependencies,
                                  size_t count, ct_runtime_operation operation,
                                  ct_runtime_node **node)
{
    TRY(operation.status);
    if (!node || ct_runtime_check_dependencies(graph, dependencies, count) != CT_SIM_FINE ||
        !can_hold(graph, &operation)) {
        ct_runtime_release_operation(&operation);
        return CT_SIM_BAD_VALUE;
    }
    watch_pageable_memory(&operation);
    /* The program may have the answer overwrite one of the dependencies. */
    ct_runtime_node *added = new_node(graph, operation);
    for (size_t index = 0; index < count; ++index)
        add_edge(dependencies[index], added);
    *node = added;
    return CT_SIM_FINE;
}

ct_sim_status ct_runtime_set_node(ct_runtime_node *node, ct_runtime_operation operation)
{
    TRY(operation.status);
    if (!node || node->operation.kind != operation.kind) {
        ct_runtime_release_operation(&operation);
        return CT_SIM_BAD_VALUE;
    }
    if (operation.kind == CT_RUNTIME_KERNEL)
        operation.launch.is_cooperative |= node->operation.launch.is_cooperative;
    watch_pageable_memory(&operation);
    operation = adopt(operation);
    release_operation_of(node);
    node->operation = operation;
    return CT_SIM_FINE;
}

ct_sim_status ct_runtime_destroy_node(ct_runtime_node *node)
{
    REQUIRE(node, CT_SIM_BAD_VALUE);
    REQUIRE(!node->graph->is_being_captured, CT_SIM_BAD_STATE);
    REQUIRE(!ct_runtime_has_memory_nodes(node->graph), CT_SIM_UNSUPPORTED);
    while (node->dependencies.count > 0)
        remove_edge(node->dependencies.items[0], node);
    while (node->dependents.count > 0)
        remove_edge(node, node->dependents.items[0]);
    ct_runtime_nodes *all = &node->graph->nodes;
    ct_runtime_nodes_remove(all, node);
    for (size_t index = node->index; index < all->count; ++index)
        all->items[index]->index = index;
    free_node(node);
    return CT_SIM_FINE;
}

ct_sim_status ct_runtime_add_edges(ct_runtime_graph *graph, ct_runtime_node *const *from,
                                   ct_runtime_node *const *to, size_t count)
{
    TRY(check_ends(graph, from, count));
    TRY(check_ends(graph, to, count));
    for (size_t index = 0; index < count; ++index) {
        REQUIRE(from[index] != to[index] &&
                    !ct_runtime_nodes_hold(&to[index]->dependencies, from[index]),
                CT_SIM_BAD_VALUE);
        add_edge(from[index], to[index]);
    }
    return CT_SIM_FINE;
}

ct_sim_status ct_runtime_overlap(ct_runtime_node *from, ct_runtime_node *to)
{
    if (from->operation.kind != CT_RUNTIME_KERNEL || to->operation.kind != CT_RUNTIME_KERNEL) {
        remove_edge(from, to);
        return CT_SIM_BAD_VALUE;
    }
    ct_runtime_nodes_append(&to->overlapped, from);
    return CT_SIM_FINE;
}

ct_sim_status ct_runtime_remove_edges(ct_runtime_graph *graph, ct_runtime_node *const *from,
                                      ct_runtime_node *const *to, size_t count)
{
    TRY(check_ends(graph, from, count));
    TRY(check_ends(graph, to, count));
    REQUIRE(!ct_runtime_has_memory_nodes(graph), CT_SIM_UNSUPPORTED);
    for (size_t index = 0; index < count; ++index) {
        REQUIRE(ct_runtime_nodes_hold(&to[index]->dependencies, from[index]), CT_SIM_BAD_VALUE);
        remove_edge(from[index], to[index]);
    }
    return CT_SIM_FINE;
}

ct_runtime_nodes ct_runtime_roots(const ct_runtime_graph *graph)
{
    ct_runtime_nodes roots = {0};
    for (size_t index = 0; index < graph->nodes.count; ++index)
        if (graph->nodes.items[index]->dependencies.count == 0)
            ct_runtime_nodes_append(&roots, graph->nodes.items[index]);
    return roots;
}

void ct_runtime_list_edges(const ct_runtime_graph *graph, ct_runtime_nodes *from,
                           ct_runtime_nodes *to)
{
    for (size_t index = 0; index < graph->nodes.count; ++index) {
        ct_runtime_node *node = graph->nodes.items[index];
        for (size_t edge = 0; edge < node->dependencies.count; ++edge) {
            ct_runtime_nodes_append(from, node->dependencies.items[edge]);
            ct_runtime_nodes_append(to, node);
        }
    }
}
