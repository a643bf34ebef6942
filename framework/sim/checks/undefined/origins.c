/* Where undefined values arose. */
#include "sim/checks/undefined/state.h"
#include "support/hash.h"

typedef struct ct_sim_origin origin;

CT_PRINTF_(4)
static uint32_t keep(ct_sim_undefined *check, const ct_sim_step *step, const char *name,
                     const char *format, ...)
{
    const ct_sim_key key = {.first = step->instruction->site_number,
                            .second = ct_hash_string((uintptr_t)format, name)};
    uint64_t *number = ct_sim_table_at(&check->origin_numbers, key);
    if (!*number) {
        ct_text text = {0};
        va_list arguments;
        va_start(arguments, format);
        ct_text_vprintf(&text, format, arguments);
        va_end(arguments);
        *CT_SIM_ADD(check->origins) = (origin){step->instruction->site.place, text.data};
        *number = check->origins.count;
    }
    return (uint32_t)*number;
}

uint32_t ct_sim_origin_of_read(ct_sim_undefined *check, const ct_sim_access *access,
                               unsigned thread)
{
    const ct_sim_step *step = &access->step;
    if (access->space == CT_SIM_LOCAL)
        return keep(check, step, "", "a read of local memory that nothing had written");
    if (access->space == CT_SIM_SHARED) {
        const char *name =
            ct_sim_shared_at(step->block->grid->kernel, ct_sim_offset_of(access, thread))->name;
        return keep(check, step, name, "a read of shared `%s` where nothing had written", name);
    }
    const char *name = access->allocation->extent.name;
    return keep(check, step, name, "a read of %s where nothing had written",
                *name ? name : "global memory");
}

uint32_t ct_sim_origin_of_shuffle(ct_sim_undefined *check, const ct_sim_step *step)
{
    return keep(check, step, "", "a shuffle from a thread that took no part in it");
}

const ct_sim_place *ct_sim_place_of_origin(const ct_sim_undefined *check, uint32_t number)
{
    return check->origins.items[(number & ~CT_SIM_WAS_COMPUTED) - 1].place;
}

void ct_sim_describe_origin(const ct_sim_undefined *check, ct_text *text, uint32_t number)
{
    const origin *found = &check->origins.items[(number & ~CT_SIM_WAS_COMPUTED) - 1];
    ct_text_printf(text, "it comes from %s", found->what);
    ct_sim_quote_place(text, found->place);
}
