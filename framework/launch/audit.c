#include "launch/audit.h"

#include "backends/memory.h"
#include "buffers/layout.h"
#include "cases/ownership.h"
#include "elements/type.h"
#include "support/settings.h"

enum { DRAWN_ELEMENTS = 32, LARGEST_DESCRIBED = 64 << 20 };

void ct_audit_give(ct_audit *audit, const ct_storage *part, bool may_change)
{
    const size_t size = part->buffer.type->size, begin = part->offset, end = begin + part->bytes;
    if (!audit->kept) {
        audit->kept = ct_own_memory(sizeof *audit->kept, _Alignof(ct_stretch));
        audit->kept[audit->kept_count++] = (ct_stretch){.end = audit->storage->bytes};
        audit->first_given = audit->end_given = begin / size;
    }
    audit->first_given = ct_min(uint64_t, audit->first_given, begin / size);
    audit->end_given = ct_max(uint64_t, audit->end_given, end / size);
    if (!may_change)
        return;
    audit->may_change = true;
    const ct_stretch *old = audit->kept, *old_end = old + audit->kept_count;
    audit->kept = ct_own_memory((audit->kept_count + 1) * sizeof *old, _Alignof(ct_stretch));
    for (audit->kept_count = 0; old < old_end; ++old) {
        if (old->begin < begin)
            audit->kept[audit->kept_count++] =
                (ct_stretch){.begin = old->begin, .end = ct_min(uint64_t, old->end, begin)};
        if (old->end > end)
            audit->kept[audit->kept_count++] =
                (ct_stretch){.begin = ct_max(uint64_t, old->begin, end), .end = old->end};
    }
}

/* Under initcheck, summing a buffer would count as reading its padding. */
static size_t checksum_count(const ct_audit *audit)
{
    return ct_storage_is_large(audit->storage) && ct_run_settings.buffers != CT_BUFFERS_UNWRITTEN
               ? audit->kept_count
               : 0;
}

static size_t bytes_between_guards(const ct_storage *storage)
{
    return ct_storage_is_large(storage) ? 0 : storage->span;
}

void ct_audit_prepare(ct_audit *audit)
{
    ct_storage *storage = audit->storage;
    audit->image = ct_own_memory(storage->front + bytes_between_guards(storage) + storage->back, 1);
    if (audit->kept_count && !ct_storage_is_large(storage) &&
        ct_run_settings.buffers != CT_BUFFERS_UNWRITTEN)
        ct_storage_on_host(storage);
    for (size_t index = 0; audit->may_change && index < checksum_count(audit); ++index) {
        ct_stretch *part = &audit->kept[index];
        ct_bulk_checksum(storage->device + part->begin, part->end - part->begin, &part->checksum);
    }
    if (!audit->may_change && checksum_count(audit) && !storage->has_checksum) {
        ct_bulk_checksum(storage->device, storage->bytes, &storage->checksum);
        storage->has_checksum = true;
    }
}

void ct_audit_collect(ct_audit *audit)
{
    const ct_storage *storage = audit->storage;
    const size_t front = storage->front, back = storage->back;
    if (!ct_storage_is_large(storage)) {
        ct_memory_download(audit->image, storage->device - front, front + storage->span + back);
        return;
    }
    for (ct_stretch *part = audit->kept; part < audit->kept + checksum_count(audit); ++part)
        ct_bulk_checksum(storage->device + part->begin, part->end - part->begin,
                         &part->later_checksum);
    ct_memory_download(audit->image, storage->device - front, front);
    ct_memory_download(audit->image + front, storage->device + storage->bytes, back);
}

static void name_buffer(const ct_audit *audit, ct_text *text)
{
    ct_text_printf(text, "`%s` (", audit->name);
    ct_layout_print_shape(text, &audit->storage->buffer);
    ct_text_printf(text, ")");
}

typedef struct {
    const char *found, *pattern;
    size_t length;
    bool is_front;
} guard_zone;

