/* A list of a graph's nodes. */
#ifndef CT_SIM_RUNTIME_NODE_LIST_H
#define CT_SIM_RUNTIME_NODE_LIST_H

#include <stdbool.h>
#include <stddef.h>

typedef struct ct_runtime_node ct_runtime_node;

/* Starts as {0}. */
typedef struct {
    ct_runtime_node **items;
    size_t count, capacity;
} ct_runtime_nodes;

void ct_runtime_nodes_append(ct_runtime_nodes *list, ct_runtime_node *node);
bool ct_runtime_nodes_hold(const ct_runtime_nodes *list, ct_runtime_node *node);

/* Appends those that the list does not hold yet. */
void ct_runtime_nodes_merge(ct_runtime_nodes *list, ct_runtime_node *const *added, size_t count);

/* The list must hold it. The rest keep their order. */
void ct_runtime_nodes_remove(ct_runtime_nodes *list, ct_runtime_node *node);

#endif
