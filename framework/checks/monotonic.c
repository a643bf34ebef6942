#include "backends/memory.h"
#include "buffers/storage.h"
#include "cases/current.h"
#include "cases/verdict.h"
#include "checks/dump.h"
#include "checks/unwritten.h"
#include "elements/type.h"

#include <cuterion/check.h>

static double step_of(ct_tally rank)
{
    return ct_lane_decode(CT_DOUBLE, ct_lane_from_rank(CT_DOUBLE, rank));
}

static ct_steps measure(ct_buffer *buffer, double slack)
{
    ct_storage *storage = ct_storage_of(buffer);
    const ct_type *type = buffer->type;
    if (type->lane_count != 1 || ct_type_has_padding(type))
        ct_misuse("steps are measured between scalars, and %s is none", type->name);

    ct_steps_job job = {type->lanes->scalar, NULL, buffer->count, slack};
    ct_step_totals totals;
    if (ct_storage_is_large(storage) && !storage->whole->host_is_current) {
        job.data = ct_storage_on_device(storage);
        ct_bulk_steps(&job, &totals);
        ct_storage_wait();
    } else {
        job.data = ct_storage_on_host(storage);
        totals = ct_survey_steps(&job);
    }
    if (totals.smallest > totals.largest)
        return (ct_steps){totals.down, totals.down ? totals.first_down : 0, 0, 0};
    return (ct_steps){totals.down, totals.down ? totals.first_down : 0, step_of(totals.smallest),
                      step_of(totals.largest)};
}

ct_steps ct_steps_of(ct_buffer *buffer)
{
    const ct_steps steps = measure(buffer, 0);
    ct_require_written(ct_call_site_.file ? ct_call_site_ : ct_current.site, "ct_steps_of",
                       ct_storage_of(buffer));
    return steps;
}

void ct_check_monotonic_(ct_site_ site, const char *name, ct_buffer *buffer, double slack)
{
    if (!(slack >= 0) || isinf(slack))
        ct_misuse_at(site, "the slack must be finite and not negative, and is %g", slack);
    const ct_steps steps = measure(buffer, slack);
    ct_storage *storage = ct_storage_of(buffer);
    if (!steps.down || storage->whole->is_untouched) {
        ct_require_written(site, name, storage);
        ct_pass();
        return;
    }
    ct_text message = {0};
    ct_text_printf(&message, "%s: %zu step%s down", name, steps.down, steps.down == 1 ? "" : "s");
    if (slack > 0)
        ct_text_printf(&message, " by over %.3g", slack);
    ct_text_printf(&message, " in %zu %s; differences run from %.9g to %.9g", buffer->count,
                   buffer->type->name, steps.smallest, steps.largest);
    const size_t first = steps.first_down;
    for (size_t index = first > 1 ? first - 2 : 0; index <= first + 1 && index < buffer->count;
         ++index) {
        ct_uint128 bits = 0;
        ct_storage_peek(storage, index * buffer->type->size, buffer->type->size, &bits);
        ct_text_printf(&message, "\n%c [%zu]  ", index == first ? '>' : ' ', index);
        ct_lane_print(&message, buffer->type->lanes->scalar, bits);
        if (storage->whole->began_as_poison &&
            ct_lane_is_poison(buffer->type->lanes, (const char *)&bits, storage->whole->poison))
            ct_text_printf(&message, "  never written");
    }
    ct_dump(storage, NULL, &message);
    ct_fail_with(site, &message);
}
