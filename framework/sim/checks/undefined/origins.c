/* Where undefined values arose. */
#include "sim/checks/undefined/state.h"
#include "support/hash.h"

typedef struct ct_sim_origin origin;

static bool is_in_collective(const ct_sim_place *place)
{
    static const char *const folders[] = {"/cub/agent/",     "/cub/block/",         "/cub/detail/",
                                          "/cub/device/",    "/cub/thread/",        "/cub/warp/",
                                          "/thrust/system/", "/cooperative_groups/"};
    for (size_t index = 0; index < sizeof folders / sizeof *folders; ++index)
        if (!place->file || strstr(place->file, folders[index]))
            return true;
    return place->caller && is_in_collective(place->caller);
}

/* CUB and its like read past what they have filled of their own scratch memory, and compare that
 * garbage, even through a user's comparator. So what they read may decide a branch, unless it is
 * global memory. With no line, there is no telling whose a read is. */
CT_PRINTF_(6)
static uint32_t keep(ct_sim_undefined *check, const ct_sim_step *step, bool is_global,
                     const char *remedy, const char *name, const char *format, ...)
{
    const ct_sim_place *place = step->instruction->site.place;
    const ct_sim_key key = {.first = step->instruction->site_number,
                            .second = ct_hash_string((uintptr_t)format, name)};
    uint64_t *number = ct_sim_table_at(&check->origin_numbers, key);
    if (!*number) {
        ct_text text = {0};
        va_list arguments;
        va_start(arguments, format);
        ct_text_vprintf(&text, format, arguments);
        va_end(arguments);
        *CT_SIM_ADD(check->origins) = (origin){place, text.data, remedy};
        *number =
            check->origins.count | (!is_global && is_in_collective(place) ? CT_SIM_MAY_DECIDE : 0);
    }
    return (uint32_t)*number;
}

uint32_t ct_sim_origin_of_read(ct_sim_undefined *check, const ct_sim_access *access,
                               unsigned thread)
{
    static const char remedy[] = "Write that memory first, or keep the read from it.";
    const ct_sim_step *step = &access->step;
    if (access->space == CT_SIM_LOCAL)
        return keep(check, step, false, remedy, "",
                    "a read of local memory that nothing had written");
    if (access->space == CT_SIM_SHARED) {
        const char *name =
            ct_sim_shared_at(step->block->grid->kernel, ct_sim_offset_of(access, thread))->name;
        return keep(check, step, false, remedy, name,
                    "a read of shared `%s` where nothing had written", name);
    }
    const ct_sim_allocation *allocation = access->allocation;
    const char *name = *allocation->extent.name             ? allocation->extent.name
                       : allocation->kind == CT_SIM_MANAGED ? "managed memory"
                       : allocation->kind == CT_SIM_PINNED  ? "pinned memory"
                                                            : "global memory";
    return keep(check, step, true, remedy, name, "a read of %s where nothing had written", name);
}

uint32_t ct_sim_origin_of_shuffle(ct_sim_undefined *check, const ct_sim_step *step)
{
    return keep(check, step, false, "Use the result only where its source is in the mask.", "",
                "a shuffle from a thread that took no part in it");
}

uint32_t ct_sim_origin_of_forgetting(ct_sim_undefined *check, const ct_sim_step *step)
{
    return keep(check, step, false, "Give it a value on every path that leads to its use.", "",
                "%s", step->instruction->text);
}

static const origin *origin_at(const ct_sim_undefined *check, uint32_t number)
{
    return &check->origins.items[(number & CT_SIM_ORIGIN_NUMBER) - 1];
}

const ct_sim_place *ct_sim_place_of_origin(const ct_sim_undefined *check, uint32_t number)
{
    return origin_at(check, number)->place;
}

void ct_sim_describe_origin(const ct_sim_undefined *check, ct_text *text, uint32_t number)
{
    ct_text_printf(text, "it comes from %s", origin_at(check, number)->what);
    ct_sim_quote_place(text, origin_at(check, number)->place);
}

void ct_sim_report_origin(const ct_sim_undefined *check, ct_text *text, uint32_t number)
{
    ct_text_printf(text, "\n  ");
    ct_sim_describe_origin(check, text, number);
    ct_sim_report(check->reports, CT_SIM_CHECK_UNDEFINED, "%s\n  %s", text->data,
                  origin_at(check, number)->remedy);
    ct_text_free(text);
}

void ct_sim_report_decision(const ct_sim_undefined *check, const ct_sim_step *step, uint32_t number,
                            const char *what)
{
    const ct_sim_place *place = step->instruction->site.place;
    if (!ct_sim_is_first_report(check->reports, CT_SIM_CHECK_UNDEFINED, place,
                                ct_sim_place_of_origin(check, number)))
        return;
    ct_text text = {0};
    ct_text_printf(&text, "an undefined value decides %s in `%s`\n  ", what,
                   step->block->grid->kernel->routines.items[0].name);
    ct_sim_name_step(&text, step);
    ct_text_printf(&text, " uses it");
    ct_sim_quote_place(&text, place);
    ct_sim_report_origin(check, &text, number);
}
