#include "buffers/undefined.h"

#include "backends/watch.h"
#include "buffers/layout.h"
#include "buffers/poisons.h"
#include "buffers/storage.h"
#include "cases/current.h"
#include "cases/verdict.h"
#include "elements/type.h"

#include <stdlib.h>

static size_t lanes_in(const ct_storage *storage)
{
    return storage->buffer.count * storage->buffer.type->lane_count;
}

static uint8_t *states_of(const ct_storage *storage)
{
    const ct_type *type = storage->buffer.type;
    return storage->whole->undefined.states + storage->offset / type->size * type->lane_count;
}

void ct_undefined_free(ct_undefined_lanes *lanes)
{
    free(lanes->states);
    ct_text_free(&lanes->origin);
}

static void set_all(ct_storage *storage, ct_lane_state state)
{
    ct_undefined_lanes *self = &storage->undefined;
    if (!self->states)
        self->states = ct_reallocate(NULL, lanes_in(storage) + 1);
    memset(self->states, state, lanes_in(storage));
    self->may_have_garbage = false;
    self->may_have_any = true;
}

/* Scratch space is never checked, so only the device need know. */
static bool is_followed(const ct_storage *storage)
{
    return ct_watch_follows_undefined() && storage->role != CT_ROLE_SCRATCH;
}

void ct_undefined_after_poison(ct_storage *storage)
{
    if (is_followed(storage) && storage->began_as_poison)
        set_all(storage, CT_LANE_NEVER_WRITTEN);
}

void ct_undefined_after_data(ct_storage *storage)
{
    if (storage->undefined.may_have_any)
        storage->undefined.may_have_any = storage->undefined.may_have_garbage = false;
}

/* Its bytes may also hold other lanes, and bits that nothing ever writes. */
static const char *undefined_byte_of_bit_field(const ct_lane *lane, const char *element)
{
    const char *byte = element + lane->offset;
    for (uint64_t own = ct_lane_bit_mask(lane); own; own >>= 8, ++byte)
        if (ct_watch_undefined_bits(byte) & own)
            return byte;
    return NULL;
}

/* The first undefined byte of a lane on the device, or NULL. */
static const char *undefined_byte(const ct_storage *storage, size_t lane)
{
    const ct_type *type = storage->buffer.type;
    const ct_lane *where = &type->lanes[lane % type->lane_count];
    const char *element = ct_storage_address(storage, lane / type->lane_count);
    if (where->bit_width)
        return undefined_byte_of_bit_field(where, element);
    const char *start = element + where->offset;
    const size_t size = ct_scalar_size(where->scalar), found = ct_watch_find_undefined(start, size);
    return found < size ? start + found : NULL;
}

/* Garbage that has been to the host and back looks to the device as if it was never written. */
static ct_lane_state state_on_device(ct_storage *storage, size_t lane, bool was_garbage)
{
    const char *byte = undefined_byte(storage, lane);
    if (!byte)
        return CT_LANE_DEFINED;
    ct_undefined_lanes *self = &storage->undefined;
    ct_text origin = {0};
    const bool is_garbage = ct_watch_explain_undefined(byte, &origin);
    if (is_garbage && !self->may_have_garbage) {
        ct_text_free(&self->origin);
        self->origin = origin;
    } else {
        ct_text_free(&origin);
    }
    if (!is_garbage && !was_garbage)
        return CT_LANE_NEVER_WRITTEN;
    self->may_have_garbage = true;
    return CT_LANE_GARBAGE;
}

void ct_undefined_after_download(ct_storage *storage)
{
    ct_undefined_lanes *self = &storage->undefined;
    if (!is_followed(storage) ||
        ct_watch_find_undefined(storage->device, storage->span) == storage->span) {
        ct_undefined_after_data(storage);
        return;
    }
    if (!self->may_have_any)
        set_all(storage, CT_LANE_DEFINED);
    self->may_have_garbage = false;
    for (size_t lane = 0; lane < lanes_in(storage); ++lane)
        self->states[lane] = state_on_device(storage, lane, self->states[lane] == CT_LANE_GARBAGE);
}

void ct_undefined_after_copy(ct_storage *storage, const ct_storage *original)
{
    const ct_undefined_lanes *from = &original->whole->undefined;
    set_all(storage, CT_LANE_DEFINED);
    memcpy(storage->undefined.states, states_of(original), lanes_in(storage));
    storage->undefined.may_have_garbage = from->may_have_garbage;
    ct_text_free(&storage->undefined.origin);
    ct_text_printf(&storage->undefined.origin, "%s", ct_text_string(&from->origin));
}