/* Whether the byte at some distance from the buffer has changed; 0 is the nearest. */
static bool is_hit(const guard_zone *zone, size_t distance)
{
    const size_t at = zone->is_front ? zone->length - 1 - distance : distance;
    return zone->found[at] != zone->pattern[at];
}

static void draw_guard(const guard_zone *zone, size_t size, ct_text *text)
{
    const size_t slots =
        zone->length / size < DRAWN_ELEMENTS ? zone->length / size : DRAWN_ELEMENTS;
    char marks[DRAWN_ELEMENTS + 1] = {0};
    memset(marks, '.', slots);
    for (size_t distance = 0; distance < slots * size; ++distance)
        if (is_hit(zone, distance))
            marks[zone->is_front ? slots - 1 - distance / size : distance / size] = 'X';
    ct_text_printf(text, "  %s[ the buffer ]%s   one mark an element; X was written\n",
                   zone->is_front ? marks : "", zone->is_front ? "" : marks);
}

static void judge_guard(const ct_audit *audit, const char *kernel, guard_zone zone, ct_text *text)
{
    if (memcmp(zone.found, zone.pattern, zone.length) == 0)
        return;
    size_t nearest = zone.length, farthest = 0, hits = 0;
    for (size_t distance = 0; distance < zone.length; ++distance) {
        if (!is_hit(&zone, distance))
            continue;
        nearest = hits++ ? nearest : distance;
        farthest = distance;
    }
    const ct_buffer *buffer = &audit->storage->buffer;
    const ptrdiff_t near = (ptrdiff_t)(nearest / buffer->type->size);
    const ptrdiff_t far = (ptrdiff_t)(farthest / buffer->type->size);
    const ptrdiff_t first =
        zone.is_front ? -1 - far : (ptrdiff_t)(audit->storage->span / buffer->type->size) + near;
    ct_text_printf(text, "%s wrote %s of ", kernel,
                   zone.is_front ? "before the start" : "past the end");
    name_buffer(audit, text);
    ct_text_printf(text, ": %zu byte%s of the guard zone, at [%td]", hits, hits == 1 ? "" : "s",
                   first);
    if (far > near)
        ct_text_printf(text, " to [%td]", first + far - near);
    ct_text_printf(text, "\n");
    draw_guard(&zone, buffer->type->size, text);
}

static ct_uint128 read_unaligned(const ct_lane *lane, const char *element)
{
    ct_uint128 scalar = 0;
    memcpy(&scalar, element + lane->offset, ct_scalar_size(lane->scalar));
    ct_lane at_start = *lane;
    at_start.offset = 0;
    return ct_lane_read(&at_start, &scalar);
}

static void describe_change(const ct_storage *storage, ct_stretch part, const char *then,
                            const char *now, ct_text *text)
{
    const ct_type *type = storage->buffer.type;
    size_t changed = 0, first = 0;
    for (size_t index = part.end / type->size; index-- > part.begin / type->size;) {
        if (memcmp(then + index * type->size, now + index * type->size, type->size) != 0) {
            changed += 1;
            first = index;
        }
    }
    ct_text_printf(text, ": %zu element%s, first ", changed, changed == 1 ? "" : "s");
    ct_layout_print_index(text, &storage->buffer, first);
    for (const ct_lane *lane = type->lanes; lane < type->lanes + type->lane_count; ++lane) {
        const ct_uint128 before = read_unaligned(lane, then + first * type->size);
        const ct_uint128 after = read_unaligned(lane, now + first * type->size);
        if (before == after)
            continue;
        ct_text_printf(text, "%s, from ", lane->name);
        ct_lane_print(text, lane->scalar, before);
        ct_text_printf(text, " to ");
        ct_lane_print(text, lane->scalar, after);
        return;
    }
}

