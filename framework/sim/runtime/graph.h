/* Graphs: their nodes and edges. Arrays of nodes are the program's, and are checked here. */
#ifndef CT_SIM_RUNTIME_GRAPH_H
#define CT_SIM_RUNTIME_GRAPH_H

#include "sim/runtime/node_list.h"
#include "sim/runtime/operation.h"

typedef struct ct_runtime_graph {
    /* In the order in which they were added. */
    ct_runtime_nodes nodes;
    /* Then the program cannot destroy it. A child belongs to a node or to an executable graph. */
    bool is_child, is_being_captured;
    /* The handle of the last executable graph that was made from it, which may be stale. */
    const void *executable;
} ct_runtime_graph;

struct ct_runtime_node {
    ct_runtime_graph *graph;
    /* Its place in the graph's list. */
    size_t index;
    /* Never used again; and that of the node that it was cloned from, or 0. */
    uint64_t id, original_id;
    ct_runtime_operation operation;
    ct_runtime_nodes dependencies, dependents;
    /* The dependencies whose edges are programmatic: it may start before they end. */
    ct_runtime_nodes overlapped;
    bool is_disabled;
};

ct_runtime_graph *ct_runtime_graph_of(const void *handle);
ct_runtime_node *ct_runtime_node_of(const void *handle);

ct_runtime_graph *ct_runtime_new_graph(void);
ct_runtime_graph *ct_runtime_clone_graph(const ct_runtime_graph *graph);
void ct_runtime_free_graph(ct_runtime_graph *graph);

/* A graph that allocates or frees cannot be copied or made a child, nor lose a node or an edge. */
bool ct_runtime_has_memory_nodes(const ct_runtime_graph *graph);

/* Clones it, if the program may. */
ct_sim_status ct_runtime_copy_graph(const ct_runtime_graph *graph, ct_runtime_graph **copy);

/* Frees it, if it is the program's to free. */
ct_sim_status ct_runtime_destroy_graph(ct_runtime_graph *graph);

/* NULL if the graph holds no clone of the node, or either is NULL. */
ct_runtime_node *ct_runtime_clone_of(const ct_runtime_node *original,
                                     const ct_runtime_graph *graph);

/* Whether a new node of the graph can depend on these. */
ct_sim_status ct_runtime_check_dependencies(const ct_runtime_graph *graph,
                                            ct_runtime_node *const *dependencies, size_t count);

ct_sim_status ct_runtime_add_node(ct_runtime_graph *graph, ct_runtime_node *const *dependencies,
                                  size_t count, ct_runtime_operation operation,
                                  ct_runtime_node **node);

/* Gives a node another operation of the same kind. */
ct_sim_status ct_runtime_set_node(ct_runtime_node *node, ct_runtime_operation operation);
ct_sim_status ct_runtime_destroy_node(ct_runtime_node *node);

ct_sim_status ct_runtime_add_edges(ct_runtime_graph *graph, ct_runtime_node *const *from,
                                   ct_runtime_node *const *to, size_t count);
/* Makes an edge programmatic. Both of its ends must be kernels. */
ct_sim_status ct_runtime_overlap(ct_runtime_node *from, ct_runtime_node *to);
ct_sim_status ct_runtime_remove_edges(ct_runtime_graph *graph, ct_runtime_node *const *from,
                                      ct_runtime_node *const *to, size_t count);

ct_runtime_operation ct_runtime_child_operation(ct_runtime_graph *graph);

/* The caller frees the lists. The edges' two ends are appended side by side. */
ct_runtime_nodes ct_runtime_roots(const ct_runtime_graph *graph);
void ct_runtime_list_edges(const ct_runtime_graph *graph, ct_runtime_nodes *from,
                           ct_runtime_nodes *to);

/* Empties every graph, as their kernels and memory are about to go. */
void ct_runtime_reset_graphs(void);

#endif
