#include "sim/checks/sync.h"

/* The compiler may copy a barrier, as when it unrolls a loop, and the copies are still one. */
static bool is_same_source(const ct_sim_place *one, const ct_sim_place *other)
{
    for (; one && other; one = one->caller, other = other->caller) {
        if (one->is_near || other->is_near)
            return true;
        if (one->file != other->file || one->line != other->line)
            return false;
        if (one->caller_may_be_twin || other->caller_may_be_twin)
            return true;
    }
    return one == other;
}

static void describe(ct_text *text, ct_sim_sync_error kind, const ct_sim_step *step, uint32_t mask)
{
    ct_text_printf(text, "\n  ");
    ct_sim_name_step(text, step);
    if (kind == CT_SIM_BARRIERS_DIFFER)
        ct_text_printf(text, " waits");
    else
        ct_text_printf(text, " gives the mask 0x%08x", mask);
    ct_sim_quote_place(text, step->instruction->site.place);
}

static void on_sync_error(void *reports, ct_sim_sync_error kind, const ct_sim_step *step,
                          uint32_t mask, const ct_sim_step *other, uint32_t other_mask)
{
    static const char *const remedies[] = {
        [CT_SIM_OUTSIDE_MASK] = "Each thread that makes the call must be in its own mask.",
        [CT_SIM_MASKS_DIFFER] = "All of the threads in a mask must give that same mask.",
        [CT_SIM_BARRIERS_DIFFER] = "The whole block must reach the same __syncthreads()."};
    const ct_sim_place *place = step->instruction->site.place;
    const ct_sim_place *other_place = other ? other->instruction->site.place : place;
    if ((kind == CT_SIM_BARRIERS_DIFFER && is_same_source(place, other_place)) ||
        !ct_sim_is_first_report(reports, CT_SIM_CHECK_SYNC, ct_sim_users_place(place),
                                ct_sim_users_place(other_place)))
        return;
    ct_text text = {0};
    ct_text_printf(&text, "%s in `%s`",
                   kind == CT_SIM_BARRIERS_DIFFER ? "divergent barrier" : "wrong mask",
                   step->block->grid->kernel->routines.items[0].name);
    describe(&text, kind, step, mask);
    if (other)
        describe(&text, kind, other, other_mask);
    ct_sim_report(reports, CT_SIM_CHECK_SYNC, "%s\n  %s", text.data, remedies[kind]);
    ct_text_free(&text);
}

ct_sim_observer ct_sim_sync_observer(ct_sim_reports *reports)
{
    static const ct_sim_callbacks callbacks = {.sync_error = on_sync_error};
    return (ct_sim_observer){&callbacks, reports};
}
