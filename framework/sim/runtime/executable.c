#include "sim/runtime/executable.h"

#include "sim/call_site.h"
#include "sim/runtime/findings.h"
#include "sim/runtime/handles.h"
#include "sim/runtime/status.h"
#include "support/frees.h"

static ct_runtime_handles executables;

ct_runtime_executable *ct_runtime_executable_of(const void *handle)
{
    return ct_runtime_object_of(&executables, handle);
}

ct_runtime_node *ct_runtime_node_in(const ct_runtime_executable *executable,
                                    const ct_runtime_node *original)
{
    return executable ? ct_runtime_clone_of(original, executable->graph) : NULL;
}

/* Each node after its dependencies. Those in or after a cycle are left out. */
static ct_runtime_nodes in_order(ct_runtime_graph *graph)
{
    ct_runtime_nodes order = ct_runtime_roots(graph);
    size_t *met = ct_runtime_new(graph->nodes.count * sizeof *met);
    for (size_t index = 0; index < order.count; ++index) {
        const ct_runtime_nodes *later = &order.items[index]->dependents;
        for (size_t edge = 0; edge < later->count; ++edge)
            if (++met[later->items[edge]->index] == later->items[edge]->dependencies.count)
                ct_runtime_nodes_append(&order, later->items[edge]);
    }
    free(met);
    return order;
}

static bool has_cycle(ct_runtime_graph *graph)
{
    const ct_runtime_nodes order = in_order(graph);
    bool is_found = order.count < graph->nodes.count;
    for (size_t index = 0; !is_found && index < order.count; ++index) {
        const ct_runtime_operation *operation = &order.items[index]->operation;
        is_found = operation->kind == CT_RUNTIME_CHILD && has_cycle(operation->child);
    }
    free(order.items);
    return is_found;
}

/* How far one branch has come. */
typedef struct {
    ct_runtime_clock clock;
    uint32_t queue;
    /* Of its node, as ct_runtime_enqueue_dependent takes them. */
    ct_runtime_clock certain, prerequisites;
} branch;

static void issue_graph(ct_runtime_graph *graph, branch *whole);

/* A node keeps the address of pageable memory, where a copy in a stream would take its bytes. Gives
 * whether that memory is gone. */
static bool report_if_gone(const ct_runtime_operation *copy, const void *address)
{
    const bool is_freed = ct_runtime_is_pageable(address) && ct_was_freed(address);
    if ((!is_freed && !ct_runtime_is_in_dead_frame(address)) ||
        ct_sim_device_checks()->reports.settings.is_off[CT_SIM_CHECK_STREAMS])
        return false;
    if (!ct_runtime_is_news(ct_runtime_place_at(copy->call.return_address), NULL))
        return true;
    ct_text text = {0};
    ct_text_printf(&text, "use of freed memory: a graph repeats %s", copy->call.name);
    ct_sim_append_call_site(&text, copy->call.return_address);
    ct_text_printf(&text,
                   ", whose host memory %s\n  A graph keeps the address, and not the bytes. Keep "
                   "that memory for as long as the graph.",
                   is_freed ? "has been freed" : "belonged to a function that has returned");
    ct_runtime_report(text.data);
    ct_text_free(&text);
    return true;
}

static bool is_left_out(const ct_runtime_node *node)
{
    const ct_runtime_operation *operation = &node->operation;
    return node->is_disabled || operation->kind == CT_RUNTIME_EMPTY ||
           (operation->kind == CT_RUNTIME_COPY &&
            (report_if_gone(operation, operation->copy.from.base) ||
             report_if_gone(operation, operation->copy.to.base)));
}

