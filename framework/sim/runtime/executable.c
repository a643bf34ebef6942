/* Executable graphs. A launch puts each branch on a queue, so branches may run in any order. */
#include "sim/runtime/allocations.h"
#include "sim/runtime/capture.h"
#include "sim/runtime/events.h"
#include "sim/runtime/handles.h"

struct CUgraphExec_st {
    cudaGraph_t graph;
    unsigned long long flags;
    /* The end of its last launch, which the next one waits for. */
    ct_runtime_clock clock;
};

static ct_runtime_handles executables;

static cudaError_t find_executable(cudaGraphExec_t executable)
{
    REQUIRE(ct_runtime_object_of(&executables, executable), cudaErrorInvalidValue);
    return cudaSuccess;
}

cudaGraphNode_t ct_runtime_node_in(cudaGraphExec_t executable, cudaGraphNode_t original)
{
    if (!ct_runtime_object_of(&executables, executable) || !ct_runtime_is_node(original))
        return NULL;
    return ct_runtime_clone_of(original, executable->graph);
}

/* Each node after its dependencies. Those in or after a cycle are left out. */
static ct_runtime_nodes in_order(cudaGraph_t graph)
{
    ct_runtime_nodes order = {0};
    size_t *met = ct_runtime_new(graph->nodes.count * sizeof *met);
    for (size_t index = 0; index < graph->nodes.count; ++index)
        if (graph->nodes.items[index]->dependencies.count == 0)
            ct_runtime_nodes_append(&order, graph->nodes.items[index]);
    for (size_t index = 0; index < order.count; ++index) {
        const ct_runtime_nodes *later = &order.items[index]->dependents;
        for (size_t edge = 0; edge < later->count; ++edge)
            if (++met[later->items[edge]->index] == later->items[edge]->dependencies.count)
                ct_runtime_nodes_append(&order, later->items[edge]);
    }
    free(met);
    return order;
}

static bool has_cycle(cudaGraph_t graph)
{
    const ct_runtime_nodes order = in_order(graph);
    bool is_found = order.count < graph->nodes.count;
    for (size_t index = 0; !is_found && index < order.count; ++index) {
        const ct_runtime_operation *operation = &order.items[index]->operation;
        is_found = operation->type == cudaGraphNodeTypeGraph && has_cycle(operation->child);
    }
    free(order.items);
    return is_found;
}

/* How far one branch has come. */
typedef struct {
    ct_runtime_clock clock;
    uint32_t queue;
} branch;

static void issue_graph(cudaGraph_t graph, branch *whole);

static void issue_node(cudaGraphNode_t node, branch *self)
{
    const ct_runtime_operation *operation = &node->operation;
    if (node->is_disabled || operation->type == cudaGraphNodeTypeEmpty)
        return;
    if (operation->type == cudaGraphNodeTypeGraph) {
        issue_graph(operation->child, self);
    } else if (operation->type == cudaGraphNodeTypeWaitEvent) {
        ct_runtime_clock_join(&self->clock, &operation->event->clock);
    } else {
        self->queue = ct_runtime_borrow_queue(self->queue, &self->clock);
        ct_runtime_enqueue(self->queue, &self->clock, ct_runtime_clone_operation(operation));
    }
    if (operation->type == cudaGraphNodeTypeEventRecord)
        ct_runtime_record_event(operation->event, &self->clock);
    if (operation->type == cudaGraphNodeTypeMemAlloc || operation->type == cudaGraphNodeTypeMemFree)
        ct_runtime_set_live(operation->block, operation->type == cudaGraphNodeTypeMemAlloc);
}

static void issue_graph(cudaGraph_t graph, branch *whole)
{
    const ct_runtime_nodes order = in_order(graph);
    branch *branches = ct_runtime_new(order.count * sizeof *branches);
    for (size_t index = 0; index < order.count; ++index) {
        cudaGraphNode_t node = order.items[index];
        const ct_runtime_nodes *before = &node->dependencies;
        branch *self = &branches[node->index];
        self->queue = before->count ? branches[before->items[0]->index].queue : whole->queue;
        ct_runtime_clock_join(&self->clock, &whole->clock);
        for (size_t edge = 0; edge < before->count; ++edge)
            ct_runtime_clock_join(&self->clock, &branches[before->items[edge]->index].clock);
        issue_node(node, self);
    }
    for (size_t index = 0; index < order.count; ++index) {
        ct_runtime_clock_join(&whole->clock, &branches[index].clock);
        ct_runtime_clock_free(&branches[index].clock);
    }
    free(branches);
    free(order.items);
}

