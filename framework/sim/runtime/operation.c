#include "sim/runtime/operation.h"

#include "sim/call_site.h"
#include "sim/runtime/functions.h"
#include "sim/runtime/schedule.h"
#include "sim/runtime/status.h"

#include <stdlib.h>

ct_runtime_operation ct_runtime_new_operation(ct_runtime_kind kind)
{
    return (ct_runtime_operation){.kind = kind, .call = ct_runtime_thread.call};
}

ct_runtime_operation ct_runtime_failed_operation(ct_sim_status status)
{
    assert(status != CT_SIM_FINE);
    return (ct_runtime_operation){.status = status};
}

ct_runtime_operation ct_runtime_copy_operation(const ct_runtime_copy *copy)
{
    const ct_sim_status status = ct_runtime_check_copy(copy);
    if (status != CT_SIM_FINE)
        return ct_runtime_failed_operation(status);
    return (ct_runtime_operation){
        .kind = CT_RUNTIME_COPY, .call = ct_runtime_thread.call, .copy = *copy};
}

ct_runtime_operation ct_runtime_fill_operation(const ct_runtime_fill *fill, bool checks_address)
{
    const ct_sim_status status = ct_runtime_check_fill(fill, checks_address);
    if (status != CT_SIM_FINE)
        return ct_runtime_failed_operation(status);
    ct_runtime_operation operation = ct_runtime_new_operation(CT_RUNTIME_FILL);
    operation.fill = *fill;
    return operation;
}

ct_runtime_operation ct_runtime_host_operation(ct_runtime_callback callback)
{
    if (!callback.function)
        return ct_runtime_failed_operation(CT_SIM_BAD_VALUE);
    ct_runtime_operation operation = ct_runtime_new_operation(CT_RUNTIME_HOST);
    operation.callback = callback;
    return operation;
}

ct_runtime_operation ct_runtime_event_operation(ct_runtime_kind kind, ct_runtime_event *event)
{
    assert(kind == CT_RUNTIME_RECORD || kind == CT_RUNTIME_WAIT);
    if (!event)
        return ct_runtime_failed_operation(CT_SIM_BAD_VALUE);
    ct_runtime_operation operation = ct_runtime_new_operation(kind);
    operation.event = event;
    ++event->references;
    return operation;
}

ct_runtime_operation ct_runtime_region_operation(ct_runtime_kind kind, ct_runtime_region *region)
{
    assert(kind == CT_RUNTIME_ALLOCATE || kind == CT_RUNTIME_FREE);
    ct_runtime_operation operation = ct_runtime_new_operation(kind);
    operation.region = region;
    ++region->references;
    return operation;
}

ct_runtime_operation ct_runtime_clone_operation(const ct_runtime_operation *operation)
{
    ct_runtime_operation clone = *operation;
    const ct_runtime_kind kind = clone.kind;
    /* Only a graph's operations are cloned, and it never stages a copy. */
    assert(kind != CT_RUNTIME_COPY || !clone.is_staged);
    if (kind == CT_RUNTIME_KERNEL)
        clone.launch.arguments = ct_runtime_copy_arguments(clone.function, clone.launch.arguments);
    else if (kind == CT_RUNTIME_RECORD || kind == CT_RUNTIME_WAIT)
        ++clone.event->references;
    else if (kind == CT_RUNTIME_ALLOCATE || kind == CT_RUNTIME_FREE)
        ++clone.region->references;
    return clone;
}

void ct_runtime_release_operation(ct_runtime_operation *operation)
{
    const ct_runtime_kind kind = operation->kind;
    if (kind == CT_RUNTIME_KERNEL)
        free((void *)operation->launch.arguments);
    else if (kind == CT_RUNTIME_COPY && operation->is_staged)
        free(operation->copy.from.base);
    else if (kind == CT_RUNTIME_RECORD || kind == CT_RUNTIME_WAIT)
        ct_runtime_release_event(operation->event);
    else if (kind == CT_RUNTIME_ALLOCATE || kind == CT_RUNTIME_FREE)
        ct_runtime_release_region(operation->region);
    operation->kind = CT_RUNTIME_EMPTY;
}

bool ct_runtime_has_effect(const ct_runtime_operation *operation)
{
    return operation->kind == CT_RUNTIME_KERNEL || operation->kind == CT_RUNTIME_COPY ||
           operation->kind == CT_RUNTIME_FILL || operation->kind == CT_RUNTIME_ROUTINE;
}

static void run_kernel(const ct_runtime_operation *operation, ct_sim_problem *problem)
{
    ct_sim_launch launch = operation->launch;
    ct_runtime_schedule_launch(&launch);
    ct_sim_run(operation->function->kernel, &launch, problem);
}

static void blame_freed_memory(const ct_runtime_call *call, ct_sim_problem *problem)
{
    ct_text site = {0};
    ct_sim_append_call_site(&site, call->return_address);
    ct_sim_fail(problem, CT_SIM_ILLEGAL_ADDRESS,
                "%s%s used memory that was not allocated when it ran", call->name,
                ct_text_string(&site));
    ct_text_free(&site);
}

static void take_effect(const ct_runtime_operation *operation)
{
    ct_sim_problem problem;
    problem.status = CT_SIM_FINE;
    if (operation->kind == CT_RUNTIME_KERNEL)
        run_kernel(operation, &problem);
    else if (operation->kind == CT_RUNTIME_ROUTINE)
        operation->routine.run(operation->routine.arguments, &operation->call, &problem);
    else if (operation->kind == CT_RUNTIME_COPY ? !ct_runtime_perform_copy(&operation->copy)
                                                : !ct_runtime_perform_fill(&operation->fill))
        blame_freed_memory(&operation->call, &problem);
    if (ct_runtime_state.listener.work_ended)
        ct_runtime_state.listener.work_ended();
    if (problem.status != CT_SIM_FINE)
        ct_runtime_state.fault = ct_runtime_raise(&problem);
}

typedef struct {
    const ct_runtime_callback *callback;
    ct_sim_status fault;
} host_call;

static void call_host(void *argument)
{
    const host_call *call = argument;
    call->callback->run(call->callback, call->fault);
}

void ct_runtime_perform(const ct_runtime_operation *operation)
{
    const ct_runtime_kind kind = operation->kind;
    assert(operation->status == CT_SIM_FINE && kind != CT_RUNTIME_WAIT && kind != CT_RUNTIME_CHILD);
    if (ct_runtime_has_effect(operation) && ct_runtime_state.fault == CT_SIM_FINE)
        take_effect(operation);
    else if (kind == CT_RUNTIME_HOST)
        ct_runtime_call_unlocked(call_host,
                                 &(host_call){&operation->callback, ct_runtime_state.fault});
    else if (kind == CT_RUNTIME_RECORD)
        ct_runtime_time_event(operation->event);
    else if (kind == CT_RUNTIME_ALLOCATE)
        ct_sim_mark(ct_sim_device_checks()->undefined, ct_runtime_address_of(operation->region),
                    operation->region->allocation->bytes, false);
}