static void issue_node(ct_runtime_node *node, branch *self)
{
    const ct_runtime_operation *operation = &node->operation;
    if (is_left_out(node))
        return;
    if (operation->kind == CT_RUNTIME_CHILD) {
        issue_graph(operation->child, self);
    } else if (operation->kind == CT_RUNTIME_WAIT) {
        ct_runtime_clock_join(&self->clock, &operation->event->clock);
    } else {
        self->queue = ct_runtime_borrow_queue(self->queue, &self->clock);
        ct_runtime_enqueue_dependent(self->queue, &self->clock,
                                     ct_runtime_clone_operation(operation), &self->certain,
                                     &self->prerequisites);
    }
    if (operation->kind == CT_RUNTIME_RECORD)
        ct_runtime_place_event(operation->event, &self->clock);
    if (operation->kind == CT_RUNTIME_ALLOCATE || operation->kind == CT_RUNTIME_FREE)
        ct_runtime_set_live(operation->region, operation->kind == CT_RUNTIME_ALLOCATE);
}

static void follow(branch *self, const ct_runtime_node *node, ct_runtime_node *dependency,
                   const branch *ahead)
{
    ct_runtime_clock_join(&self->clock, &ahead->clock);
    if (ct_runtime_nodes_hold(&node->overlapped, dependency) && !dependency->is_disabled)
        ct_runtime_clock_raise(&self->prerequisites, ahead->queue,
                               ct_runtime_clock_at(&ahead->clock, ahead->queue));
    else
        ct_runtime_clock_join(&self->certain, &ahead->clock);
}

static void issue_graph(ct_runtime_graph *graph, branch *whole)
{
    const ct_runtime_nodes order = in_order(graph);
    assert(order.count == graph->nodes.count);
    branch *branches = ct_runtime_new(order.count * sizeof *branches);
    for (size_t index = 0; index < order.count; ++index) {
        ct_runtime_node *node = order.items[index];
        const ct_runtime_nodes *before = &node->dependencies;
        branch *self = &branches[node->index];
        self->queue = before->count ? branches[before->items[0]->index].queue : whole->queue;
        ct_runtime_clock_join(&self->clock, &whole->clock);
        for (size_t edge = 0; edge < before->count; ++edge)
            follow(self, node, before->items[edge], &branches[before->items[edge]->index]);
        issue_node(node, self);
        ct_runtime_clock_free(&self->certain);
        ct_runtime_clock_free(&self->prerequisites);
    }
    for (size_t index = 0; index < order.count; ++index) {
        ct_runtime_clock_join(&whole->clock, &branches[index].clock);
        ct_runtime_clock_free(&branches[index].clock);
    }
    free(branches);
    free(order.items);
}

/* Whether an earlier launch allocated memory that nothing has freed. */
static bool has_live_region(ct_runtime_graph *graph)
{
    for (size_t index = 0; index < graph->nodes.count; ++index) {
        const ct_runtime_operation *operation = &graph->nodes.items[index]->operation;
        if (operation->kind == CT_RUNTIME_ALLOCATE && operation->region->is_live)
            return true;
    }
    return false;
}

ct_sim_status ct_runtime_launch_graph(ct_runtime_executable *executable, ct_runtime_stream *stream)
{
    REQUIRE(executable, CT_SIM_BAD_VALUE);
    TRY(ct_runtime_refuse_if_captured(stream));
    REQUIRE(executable->frees_on_launch || !has_live_region(executable->graph), CT_SIM_BAD_VALUE);
    ct_runtime_begin_issue(stream);
    branch whole = {.clock = executable->clock, .queue = stream->queue};
    ct_runtime_clock_join(&whole.clock, &stream->clock);
    issue_graph(executable->graph, &whole);
    executable->clock = whole.clock;
    ct_runtime_clock_join(&stream->clock, &whole.clock);
    ct_runtime_end_issue(stream);
    return CT_SIM_FINE;
}

static bool is_instantiated(const ct_runtime_graph *graph)
{
    /* Another executable graph may have been given the same address since. */
    return ct_runtime_node_in(ct_runtime_executable_of(graph->executable), graph->nodes.items[0]);
}

