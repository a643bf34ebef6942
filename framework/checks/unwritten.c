#include "checks/unwritten.h"

#include "buffers/layout.h"
#include "buffers/poisons.h"
#include "cases/current.h"
#include "cases/doubts.h"
#include "cases/ownership.h"
#include "cases/verdict.h"
#include "checks/dump.h"
#include "checks/undefined.h"

#include <stdalign.h>

/* A large buffer comes to the host in pieces of about this size. */
enum { PIECE_BYTES = 1 << 20 };

/* Fewer bytes than this equal poison too often to be worth a second run. */
enum { TELLING_BYTES = 4 };

/* Counts the elements that have `poison` in one of these lanes. */
static ct_mismatches search_lanes(ct_storage *storage, const ct_lane *lanes, size_t lane_count,
                                  size_t size, int poison)
{
    ct_matchup search = {.actual = storage,
                         .on_device =
                             ct_storage_is_large(storage) && !storage->whole->host_is_current,
                         .job = {.lanes = lanes,
                                 .lane_count = (uint32_t)lane_count,
                                 .size = (uint32_t)size,
                                 .finds_poison = true,
                                 /* Or a backend would first look for equal bytes. */
                                 .is_approximate = true,
                                 .poison = poison}};
    search.job.actual = search.job.expected = ct_matchup_locate(&search, storage);
    /* NOLINTNEXTLINE(*DivideZero): every type has a lane. */
    return ct_matchup_survey(&search, 0, storage->bytes / size);
}

static ct_mismatches search(ct_storage *storage, int poison)
{
    const ct_type *type = storage->buffer.type;
    return search_lanes(storage, type->lanes, type->lane_count, type->size, poison);
}

/* Notes a lane of poison in the first run. In the second, tells whether it changed as poison did.
 */
static bool is_shown_unwritten(uint64_t position, const ct_lane *lane, uint8_t poison)
{
    if (ct_poison_was_read(poison))
        return false;
    if (!ct_doubts_in_second_run()) {
        /* Results that differ from run to run would change in that way by chance. */
        if (!ct_current.nondeterministic || ct_lane_byte_count(lane) >= TELLING_BYTES)
            ct_doubts_record(position, poison);
        return false;
    }
    const int earlier = ct_doubts_earlier_poison(position);
    return earlier >= 0 && ct_poison_follows((uint8_t)earlier, poison);
}

typedef struct {
    uint64_t count, first;
    const ct_lane *first_lane;
} unwritten_elements;

static void examine(const ct_type *type, const char *element, uint64_t index, int poison,
                    unwritten_elements *found)
{
    const ct_lane *unwritten = NULL;
    for (size_t number = 0; number < type->lane_count && !unwritten; ++number) {
        const ct_lane *lane = &type->lanes[number];
        if (ct_lane_is_poison(lane, element, poison) &&
            is_shown_unwritten(index * type->lane_count + number, lane,
                               (uint8_t)element[ct_lane_first_byte(lane)]))
            unwritten = lane;
    }
    if (unwritten && found->count++ == 0) {
        found->first = index;
        found->first_lane = unwritten;
    }
}

static unwritten_elements find_unwritten(ct_storage *storage, int poison)
{
    const ct_type *type = storage->buffer.type;
    unwritten_elements found = {0, 0, type->lanes};
    if (storage->whole->is_untouched)
        return (unwritten_elements){storage->buffer.count, 0, type->lanes};
    if (ct_doubts_in_second_run() && !ct_doubts_concern_this_check())
        return found;
    const ct_mismatches suspects = search(storage, poison);
    if (!suspects.count)
        return found;

    const size_t mark = ct_ownership_mark();
    const uint64_t most = ct_min(uint64_t, PIECE_BYTES / type->size, storage->buffer.count);
    char *piece = ct_own_memory(most * type->size, type->alignment);
    for (uint64_t begin = suspects.first; begin <= suspects.last; begin += most) {
        const uint64_t count = ct_min(uint64_t, most, suspects.last + 1 - begin);
        ct_storage_peek(storage, begin * type->size, count * type->size, piece);
        for (uint64_t index = 0; index < count; ++index)
            examine(type, piece + index * type->size, begin + index, poison, &found);
    }
    ct_ownership_release(mark);
    return found;
}

/* `storage` is the buffer that the check is about, or else the one that it was compared with. */
static void require_no_poison(ct_site_ site, const char *name, ct_storage *actual,
                              ct_storage *storage, int poison)
{
    const unwritten_elements found = find_unwritten(storage, poison);
    if (!found.count)
        return;
    ct_text message = {0};
    ct_text_printf(&message, "%s: %llu of %zu %s%s never written, first ", name,
                   (ct_tally)found.count, storage->buffer.count,
                   storage == actual ? "" : "expected ", storage->buffer.type->name);
    ct_layout_print_index(&message, &storage->buffer, found.first);
    ct_text_printf(&message, "%s", found.first_lane->name);
    if (!storage->whole->is_untouched)
        ct_text_printf(&message, "\n  it holds poison, its own or a copy of another buffer's, and "
                                 "did so again when the case ran with other poison");
    ct_dump(actual, storage == actual ? NULL : storage, &message);
    ct_fail_with(site, &message);
}

