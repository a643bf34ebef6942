/* The checks that are put as a comparison with a buffer of their own making. */
#include "buffers/layout.h"
#include "buffers/value.h"
#include "cases/doubts.h"
#include "cases/ownership.h"
#include "cases/verdict.h"
#include "checks/compare.h"
#include "checks/dump.h"
#include "checks/undefined.h"

void ct_check_value_(ct_site_ site, const char *subject, ct_value actual, ct_value expected)
{
    const size_t mark = ct_ownership_mark();
    const ct_value wanted = ct_value_required(expected);
    ct_buffer *given = ct_from(ct_value_required(actual).type, 1, actual.bytes);
    ct_check_(site, subject, given,
              &(ct_comparison){.expected = ct_from(wanted.type, 1, wanted.bytes)});
    ct_ownership_release(mark);
}

void ct_check_untouched_(ct_site_ site, const char *subject, ct_buffer *buffer)
{
    ct_storage *storage = ct_storage_of(buffer);
    if (!storage->whole->began_as_poison)
        ct_misuse_at(site, "ct_check_untouched needs a buffer from ct_alloc, or a slice of one");
    const size_t mark = ct_ownership_mark();
    ct_storage *poison = ct_storage_create(buffer->type, buffer->count, CT_ROLE_INPUT);
    poison->poison = storage->whole->poison;
    const ct_matchup matchup =
        ct_matchup_of(buffer, &(ct_comparison){.expected = &poison->buffer, .bitwise = true});
    const ct_mismatches found = ct_matchup_survey(&matchup, 0, buffer->count);
    if (found.count) {
        ct_text message = {0};
        ct_text_printf(&message, "%s: %llu of %zu %s written, first ", subject, found.count,
                       buffer->count, buffer->type->name);
        ct_layout_print_index(&message, buffer, found.first);
        ct_name_last_writer(storage, found.first, buffer->type->lanes, &message);
        ct_dump(storage, NULL, &message);
        ct_fail_with(site, &message);
    }
    ct_ownership_release(mark);
    ct_pass();
}
