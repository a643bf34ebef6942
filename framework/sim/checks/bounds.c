#include "sim/checks/bounds.h"

#include "sim/call_site.h"

static const char *fault_of(const ct_sim_stray *stray)
{
    const ct_sim_allocation *allocation = stray->allocation;
    if (allocation && !allocation->storage)
        return "use of freed memory";
    if (!allocation)
        return "out of bounds";
    const ct_sim_extent *extent = &allocation->extent;
    const uint64_t offset = allocation->address + (uint64_t)stray->offset - extent->address;
    if (offset >= extent->bytes || extent->bytes - offset < stray->bytes)
        return "out of bounds";
    return allocation->kind == CT_SIM_CONSTANT ? "write to constant memory" : "write to an input";
}

static void on_stray(void *reports, const ct_sim_stray *stray)
{
    const ct_sim_place *place = stray->step.instruction->site.place;
    if (!ct_sim_is_first_report(reports, CT_SIM_CHECK_BOUNDS, place, ct_sim_users_place(place)))
        return;
    ct_text text = {0};
    ct_text_printf(&text, "%s in `%s`, at ", fault_of(stray),
                   stray->step.block->grid->kernel->routines.items[0].name);
    ct_sim_name_stray(&text, stray);
    ct_text_printf(&text, "\n  ");
    ct_sim_name_step(&text, &stray->step);
    ct_text_printf(&text, " %s %u byte%s",
                   stray->kind == CT_SIM_READ     ? "reads"
                   : stray->kind == CT_SIM_UPDATE ? "updates"
                                                  : "writes",
                   stray->bytes, stray->bytes == 1 ? "" : "s");
    ct_sim_quote_place(&text, place);
    if (stray->allocation && !stray->allocation->storage)
        ct_sim_explain_free(&text, stray->allocation->freed_by, stray->allocation->freed_at);
    ct_sim_report(reports, CT_SIM_CHECK_BOUNDS, "%s", text.data);
    ct_text_free(&text);
}

ct_sim_observer ct_sim_bounds_observer(ct_sim_reports *reports)
{
    static const ct_sim_callbacks callbacks = {.stray = on_stray};
    return (ct_sim_observer){&callbacks, reports};
}