void ct_require_written(ct_site_ site, const char *name, ct_storage *storage)
{
    ct_require_defined(site, name, storage, CT_LANE_GARBAGE);
    ct_require_defined(site, name, storage, CT_LANE_NEVER_WRITTEN);
    ct_doubts_begin_check();
    if (!storage->whole->recipe)
        require_no_poison(site, name, storage, storage, CT_ANY_POISON);
}

/* No real scale is exactly a poison, which as a double is over 1e233. Integer lanes need none. */
static void require_scale_written(ct_site_ site, const ct_type *type, ct_storage *scale)
{
    const size_t mark = ct_ownership_mark();
    ct_lane *lanes = ct_own_memory(type->lane_count * sizeof *lanes, alignof(ct_lane));
    size_t count = 0;
    for (uint32_t lane = 0; lane < type->lane_count; ++lane)
        if (ct_scalar_is_float(type->lanes[lane].scalar))
            lanes[count++] = (ct_lane){"", lane * (uint32_t)sizeof(double), CT_DOUBLE, 0, 0};
    const ct_mismatches found =
        search_lanes(scale, lanes, count, type->lane_count * sizeof(double), CT_ANY_POISON);
    if (found.count)
        ct_misuse_at(site, ".scale was never written for %llu of %zu %s, first [%llu]", found.count,
                     scale->buffer.count / type->lane_count, type->name, found.first);
    ct_ownership_release(mark);
}

void ct_require_references_written(ct_site_ site, const ct_storage *actual,
                                   const ct_comparison *comparison)
{
    if (!actual->buffer.count)
        return;
    if (ct_storage_of(comparison->expected)->whole->is_untouched)
        ct_misuse_at(site, "the expected buffer (%zu x %s) was never written",
                     comparison->expected->count, comparison->expected->type->name);
    if (comparison->scale && comparison->relative > 0)
        require_scale_written(site, actual->buffer.type, ct_storage_of(comparison->scale));
}

/* The poison that fills every lane of the first or else the last few bytes, if one does. */
static int poison_at_an_end(ct_storage *storage)
{
    const ct_type *type = storage->buffer.type;
    const size_t count = (TELLING_BYTES + type->size - 1) / type->size, bytes = count * type->size;
    if (bytes > storage->bytes)
        return CT_NO_POISON;
    char elements[bytes];
    for (int is_last = 0; is_last < 2; ++is_last) {
        ct_storage_peek(storage, is_last ? storage->bytes - bytes : 0, bytes, elements);
        const int byte = (uint8_t)elements[ct_lane_first_byte(type->lanes)];
        bool is_poison = ct_lane_is_poison(type->lanes, elements, CT_ANY_POISON);
        for (size_t lane = 0; is_poison && lane < count * type->lane_count; ++lane)
            is_poison = ct_lane_is_poison(&type->lanes[lane % type->lane_count],
                                          elements + lane / type->lane_count * type->size, byte);
        if (is_poison)
            return byte;
    }
    return CT_NO_POISON;
}

/* Where only `actual` holds its poison, the second run's comparison is enough: the poison moves and
 * the expected value stays. That also lets a test copy an undefined element into its reference. */
void ct_require_match_written(ct_site_ site, const char *subject, const ct_matchup *matchup)
{
    ct_doubts_begin_check();
    ct_storage *actual = matchup->actual, *expected = matchup->expected;
    if (actual->whole->is_untouched)
        require_no_poison(site, subject, actual, actual, actual->whole->poison);

    const bool share_poison = actual->whole->began_as_poison && expected->whole->began_as_poison &&
                              actual->whole->poison == expected->whole->poison;
    const bool is_lenient = matchup->job.is_approximate || matchup->job.is_wide || matchup->equal ||
                            matchup->job.nan_equal;
    if (is_lenient && actual->whole->began_as_poison && search(actual, actual->whole->poison).count)
        ct_doubts_ask_for_second_run();

    /* Equal lanes in buffers of different poisons show that at least one side was written.
     * Searching them all would double the cost of every check, so only the ends are looked at. */
    const int at_an_end = poison_at_an_end(actual);
    if (actual->whole->began_as_poison && at_an_end == actual->whole->poison && !share_poison)
        ct_doubts_ask_for_second_run();
    else if (expected->whole->began_as_poison && at_an_end != CT_NO_POISON)
        require_no_poison(site, subject, actual, expected, CT_ANY_POISON);
    else if (share_poison || (is_lenient && expected->whole->began_as_poison))
        require_no_poison(site, subject, actual, expected, expected->whole->poison);
}
