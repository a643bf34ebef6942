/* What any part of the machine may do in a step: set a row, or end the launch. */
#include "sim/machine/state.h"

void ct_sim_move_row(ct_sim_warp *warp, const ct_sim_step *step, uint32_t to, uint32_t from)
{
    CT_SIM_ANNOUNCE(warp->machine, move_row, step, to, from);
    ct_sim_blend(&warp->registers.file[to], &warp->registers.file[from], step->threads);
}

void ct_sim_put(ct_sim_warp *warp, const ct_sim_step *step, uint32_t row, uint32_t value)
{
    CT_SIM_ANNOUNCE(warp->machine, move_row, step, row, ct_sim_own_row(warp, CT_SIM_ZERO_ROW));
    ct_sim_set(&warp->registers.file[row], value, step->threads);
}

bool ct_sim_abandon(ct_sim_machine *machine)
{
    machine->problem->status = CT_SIM_STUCK;
    return false;
}

bool ct_sim_stop(ct_sim_warp *warp, const ct_sim_step *step, ct_sim_status status,
                 const char *format, ...)
{
    if (warp->machine->is_speculative)
        return ct_sim_abandon(warp->machine);
    ct_text text = {0};
    va_list arguments;
    va_start(arguments, format);
    ct_text_vprintf(&text, format, arguments);
    va_end(arguments);
    const ct_sim_place *place = step->instruction->site.place;
    if (status == CT_SIM_LACKS) {
        ct_text_printf(&text, ", at ");
        ct_sim_name_place(&text, ct_sim_users_place(place));
    } else {
        ct_text_printf(&text, "\n  in ");
        ct_sim_name_step(&text, step);
        ct_text_printf(&text, " of `%s`", warp->machine->kernel->routines.items[0].name);
        ct_sim_quote_place(&text, place);
    }
    ct_sim_fail(warp->machine->problem, status, "%s", ct_text_string(&text));
    ct_text_free(&text);
    return false;
}
