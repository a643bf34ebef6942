/* Executable graphs. A launch puts each branch on a queue, so branches may run in any order. */
#ifndef CT_SIM_RUNTIME_EXECUTABLE_H
#define CT_SIM_RUNTIME_EXECUTABLE_H

#include "sim/runtime/streams.h"

typedef struct {
    ct_runtime_graph *graph;
    /* A launch first frees what the last one allocated and nothing has freed. */
    bool frees_on_launch;
    /* The front's. */
    unsigned long long flags;
    /* The end of its last launch, which the next one waits for. */
    ct_runtime_clock clock;
} ct_runtime_executable;

/* Why a graph cannot replace an executable one. */
typedef enum {
    CT_RUNTIME_SAME,
    CT_RUNTIME_OTHER_TOPOLOGY,
    CT_RUNTIME_OTHER_KIND,
    CT_RUNTIME_OTHER_SHAPE,
    CT_RUNTIME_OTHER_ATTRIBUTES
} ct_runtime_change;

/* Where that is: in the new graph, or NULL. */
typedef struct {
    ct_runtime_change what;
    ct_runtime_node *node;
} ct_runtime_difference;

ct_sim_status ct_runtime_instantiate(ct_runtime_graph *graph, ct_runtime_executable **executable);
ct_runtime_executable *ct_runtime_executable_of(const void *handle);
ct_sim_status ct_runtime_destroy_executable(ct_runtime_executable *executable);

ct_sim_status ct_runtime_launch_graph(ct_runtime_executable *executable, ct_runtime_stream *stream);

/* The node of an executable graph that stands for `original`, or NULL. */
ct_runtime_node *ct_runtime_node_in(const ct_runtime_executable *executable,
                                    const ct_runtime_node *original);

/* Gives an executable graph, or the child in one of its nodes, the operations of another graph. */
ct_sim_status ct_runtime_update(ct_runtime_executable *executable, ct_runtime_graph *graph,
                                ct_runtime_difference *difference);
ct_sim_status ct_runtime_update_child(ct_runtime_node *node, ct_runtime_graph *child);

#endif
