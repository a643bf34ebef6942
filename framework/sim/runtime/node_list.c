#include "sim/runtime/node_list.h"

#include "support/text.h"

#include <assert.h>
#include <string.h>

void ct_runtime_nodes_append(ct_runtime_nodes *list, ct_runtime_node *node)
{
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 1;
        list->items = ct_reallocate(list->items, list->capacity * sizeof(ct_runtime_node *));
    }
    list->items[list->count++] = node;
}

static size_t index_in(const ct_runtime_nodes *list, ct_runtime_node *node)
{
    size_t index = 0;
    while (index < list->count && list->items[index] != node)
        ++index;
    return index;
}

bool ct_runtime_nodes_hold(const ct_runtime_nodes *list, ct_runtime_node *node)
{
    return index_in(list, node) < list->count;
}

void ct_runtime_nodes_merge(ct_runtime_nodes *list, ct_runtime_node *const *added, size_t count)
{
    for (size_t index = 0; index < count; ++index)
        if (!ct_runtime_nodes_hold(list, added[index]))
            ct_runtime_nodes_append(list, added[index]);
}

void ct_runtime_nodes_remove(ct_runtime_nodes *list, ct_runtime_node *node)
{
    const size_t index = index_in(list, node);
    assert(index < list->count);
    memmove(list->items + index, list->items + index + 1,
            (--list->count - index) * sizeof(ct_runtime_node *));
}
