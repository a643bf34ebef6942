/* Graphs: their nodes and edges. */
#ifndef CT_SIM_RUNTIME_GRAPH_H
#define CT_SIM_RUNTIME_GRAPH_H

#include "sim/runtime/operation.h"

/* Starts as {0}. */
typedef struct {
    cudaGraphNode_t *items;
    size_t count, capacity;
} ct_runtime_nodes;

void ct_runtime_nodes_append(ct_runtime_nodes *list, cudaGraphNode_t node);
bool ct_runtime_nodes_hold(const ct_runtime_nodes *list, cudaGraphNode_t node);

/* Appends those that the list does not hold yet. */
void ct_runtime_nodes_merge(ct_runtime_nodes *list, const cudaGraphNode_t *added, size_t count);

struct CUgraphNode_st {
    cudaGraph_t graph;
    /* Its place in the graph's list. */
    size_t index;
    /* Never used again; and that of the node that it was cloned from, or 0. */
    uint64_t id, original_id;
    ct_runtime_operation operation;
    ct_runtime_nodes dependencies, dependents;
    bool is_disabled;
};

struct CUgraph_st {
    /* In the order in which they were added. */
    ct_runtime_nodes nodes;
    /* Then the program cannot destroy it. A child belongs to a node or to an executable graph. */
    bool is_child, is_being_captured;
};

bool ct_runtime_is_graph(cudaGraph_t graph);
bool ct_runtime_is_node(cudaGraphNode_t node);

cudaGraph_t ct_runtime_new_graph(void);
cudaGraph_t ct_runtime_clone_graph(cudaGraph_t graph);
void ct_runtime_free_graph(cudaGraph_t graph);

/* NULL if the graph holds no clone of the node. */
cudaGraphNode_t ct_runtime_clone_of(cudaGraphNode_t original, cudaGraph_t graph);

/* Whether a new node of the graph can depend on these. `edges` may be NULL. */
cudaError_t ct_runtime_check_dependencies(cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                          const cudaGraphEdgeData *edges, size_t count);

cudaGraphNode_t ct_runtime_add_node(cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                                    size_t count, ct_runtime_operation operation);

/* The data of ordinary edges, which lasts until the next call. */
const cudaGraphEdgeData *ct_runtime_plain_edges(size_t count);

/* The node of an executable graph that stands for `original`, or NULL. */
cudaGraphNode_t ct_runtime_node_in(cudaGraphExec_t executable, cudaGraphNode_t original);

/* Gives a node, which may be NULL or stale, another operation of the same type. */
cudaError_t ct_runtime_set_node(cudaGraphNode_t node, ct_runtime_operation operation);

/* Holds a clone of the graph. */
ct_runtime_operation ct_runtime_child_operation(cudaGraph_t graph);

/* Empties every graph, as their kernels and memory are about to go. */
void ct_runtime_reset_graphs(void);

#endif
