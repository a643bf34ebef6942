/* Where undefined values arose. */
#include "sim/checks/undefined/trace.h"
#include "support/hash.h"

typedef struct {
    const ct_sim_place *place;
    char *what;
} origin;

static CT_SIM_LIST(origin) origins;
static ct_sim_table numbers;

CT_PRINTF_(3)
static uint32_t keep(const ct_sim_step *step, const char *name, const char *format, ...)
{
    const ct_sim_key key = {.first = step->instruction->site_number,
                            .second = ct_hash_string((uintptr_t)format, name)};
    uint64_t *number = ct_sim_table_at(&numbers, key);
    if (!*number) {
        ct_text text = {0};
        va_list arguments;
        va_start(arguments, format);
        ct_text_vprintf(&text, format, arguments);
        va_end(arguments);
        *CT_SIM_ADD(origins) = (origin){step->instruction->site.place, text.data};
        *number = origins.count;
    }
    return (uint32_t)*number;
}

uint32_t ct_sim_origin_of_read(const ct_sim_access *access, unsigned thread)
{
    const ct_sim_step *step = &access->step;
    if (access->space == CT_SIM_LOCAL)
        return keep(step, "", "a read of local memory that nothing had written");
    if (access->space == CT_SIM_SHARED) {
        const char *name =
            ct_sim_shared_at(step->block->grid->kernel, ct_sim_offset_of(access, thread))->name;
        return keep(step, name, "a read of shared `%s` where nothing had written", name);
    }
    const char *name = access->allocation->extent.name;
    return keep(step, name, "a read of %s where nothing had written",
                *name ? name : "global memory");
}

uint32_t ct_sim_origin_of_shuffle(const ct_sim_step *step)
{
    return keep(step, "", "a shuffle from a thread that took no part in it");
}

const ct_sim_place *ct_sim_place_of_origin(uint32_t number)
{
    return origins.items[(number & ~CT_SIM_WAS_COMPUTED) - 1].place;
}

void ct_sim_describe_origin(ct_text *text, uint32_t number)
{
    const origin *found = &origins.items[(number & ~CT_SIM_WAS_COMPUTED) - 1];
    ct_text_printf(text, "it comes from %s", found->what);
    ct_sim_quote_place(text, found->place);
}
