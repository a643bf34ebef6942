/* Compares two buffers as collections, in which order does not count. */
#include "buffers/layout.h"
#include "cases/ownership.h"
#include "cases/verdict.h"
#include "checks/compare.h"
#include "checks/dump.h"
#include "checks/ordering.h"
#include "elements/type.h"

enum { MOST_LISTED = 5, MOST_LANES_SHOWN = 4 };

/* One buffer, in sorted order, and the elements of it that the other lacks. */
typedef struct {
    ct_storage *storage;
    const char *elements;
    uint64_t *indices;
    size_t next, unmatched_count;
    ct_text listed;
} side;

static side sorted(ct_storage *storage, ct_ordering *order)
{
    const ct_buffer *buffer = &storage->buffer;
    side self = {.storage = storage,
                 .elements = ct_storage_on_host(storage),
                 .indices = ct_own_memory(buffer->count * sizeof(uint64_t), _Alignof(uint64_t))};
    ct_sort_indices(buffer->type, self.elements, buffer->count, order, false, self.indices);
    return self;
}

static const char *next_of(const side *self)
{
    const ct_buffer *buffer = &self->storage->buffer;
    return self->next < buffer->count
               ? self->elements + self->indices[self->next] * buffer->type->size
               : NULL;
}

static void pass_unmatched(side *self, const char *label)
{
    const ct_storage *whole = self->storage->whole;
    const ct_type *type = whole->buffer.type;
    const char *element = next_of(self);
    const uint64_t index = self->indices[self->next++];
    if (++self->unmatched_count > MOST_LISTED)
        return;
    ct_text_printf(&self->listed, "\n  %s ", label);
    for (size_t lane = 0; lane < type->lane_count && lane < MOST_LANES_SHOWN; ++lane) {
        const ct_lane *where = &type->lanes[lane];
        ct_text_printf(&self->listed, "%s", lane ? ", " : "");
        ct_lane_print(&self->listed, where->scalar, ct_lane_read(where, element));
    }
    ct_text_printf(&self->listed, "%s  at ", type->lane_count > MOST_LANES_SHOWN ? ", ..." : "");
    ct_layout_print_index(&self->listed, &self->storage->buffer, index);
    if (whole->began_as_poison && ct_lane_is_poison(type->lanes, element, whole->poison))
        ct_text_printf(&self->listed, ", never written");
}

void ct_require_same_elements(ct_site_ site, const char *subject, ct_storage *actual,
                              ct_storage *expected, bool bitwise)
{
    const size_t mark = ct_ownership_mark();
    ct_ordering *order = bitwise ? ct_order_by_bits : ct_order_by_lanes;
    side given = sorted(actual, order), wanted = sorted(expected, order);
    while (next_of(&given) || next_of(&wanted)) {
        const int which = !next_of(&wanted) ? -1
                          : !next_of(&given)
                              ? 1
                              : order(actual->buffer.type, next_of(&given), next_of(&wanted));
        if (which < 0) {
            pass_unmatched(&given, "extra:  ");
        } else if (which > 0) {
            pass_unmatched(&wanted, "missing:");
        } else {
            given.next += 1;
            wanted.next += 1;
        }
    }
    ct_ownership_release(mark);
    if (!given.unmatched_count && !wanted.unmatched_count)
        return;
    ct_text message = {0};
    ct_text_printf(
        &message, "%s: %zu missing and %zu extra among %zu %s (compared in any order)%s%s", subject,
        wanted.unmatched_count, given.unmatched_count, actual->buffer.count,
        actual->buffer.type->name, ct_text_string(&wanted.listed), ct_text_string(&given.listed));
    ct_text_free(&given.listed);
    ct_text_free(&wanted.listed);
    ct_dump(actual, expected, &message);
    ct_fail_with(site, &message);
}
