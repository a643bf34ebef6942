#include "checks/undefined.h"

#include "backends/watch.h"
#include "buffers/layout.h"
#include "buffers/poisons.h"
#include "cases/verdict.h"
#include "checks/dump.h"

void ct_require_defined(ct_site_ site, const char *name, ct_storage *storage, ct_lane_state refused)
{
    const ct_buffer *buffer = &storage->buffer;
    const size_t lanes = buffer->type->lane_count;
    /* A test that has read the poison may mean to find it still there. */
    if (refused == CT_LANE_NEVER_WRITTEN && ct_poison_was_read(storage->whole->poison))
        return;
    const uint8_t *states = ct_undefined_states(storage);
    const uint8_t *first = states ? memchr(states, (int)refused, buffer->count * lanes) : NULL;
    if (!first)
        return;
    size_t count = 0;
    for (size_t index = 0; index < buffer->count; ++index)
        count += memchr(states + index * lanes, (int)refused, lanes) != NULL;
    const size_t lane = (size_t)(first - states);
    ct_text message = {0};
    ct_text_printf(&message, "%s: %zu of %zu %s %s, first ", name, count, buffer->count,
                   buffer->type->name, refused == CT_LANE_GARBAGE ? "undefined" : "never written");
    ct_layout_print_index(&message, buffer, lane / lanes);
    ct_text_printf(&message, "%s", buffer->type->lanes[lane % lanes].name);
    if (refused == CT_LANE_GARBAGE)
        ct_undefined_explain(storage, lane, &message);
    ct_dump(storage, NULL, &message);
    ct_fail_with(site, &message);
}

void ct_name_last_writer(const ct_storage *storage, size_t index, const ct_lane *lane,
                         ct_text *text)
{
    ct_text writer = {0};
    if (storage->whole->device_is_current &&
        ct_watch_explain_last_write(ct_storage_address(storage, index) + ct_lane_first_byte(lane),
                                    &writer)) {
        ct_text_printf(text, "\n");
        ct_layout_print_index(text, &storage->buffer, index);
        ct_text_printf(text, "%s was %s", lane->name, writer.data);
    }
    ct_text_free(&writer);
}
