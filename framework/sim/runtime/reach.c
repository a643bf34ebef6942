#include "sim/runtime/reach.h"

#include "sim/memory/guards.h"

enum { BYTES_SEARCHED = 512 };

void ct_runtime_widen_reach(ct_runtime_reach *reach, ct_runtime_range range)
{
    for (size_t index = 0; index < reach->count; ++index) {
        ct_runtime_range *known = &reach->items[index];
        if (known->allocation != range.allocation)
            continue;
        known->start = range.start < known->start ? range.start : known->start;
        known->end = range.end > known->end ? range.end : known->end;
        return;
    }
    if (reach->count < CT_SIM_MOST_GUARDS)
        *CT_SIM_ADD(*reach) = range;
}

/* Adds what the allocation at `inside` has of a range. */
static void add(ct_runtime_reach *reach, uint64_t inside, uint64_t start, uint64_t end)
{
    const ct_sim_allocation *found = ct_sim_allocation_at(inside);
    if (!found || found->kind < CT_SIM_MANAGED || !found->bytes)
        return;
    const uint64_t last = found->address + found->bytes;
    ct_runtime_widen_reach(
        reach, (ct_runtime_range){found, start > found->address ? start : found->address,
                                  end < last ? end : last});
}

static void follow_pointers(ct_runtime_reach *reach, const char *bytes, size_t count)
{
    for (uint64_t at = 0, word; at + sizeof word <= count; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        add(reach, word, 0, UINT64_MAX);
    }
}

static void add_kernel(ct_runtime_reach *reach, const ct_runtime_operation *operation)
{
    const ct_sim_kernel_facts *facts = ct_sim_facts_of(operation->function->kernel);
    for (size_t index = 0; index < facts->parameter_count; ++index)
        follow_pointers(reach, operation->launch.arguments[index], facts->parameter_sizes[index]);
    const ct_sim_module *module = ct_runtime_declarations_of(operation->function);
    for (size_t index = 0; index < module->variables.count; ++index) {
        const ct_sim_variable *variable = module->variables.items[index];
        if (variable->is_managed && variable->allocation)
            add(reach, variable->allocation->address, 0, UINT64_MAX);
    }
    for (size_t index = 0; index < reach->count; ++index) {
        const ct_sim_allocation *found = reach->items[index].allocation;
        follow_pointers(reach, found->storage,
                        found->bytes < BYTES_SEARCHED ? found->bytes : BYTES_SEARCHED);
    }
}

static void add_box(ct_runtime_reach *reach, const ct_runtime_array *array, ct_runtime_size size)
{
    const uint64_t start = (uintptr_t)ct_runtime_row_at(array, 0, 0);
    add(reach, start, start,
        (uintptr_t)ct_runtime_row_at(array, size.height - 1, size.depth - 1) + size.width);
}

void ct_runtime_find_reach(ct_runtime_reach *reach, const ct_runtime_operation *operation)
{
    const ct_runtime_fill *fill = &operation->fill;
    if (operation->kind == CT_RUNTIME_KERNEL) {
        add_kernel(reach, operation);
    } else if (operation->kind == CT_RUNTIME_COPY && !ct_runtime_is_empty(operation->copy.size)) {
        add_box(reach, &operation->copy.to, operation->copy.size);
        add_box(reach, &operation->copy.from, operation->copy.size);
    } else if (operation->kind == CT_RUNTIME_FILL) {
        add_box(reach, &(ct_runtime_array){.base = fill->to, .pitch = fill->pitch},
                ct_runtime_size_of(operation));
    } else if (operation->kind == CT_RUNTIME_ROUTINE) {
        follow_pointers(reach, (const char *)operation->routine.arguments,
                        sizeof operation->routine.arguments);
    }
}