/* Tells the device of the lanes that are defined, or of those that are not. */
static void mark_lanes(const ct_storage *storage, bool is_defined)
{
    const ct_type *type = storage->buffer.type;
    for (size_t lane = 0; lane < lanes_in(storage); ++lane) {
        const ct_lane *where = &type->lanes[lane % type->lane_count];
        const char *element = ct_storage_address(storage, lane / type->lane_count);
        if ((storage->undefined.states[lane] == CT_LANE_DEFINED) == is_defined)
            ct_watch_mark(element + ct_lane_first_byte(where), ct_lane_byte_count(where),
                          is_defined);
    }
}

void ct_undefined_after_upload(const ct_storage *storage)
{
    if (!ct_watch_follows_undefined())
        return;
    if (storage->holds_only_poison) {
        ct_watch_mark(storage->device, storage->span, false);
        return;
    }
    const ct_type *type = storage->buffer.type;
    if (storage->is_scattered) {
        ct_watch_mark(storage->device, storage->span, false);
        for (size_t index = 0; index < storage->buffer.count; ++index)
            ct_watch_mark(ct_storage_address(storage, index), type->size, true);
    }
    if (!storage->host_is_current || !storage->undefined.may_have_any)
        return;
    mark_lanes(storage, false);
    /* Marks are set by the byte, and a defined bit-field may share one with an undefined one. */
    if (ct_type_has_bit_fields(type))
        mark_lanes(storage, true);
}

void ct_undefined_after_store(ct_storage *storage, size_t first, size_t count)
{
    if (storage->whole->undefined.may_have_any)
        memset(states_of(storage) + first, CT_LANE_DEFINED, count);
}

const uint8_t *ct_undefined_states(ct_storage *storage)
{
    ct_storage *whole = storage->whole;
    if (!is_followed(whole) || whole->recipe)
        return NULL;
    if (!whole->host_is_current && whole->device_is_current && !whole->is_scattered &&
        ct_watch_find_undefined(whole->device + storage->offset, storage->bytes) == storage->bytes)
        return NULL;
    ct_storage_on_host(whole);
    return whole->undefined.may_have_any ? states_of(storage) : NULL;
}

void ct_undefined_explain(ct_storage *storage, size_t lane, ct_text *text)
{
    const ct_storage *whole = storage->whole;
    const char *byte = whole->device_is_current ? undefined_byte(storage, lane) : NULL;
    ct_text_printf(text, "\n  ");
    if (!byte || !ct_watch_explain_undefined(byte, text))
        ct_text_printf(text, "of the undefined values that a kernel left here, the first: %s",
                       ct_text_string(&whole->undefined.origin));
}

CT_NORETURN_ static void refuse_read(ct_storage *storage, size_t lane)
{
    const ct_buffer *buffer = &storage->buffer;
    const bool is_garbage = states_of(storage)[lane] == CT_LANE_GARBAGE;
    ct_storage_lock();
    ct_text message = {0};
    ct_text_printf(&message, "the test reads ");
    ct_layout_print_index(&message, buffer, lane / buffer->type->lane_count);
    ct_text_printf(&message, "%s of ", buffer->type->lanes[lane % buffer->type->lane_count].name);
    ct_layout_print_shape(&message, buffer);
    ct_text_printf(&message, ", which %s", is_garbage ? "is undefined" : "was never written");
    if (is_garbage)
        ct_undefined_explain(storage, lane, &message);
    ct_storage_unlock();
    ct_fail_with(ct_call_site_.file ? ct_call_site_ : ct_current.site, &message);
}

void ct_undefined_before_read(ct_storage *storage, size_t first, size_t count)
{
    const ct_storage *whole = storage->whole;
    if (!whole->undefined.may_have_any)
        return;
    const uint8_t *states = states_of(storage);
    for (size_t lane = first; lane < first + count; ++lane)
        if (states[lane] == CT_LANE_GARBAGE ||
            (states[lane] == CT_LANE_NEVER_WRITTEN && !ct_poison_was_read(whole->poison)))
            refuse_read(storage, lane);
}

void ct_undefined_before_reading_all(ct_storage *storage)
{
    if (!storage->whole->undefined.may_have_garbage)
        return;
    const uint8_t *garbage = memchr(states_of(storage), CT_LANE_GARBAGE, lanes_in(storage));
    if (garbage)
        refuse_read(storage, (size_t)(garbage - states_of(storage)));
}
