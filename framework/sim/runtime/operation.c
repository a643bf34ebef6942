#include "sim/runtime/operation.h"

#include "sim/runtime/allocations.h"
#include "sim/runtime/events.h"
#include "sim/runtime/graph.h"
#include "sim/runtime/modules.h"
#include "sim/runtime/names.h"
#include "sim/runtime/schedule.h"

#include <stdlib.h>

ct_runtime_operation ct_runtime_new_operation(enum cudaGraphNodeType type)
{
    return (ct_runtime_operation){.type = type, .call = ct_runtime_thread.call};
}

ct_runtime_operation ct_runtime_failed_operation(cudaError_t error)
{
    return (ct_runtime_operation){.type = cudaGraphNodeTypeEmpty, .error = ct_runtime_error(error)};
}

ct_runtime_operation ct_runtime_host_operation(const struct cudaHostNodeParams *parameters)
{
    if (!parameters || !parameters->fn)
        return ct_runtime_failed_operation(cudaErrorInvalidValue);
    ct_runtime_operation operation = ct_runtime_new_operation(cudaGraphNodeTypeHost);
    operation.host.parameters = *parameters;
    operation.host.callback = NULL;
    return operation;
}

bool ct_runtime_has_effect(const ct_runtime_operation *operation)
{
    return operation->type == cudaGraphNodeTypeKernel ||
           operation->type == cudaGraphNodeTypeMemcpy || operation->type == cudaGraphNodeTypeMemset;
}

/* A graph never holds a staged copy, so none is cloned. */
ct_runtime_operation ct_runtime_clone_operation(const ct_runtime_operation *operation)
{
    ct_runtime_operation clone = *operation;
    switch (clone.type) {
    case cudaGraphNodeTypeKernel:
        clone.kernel.parameters.kernelParams =
            ct_runtime_copy_arguments(clone.kernel.function, clone.kernel.parameters.kernelParams);
        break;
    case cudaGraphNodeTypeGraph:
        clone.child = ct_runtime_clone_graph(clone.child);
        clone.child->is_child = true;
        break;
    case cudaGraphNodeTypeEventRecord:
    case cudaGraphNodeTypeWaitEvent:
        ++clone.event->references;
        break;
    case cudaGraphNodeTypeMemAlloc:
    case cudaGraphNodeTypeMemFree:
        ++clone.block->references;
        break;
    default:
        break;
    }
    return clone;
}

void ct_runtime_release_operation(ct_runtime_operation *operation)
{
    switch (operation->type) {
    case cudaGraphNodeTypeKernel:
        free(operation->kernel.parameters.kernelParams);
        break;
    case cudaGraphNodeTypeMemcpy:
        if (operation->copy.is_staged)
            free(operation->copy.parameters.srcPtr.ptr);
        break;
    case cudaGraphNodeTypeGraph:
        ct_runtime_free_graph(operation->child);
        break;
    case cudaGraphNodeTypeEventRecord:
    case cudaGraphNodeTypeWaitEvent:
        ct_runtime_release_event(operation->event);
        break;
    case cudaGraphNodeTypeMemAlloc:
    case cudaGraphNodeTypeMemFree:
        ct_runtime_release_block(operation->block);
        break;
    default:
        break;
    }
    operation->type = cudaGraphNodeTypeEmpty;
}

static void run_kernel(const ct_runtime_operation *operation, ct_sim_problem *problem)
{
    const struct cudaKernelNodeParams *given = &operation->kernel.parameters;
    ct_sim_launch launch = {.grid = {given->gridDim.x, given->gridDim.y, given->gridDim.z},
                            .block = {given->blockDim.x, given->blockDim.y, given->blockDim.z},
                            .dynamic_shared_bytes = given->sharedMemBytes,
                            .arguments = given->kernelParams,
                            .is_cooperative = operation->kernel.is_cooperative};
    ct_runtime_schedule_launch(&launch);
    ct_sim_run(operation->kernel.function->kernel, &launch, problem);
}

static void blame_freed_memory(const ct_runtime_call *call, ct_sim_problem *problem)
{
    ct_text site = {0};
    ct_runtime_append_call_site(&site, call->return_address);
    ct_sim_fail(problem, CT_SIM_ILLEGAL_ADDRESS,
                "%s%s used memory that was not allocated when it ran", call->name,
                ct_text_string(&site));
    ct_text_free(&site);
}

typedef struct {
    const ct_runtime_operation *operation;
    cudaError_t status;
} host_call;

static void call_host(void *argument)
{
    const host_call *call = argument;
    const struct cudaHostNodeParams *parameters = &call->operation->host.parameters;
    if (call->operation->host.callback)
        call->operation->host.callback(call->operation->host.stream, call->status,
                                       parameters->userData);
    else if (call->status == cudaSuccess)
        parameters->fn(parameters->userData);
}

void ct_runtime_perform(const ct_runtime_operation *operation)
{
    const bool is_working = ct_runtime_sticky_error == cudaSuccess;
    ct_sim_problem problem;
    problem.status = CT_SIM_FINE;
    switch (operation->type) {
    case cudaGraphNodeTypeKernel:
        if (is_working)
            run_kernel(operation, &problem);
        break;
    case cudaGraphNodeTypeMemcpy:
        if (is_working && !ct_runtime_perform_copy(&operation->copy.parameters))
            blame_freed_memory(&operation->call, &problem);
        break;
    case cudaGraphNodeTypeMemset:
        if (is_working && !ct_runtime_perform_fill(&operation->fill))
            blame_freed_memory(&operation->call, &problem);
        break;
    case cudaGraphNodeTypeHost:
        ct_runtime_call_unlocked(call_host, &(host_call){operation, ct_runtime_sticky_error});
        break;
    case cudaGraphNodeTypeEventRecord:
        ct_runtime_time_event(operation->event);
        break;
    case cudaGraphNodeTypeMemAlloc:
        ct_runtime_renew_block(operation->block);
        break;
    default:
        break;
    }
    ct_runtime_show_reports();
    if (problem.status != CT_SIM_FINE)
        ct_runtime_sticky_error = ct_runtime_raise(&problem);
}