ct_sim_status ct_runtime_instantiate(ct_runtime_graph *graph, ct_runtime_executable **executable)
{
    REQUIRE(graph && !has_cycle(graph), CT_SIM_BAD_VALUE);
    TRY(ct_runtime_refuse_if_unsafe());
    /* Two would allocate the same addresses. */
    REQUIRE(!ct_runtime_has_memory_nodes(graph) || !is_instantiated(graph), CT_SIM_UNSUPPORTED);
    ct_runtime_executable *made = *executable = ct_runtime_new(sizeof *made);
    made->graph = ct_runtime_clone_graph(graph);
    made->graph->is_child = true;
    graph->executable = made;
    ct_runtime_add_handle(&executables, made, made);
    return CT_SIM_FINE;
}

ct_sim_status ct_runtime_destroy_executable(ct_runtime_executable *executable)
{
    REQUIRE(executable, CT_SIM_BAD_VALUE);
    ct_runtime_remove_handle(&executables, executable);
    ct_runtime_free_graph(executable->graph);
    ct_runtime_clock_free(&executable->clock);
    free(executable);
    return CT_SIM_FINE;
}

/* Only a copy or a fill of one row can change its size. */
static bool can_resize(ct_runtime_size old, ct_runtime_size new)
{
    return old.height == new.height &&old.depth == new.depth &&
           (old.width == new.width || (old.height == 1 && old.depth == 1));
}

static ct_runtime_change compare_operations(const ct_runtime_operation *old,
                                            const ct_runtime_operation *new)
{
    if (old->kind != new->kind)
        return CT_RUNTIME_OTHER_KIND;
    if (old->kind == CT_RUNTIME_KERNEL && old->launch.is_cooperative != new->launch.is_cooperative)
        return CT_RUNTIME_OTHER_ATTRIBUTES;
    const bool is_transfer = old->kind == CT_RUNTIME_COPY || old->kind == CT_RUNTIME_FILL;
    return is_transfer && !can_resize(ct_runtime_size_of(old), ct_runtime_size_of(new))
               ? CT_RUNTIME_OTHER_SHAPE
               : CT_RUNTIME_SAME;
}

/* Nodes are paired by the order in which they were added. */
static ct_runtime_difference compare(ct_runtime_graph *old, ct_runtime_graph *new)
{
    if (old->nodes.count != new->nodes.count)
        return (ct_runtime_difference){.what = CT_RUNTIME_OTHER_TOPOLOGY};
    ct_runtime_difference found = {0};
    for (size_t index = 0; !found.what && index < old->nodes.count; ++index) {
        ct_runtime_node *before = old->nodes.items[index], *after = new->nodes.items[index];
        bool has_same_edges = before->dependencies.count == after->dependencies.count;
        for (size_t edge = 0; has_same_edges && edge < before->dependencies.count; ++edge)
            has_same_edges =
                before->dependencies.items[edge]->index == after->dependencies.items[edge]->index;
        found.what = has_same_edges ? compare_operations(&before->operation, &after->operation)
                                    : CT_RUNTIME_OTHER_TOPOLOGY;
        if (!found.what && before->operation.kind == CT_RUNTIME_CHILD)
            found = compare(before->operation.child, after->operation.child);
        found.node = found.what ? after : NULL;
    }
    return found;
}

ct_sim_status ct_runtime_update(ct_runtime_executable *executable, ct_runtime_graph *graph,
                                ct_runtime_difference *difference)
{
    *difference = compare(executable->graph, graph);
    REQUIRE(difference->what == CT_RUNTIME_SAME, CT_SIM_UPDATE_FAILED);
    for (size_t index = 0; index < graph->nodes.count; ++index)
        TRY(ct_runtime_set_node(executable->graph->nodes.items[index],
                                ct_runtime_clone_operation(&graph->nodes.items[index]->operation)));
    return CT_SIM_FINE;
}

ct_sim_status ct_runtime_update_child(ct_runtime_node *node, ct_runtime_graph *child)
{
    REQUIRE(node && node->operation.kind == CT_RUNTIME_CHILD && child &&
                compare(node->operation.child, child).what == CT_RUNTIME_SAME,
            CT_SIM_BAD_VALUE);
    return ct_runtime_set_node(node, ct_runtime_child_operation(child));
}
