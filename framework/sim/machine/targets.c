/* Finds the allocations that a launch can write, from its kernel's footprint and its arguments. */
#include "sim/machine/state.h"

/* The pointer that has a high word, or 0 if that is part of a small number. */
static uint64_t pointer_with(const ct_sim_grid *grid, const ct_sim_preset *high)
{
    if (high->kind == CT_SIM_LITERAL)
        return (uint64_t)high->value << 32;
    for (size_t index = 0; index < grid->kernel->facts.parameter_count; ++index) {
        const ct_sim_span *span = &grid->kernel->spans.items[index];
        int64_t value;
        if (high->value - 4 < span->offset || high->value + 4 > span->offset + span->bytes)
            continue;
        memcpy(&value,
               (const char *)grid->launch->arguments[index] + (high->value - 4 - span->offset),
               sizeof value);
        return value == (int32_t)value ? 0 : (uint64_t)value;
    }
    return UINT64_MAX;
}

void ct_sim_find_targets(ct_sim_grid *grid)
{
    const ct_sim_footprint *footprint = &grid->kernel->footprint;
    grid->knows_targets = !footprint->is_unknown;
    for (size_t index = 0; grid->knows_targets && index < footprint->high_words.count; ++index) {
        const uint64_t pointer = pointer_with(grid, &footprint->high_words.items[index]);
        if (!pointer)
            continue;
        const ct_sim_allocation *target = *CT_SIM_ADD(grid->targets) =
            ct_sim_allocation_near(pointer);
        grid->knows_targets = target != NULL;
    }
}