/* A checksum says only that something changed. To say what, the old contents must be at hand. */
static void describe_large_change(const ct_storage *storage, ct_stretch part, ct_text *text)
{
    if (storage->bytes > LARGEST_DESCRIBED || !(storage->host_is_current || storage->recipe))
        return;
    char *then = storage->host, *now = ct_own_memory(storage->bytes, 1);
    if (!storage->host_is_current) {
        then = ct_own_memory(storage->bytes, storage->buffer.type->alignment);
        ct_recipe_run(storage->recipe, then);
    }
    ct_memory_download(now, storage->device, storage->bytes);
    ct_storage_wait();
    describe_change(storage, part, then, now, text);
}

/* `now` is the contents of a small buffer. */
static void judge_kept(const ct_audit *audit, ct_stretch part, const char *now, const char *kernel,
                       ct_text *text)
{
    const ct_storage *storage = audit->storage;
    const bool has_copy = !ct_storage_is_large(storage) && storage->host_is_current;
    if (has_copy
            ? memcmp(storage->host + part.begin, now + part.begin, part.end - part.begin) == 0
            : !checksum_count(audit) ||
                  part.later_checksum == (audit->may_change ? part.checksum : storage->checksum))
        return;
    ct_text_printf(text,
                   audit->may_change ? "%s wrote outside its slice of " : "%s changed its input ",
                   kernel);
    name_buffer(audit, text);
    if (has_copy)
        describe_change(storage, part, storage->host, now, text);
    else
        describe_large_change(storage, part, text);
    if (!audit->may_change)
        ct_text_printf(text, "\n  to allow that, pass ct_in_out(buffer) for a non-const pointer");
    ct_text_printf(text, "\n");
}

/* Gives the elements of a scattered buffer, in the order of their indices. */
static const char *judge_gaps(const ct_audit *audit, const char *kernel, ct_text *text)
{
    const ct_storage *storage = audit->storage;
    const ct_buffer *buffer = &storage->buffer;
    const char *found = audit->image + storage->front;
    char *elements = ct_own_memory(storage->bytes, 1), *right = ct_own_memory(storage->span, 1);
    ct_layout_gather(buffer, elements, found);
    ct_storage_gaps(storage, right);
    ct_layout_scatter(buffer, right, elements);
    if (memcmp(found, right, storage->span) == 0)
        return elements;
    size_t hits = 0, first = 0;
    for (size_t at = storage->span; at-- > 0;) {
        hits += found[at] != right[at];
        first = found[at] != right[at] ? at : first;
    }
    ct_text_printf(text, "%s wrote between the elements of ", kernel);
    name_buffer(audit, text);
    ct_text_printf(text, ": %zu byte%s, first in the gap after ", hits, hits == 1 ? "" : "s");
    ct_layout_print_index(text, buffer, ct_layout_index_before(buffer, first / buffer->type->size));
    ct_text_printf(text, "\n");
    return elements;
}

void ct_audit_judge(ct_audit *audit, const char *kernel, ct_text *complaint)
{
    ct_storage *storage = audit->storage;
    const size_t front = storage->front, back = storage->back;
    char *pattern = ct_own_memory(front + back, 1);
    ct_storage_guards(storage, pattern);
    const char *after = audit->image + front + bytes_between_guards(storage);
    judge_guard(audit, kernel, (guard_zone){audit->image, pattern, front, true}, complaint);
    judge_guard(audit, kernel, (guard_zone){after, pattern + front, back, false}, complaint);

    const char *now =
        storage->is_scattered ? judge_gaps(audit, kernel, complaint) : audit->image + front;
    for (size_t index = 0; index < audit->kept_count; ++index)
        judge_kept(audit, audit->kept[index], now, kernel, complaint);
    if (!audit->may_change)
        return;
    if (!ct_storage_is_large(storage) && storage->host_is_current) {
        memcpy(storage->host, now, storage->bytes);
        storage->recipe = NULL;
        ct_undefined_after_download(storage);
    } else {
        ct_storage_device_changed(storage);
    }
}