/* Whether an earlier launch allocated memory that nothing has freed. */
static bool has_live_block(cudaGraph_t graph)
{
    for (size_t index = 0; index < graph->nodes.count; ++index) {
        const ct_runtime_operation *operation = &graph->nodes.items[index]->operation;
        if (operation->type == cudaGraphNodeTypeMemAlloc && operation->block->is_live)
            return true;
    }
    return false;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream)
{
    ENTER();
    TRY(find_executable(executable));
    TRY(ct_runtime_find_stream(&stream));
    TRY(ct_runtime_refuse_if_captured(stream));
    REQUIRE((executable->flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) ||
                !has_live_block(executable->graph),
            cudaErrorInvalidValue);
    ct_runtime_begin_issue(stream);
    branch whole = {executable->clock, stream->queue};
    ct_runtime_clock_join(&whole.clock, &stream->clock);
    issue_graph(executable->graph, &whole);
    executable->clock = whole.clock;
    ct_runtime_clock_join(&stream->clock, &whole.clock);
    ct_runtime_end_issue(stream);
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph,
                                 unsigned long long flags)
{
    ENTER();
    REQUIRE(executable && ct_runtime_is_graph(graph) && !has_cycle(graph), cudaErrorInvalidValue);
    if (flags & cudaGraphInstantiateFlagDeviceLaunch)
        return ct_runtime_lacks("graphs that a kernel launches");
    const unsigned long long known =
        cudaGraphInstantiateFlagAutoFreeOnLaunch | cudaGraphInstantiateFlagUseNodePriority;
    REQUIRE(!(flags & ~known), cudaErrorInvalidValue);
    *executable = ct_runtime_new(sizeof **executable);
    **executable = (struct CUgraphExec_st){ct_runtime_clone_graph(graph), flags, {0}};
    (*executable)->graph->is_child = true;
    ct_runtime_add_handle(&executables, *executable, *executable);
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

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream)
{
    ENTER();
    TRY(find_executable(executable));
    return ct_runtime_find_stream(&stream);
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long *flags)
{
    ENTER();
    TRY(find_executable(executable));
    REQUIRE(flags, cudaErrorInvalidValue);
    *flags = executable->flags;
    return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable)
{
    ENTER();
    TRY(find_executable(executable));
    ct_runtime_remove_handle(&executables, executable);
    ct_runtime_free_graph(executable->graph);
    ct_runtime_clock_free(&executable->clock);
    free(executable);
    return cudaSuccess;
}

/* Nodes are paired by the order in which they were added. */
static cudaGraphExecUpdateResultInfo compare(cudaGraph_t old, cudaGraph_t new)
{
    if (old->nodes.count != new->nodes.count)
        return (cudaGraphExecUpdateResultInfo){.result = cudaGraphExecUpdateErrorTopologyChanged};
    cudaGraphExecUpdateResultInfo info = {0};
    for (size_t index = 0; !info.result && index < old->nodes.count; ++index) {
        cudaGraphNode_t before = old->nodes.items[index], after = new->nodes.items[index];
        bool has_same_edges = before->dependencies.count == after->dependencies.count;
        for (size_t edge = 0; has_same_edges && edge < before->dependencies.count; ++edge)
            has_same_edges =
                before->dependencies.items[edge]->index == after->dependencies.items[edge]->index;
        if (!has_same_edges)
            info.result = cudaGraphExecUpdateErrorTopologyChanged;
        else if (before->operation.type != after->operation.type)
            info.result = cudaGraphExecUpdateErrorNodeTypeChanged;
        else if (before->operation.type == cudaGraphNodeTypeGraph)
            info = compare(before->operation.child, after->operation.child);
        info.errorNode = info.result ? after : NULL;
    }
    return info;
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *info)
{
    ENTER();
    TRY(find_executable(executable));
    REQUIRE(info && ct_runtime_is_graph(graph), cudaErrorInvalidValue);
    *info = compare(executable->graph, graph);
    REQUIRE(info->result == cudaGraphExecUpdateSuccess, cudaErrorGraphExecUpdateFailure);
    for (size_t index = 0; index < graph->nodes.count; ++index)
        TRY(ct_runtime_set_node(executable->graph->nodes.items[index],
                                ct_runtime_clone_operation(&graph->nodes.items[index]->operation)));
    return cudaSuccess;
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t executable,
                                                 cudaGraphNode_t original, cudaGraph_t child)
{
    ENTER();
    cudaGraphNode_t node = ct_runtime_node_in(executable, original);
    REQUIRE(node && node->operation.type == cudaGraphNodeTypeGraph && ct_runtime_is_graph(child) &&
                compare(node->operation.child, child).result == cudaGraphExecUpdateSuccess,
            cudaErrorInvalidValue);
    return ct_runtime_set_node(node, ct_runtime_child_operation(child));
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t original,
                                    unsigned is_enabled)
{
    ENTER();
    cudaGraphNode_t node = ct_runtime_node_in(executable, original);
    REQUIRE(node && ct_runtime_has_effect(&node->operation), cudaErrorInvalidValue);
    node->is_disabled = !is_enabled;
    return cudaSuccess;
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t original,
                                    unsigned *is_enabled)
{
    ENTER();
    cudaGraphNode_t node = ct_runtime_node_in(executable, original);
    REQUIRE(is_enabled && node && ct_runtime_has_effect(&node->operation), cudaErrorInvalidValue);
    *is_enabled = !node->is_disabled;
    return cudaSuccess;
}
