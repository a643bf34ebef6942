#include "sim/checks/bounds.h"

#include "sim/call_site.h"

typedef struct {
    const char *name, *remedy;
} fault;

static fault fault_of(const ct_sim_stray *stray)
{
    const fault outside = {"out of bounds",
                           "Test the index before the access, or make room for it."};
    const ct_sim_allocation *allocation = stray->allocation;
    if (!allocation)
        return outside;
    if (!allocation->storage)
        return (fault){"use of freed memory", "Free it only after its last use."};
    const ct_sim_extent *extent = &allocation->extent;
    const uint64_t offset = allocation->address + (uint64_t)stray->offset - extent->address;
    if (offset >= extent->bytes || extent->bytes - offset < stray->bytes)
        return outside;
    if (allocation->kind == CT_SIM_CONSTANT)
        return (fault){"write to constant memory", "Write to a copy of it."};
    return (fault){"write to an input", "Write to a copy, or pass the buffer as an output too."};
}

static void on_stray(void *reports, const ct_sim_stray *stray)
{
    const ct_sim_place *place = stray->step.instruction->site.place;
    if (!ct_sim_is_first_report(reports, CT_SIM_CHECK_BOUNDS, place, ct_sim_users_place(place)))
        return;
    ct_text text = {0};
    const fault found = fault_of(stray);
    ct_text_printf(&text, "%s in `%s`, at ", found.name,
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
    else
        ct_text_printf(&text, "\n  %s", found.remedy);
    ct_sim_report(reports, CT_SIM_CHECK_BOUNDS, "%s", text.data);
    ct_text_free(&text);
}

static void on_misalign(void *reports, const ct_sim_step *step)
{
    const ct_sim_instruction *now = step->instruction;
    const ct_sim_place *place = now->site.place;
    if (!ct_sim_is_first_report(reports, CT_SIM_CHECK_BOUNDS, place, ct_sim_users_place(place)))
        return;
    const uint32_t value = step->registers->file[now->rows[0]].of[__builtin_ctz(step->threads)];
    ct_text text = {0};
    ct_text_printf(&text, "misaligned wmma %s in `%s`\n  ", now->text,
                   step->block->grid->kernel->routines.items[0].name);
    ct_sim_name_step(&text, step);
    ct_text_printf(&text, " gives a %s that is %u bytes past a multiple of %u", now->text,
                   value % now->bytes, now->bytes);
    ct_sim_quote_place(&text, place);
    ct_sim_report(reports, CT_SIM_CHECK_BOUNDS,
                  "%s\n  Declare the matrix __align__(32), start each tile at a multiple of 32 "
                  "bytes, and pad rows to a multiple of 16.",
                  text.data);
    ct_text_free(&text);
}

static ct_sim_observer fork_check(void *reports, bool *has_doubt)
{
    return ct_sim_bounds_observer(ct_sim_fork_reports(reports, has_doubt));
}

ct_sim_observer ct_sim_bounds_observer(ct_sim_reports *reports)
{
    static const ct_sim_callbacks callbacks = {
        .stray = on_stray, .misalign = on_misalign, .fork = fork_check, .free_fork = free};
    return (ct_sim_observer){&callbacks, reports};
}
