#include "backends/memory.h"
#include "backends/watch.h"
#include "buffers/poisons.h"
#include "buffers/storage.h"
#include "buffers/value.h"
#include "cases/ownership.h"
#include "cases/verdict.h"
#include "elements/type.h"

#include <stdalign.h>

/* After this many single elements, a body is taken to be looping over the whole buffer. */
enum { MOST_SINGLE_TRANSFERS = 16 };

ct_buffer *ct_alloc(const ct_type *type, size_t count)
{
    return &ct_storage_create(type, count, CT_ROLE_WRITABLE)->buffer;
}

ct_buffer *ct_scratch(size_t bytes)
{
    static const ct_lane lane = {.name = "", .scalar = CT_UINT8};
    static const ct_type byte = {
        .name = "byte", .size = 1, .alignment = 1, .lane_count = 1, .lanes = &lane};
    return &ct_storage_create(&byte, bytes, CT_ROLE_SCRATCH)->buffer;
}

ct_buffer *ct_from(const ct_type *type, size_t count, const void *elements)
{
    ct_storage *storage = ct_storage_create(type, count, CT_ROLE_INPUT);
    if (count && !elements)
        ct_misuse("ct_from needs %zu elements, and got NULL", count);
    if (count)
        memcpy(ct_write(&storage->buffer), elements, storage->bytes);
    return &storage->buffer;
}

ct_buffer *ct_copy(ct_buffer *buffer)
{
    return &ct_storage_copy(ct_storage_of(buffer))->buffer;
}

ct_buffer *ct_slice(ct_buffer *buffer, size_t begin, size_t end)
{
    ct_storage *storage = ct_storage_of(buffer);
    if (begin > end || end > buffer->count)
        ct_misuse("there is no slice [%td, %td) in a buffer of %zu x %s", (ptrdiff_t)begin,
                  (ptrdiff_t)end, buffer->count, buffer->type->name);
    return &ct_storage_slice(storage, begin, end)->buffer;
}

/* The addresses are filled in at each launch, as a buffer can move between two. */
ct_buffer *ct_pointers(size_t count, ct_buffer *const *buffers)
{
    static const ct_lane lane = {.name = "", .scalar = CT_UINT64};
    static const ct_type pointer = {.name = "pointer",
                                    .size = sizeof(void *),
                                    .alignment = alignof(void *),
                                    .lane_count = 1,
                                    .lanes = &lane};
    ct_storage *storage = ct_storage_create(&pointer, count, CT_ROLE_INPUT);
    if (count && !buffers)
        ct_misuse("ct_pointers needs %zu buffers, and got NULL", count);
    ct_buffer **pointees = ct_own_memory(storage->bytes, alignof(ct_buffer *));
    for (size_t index = 0; index < count; ++index)
        pointees[index] = buffers[index] ? &ct_storage_of(buffers[index])->buffer : NULL;
    storage->pointees = pointees;
    return &storage->buffer;
}

ct_buffer *ct_in_out(ct_buffer *buffer)
{
    ct_storage *storage = ct_storage_of(buffer);
    if (storage->role == CT_ROLE_INPUT)
        storage->role = CT_ROLE_WRITABLE;
    return buffer;
}

ct_buffer *ct_misalign(ct_buffer *buffer, size_t bytes)
{
    ct_storage *storage = ct_storage_whole_of(buffer, "be moved");
    if (bytes % buffer->type->alignment != 0)
        ct_misuse("ct_misalign: %zu bytes is no multiple of the alignment of %s, %zu", bytes,
                  buffer->type->name, buffer->type->alignment);
    if (bytes % CT_MEMORY_ALIGNMENT != storage->misalignment)
        ct_storage_leave_device(storage);
    storage->misalignment = bytes % CT_MEMORY_ALIGNMENT;
    return buffer;
}

/* What follows may be called from several threads of a test at once. Only a call that has to move
 * data takes the lock. */

static void note_reading(const ct_storage *whole)
{
    if (whole->is_untouched)
        ct_poison_note_read(whole->poison);
}

static char *readable(const ct_storage *storage)
{
    ct_storage *whole = storage->whole;
    if (!whole->host_is_current) {
        ct_storage_lock();
        note_reading(whole);
        ct_storage_on_host(whole);
        ct_storage_unlock();
    }
    return whole->host + storage->offset;
}

static inline char *writable(const ct_storage *storage)
{
    ct_storage *whole = storage->whole;
    if (!whole->host_is_only_copy) {
        ct_storage_lock();
        ct_storage_on_host(whole);
        ct_storage_host_changed(whole);
        ct_storage_unlock();
    }
    return whole->host + storage->offset;
}

const void *ct_read(ct_buffer *buffer)
{
    ct_storage *storage = ct_storage_of(buffer);
    const char *elements = readable(storage);
    ct_undefined_before_reading_all(storage);
    return elements;
}

/* What the test writes through the pointer cannot be seen, so all of it counts as defined. */
void *ct_write(ct_buffer *buffer)
{
    ct_storage *storage = ct_storage_of(buffer);
    char *elements = writable(storage);
    if (storage->whole == storage)
        ct_undefined_after_data(storage);
    else
        ct_undefined_after_store(storage, 0, buffer->count * buffer->type->lane_count);
    return elements;
}

static size_t offset_of(const ct_storage *storage, size_t index)
{
    if (index >= storage->buffer.count)
        ct_misuse("there is no element [%td] in a buffer of %zu x %s", (ptrdiff_t)index,
                  storage->buffer.count, storage->buffer.type->name);
    return index * storage->buffer.type->size;
}

/* Whether to move one element and leave the buffer on the device. If so, the lock is held. Only the
 * host's copy tells threads what is undefined. */
static bool begin_single_transfer(ct_storage *whole)
{
    if (whole->host_is_current || !ct_storage_is_large(whole) || ct_watch_follows_undefined())
        return false;
    ct_storage_lock();
    if (!whole->host_is_current && whole->single_transfers++ < MOST_SINGLE_TRANSFERS)
        return true;
    ct_storage_unlock();
    return false;
}

static ct_value element_at(ct_storage *storage, size_t index)
{
    const ct_type *type = storage->buffer.type;
    const size_t offset = offset_of(storage, index);
    if (!begin_single_transfer(storage->whole))
        return (ct_value){type, readable(storage) + offset};
    note_reading(storage->whole);
    const ct_value element = ct_value_allocate(type);
    ct_storage_peek(storage, offset, type->size, element.bytes);
    ct_storage_unlock();
    return element;
}

/* `first` and `count` are the lanes that the test reads. */
__attribute__((noinline)) static ct_value checked_element_at(ct_storage *storage, size_t index,
                                                             size_t first, size_t count)
{
    const ct_value element = element_at(storage, index);
    ct_undefined_before_read(storage, first, count);
    return element;
}

/* A reference calls this for each element, so the usual case makes no further call. */
static inline ct_value defined_element_at(ct_storage *storage, size_t index, size_t first,
                                          size_t count)
{
    const ct_storage *whole = storage->whole;
    if (whole->host_is_current && !whole->undefined.may_have_any)
        return (ct_value){storage->buffer.type,
                          whole->host + storage->offset + offset_of(storage, index)};
    return checked_element_at(storage, index, first, count);
}

ct_value ct_get(ct_buffer *buffer, size_t index)
{
    ct_storage *storage = ct_storage_of(buffer);
    const size_t lanes = buffer->type->lane_count;
    return defined_element_at(storage, index, index * lanes, lanes);
}

__attribute__((noinline)) static void set_element(ct_storage *storage, size_t index, ct_value value)
{
    const ct_type *type = storage->buffer.type;
    const size_t offset = offset_of(storage, index);
    ct_value_required(value);
    if (storage->whole->host_is_only_copy || !begin_single_transfer(storage->whole)) {
        ct_value_assign((ct_value){type, writable(storage) + offset}, value);
        ct_undefined_after_store(storage, index * type->lane_count, type->lane_count);
        return;
    }
    const ct_value element = ct_convert(type, value);
    ct_memory_upload(ct_storage_on_device(storage) + offset, element.bytes, type->size);
    ct_storage_device_changed(storage->whole);
    ct_storage_unlock();
}

/* As for reading, the usual case only copies. */
void ct_set(ct_buffer *buffer, size_t index, ct_value value)
{
    ct_storage *storage = ct_storage_of(buffer);
    const ct_storage *whole = storage->whole;
    if (whole->host_is_only_copy && !whole->undefined.may_have_any && value.type == buffer->type &&
        ct_arena_element_is_fresh(value.bytes))
        memmove(whole->host + storage->offset + offset_of(storage, index), value.bytes,
                value.type->size);
    else
        set_element(storage, index, value);
}

double ct_load(ct_buffer *buffer, size_t index)
{
    ct_storage *storage = ct_storage_of(buffer);
    const ct_lane *lane = &buffer->type->lanes[index % buffer->type->lane_count];
    const char *element =
        defined_element_at(storage, index / buffer->type->lane_count, index, 1).bytes;
    return (double)ct_lane_to_number(lane->scalar, ct_lane_read(lane, element));
}

void ct_store(ct_buffer *buffer, size_t index, long double number)
{
    ct_storage *storage = ct_storage_of(buffer);
    const ct_lane *lane = &buffer->type->lanes[index % buffer->type->lane_count];
    const size_t offset = offset_of(storage, index / buffer->type->lane_count);
    ct_lane_write(lane, writable(storage) + offset, ct_lane_from_number(lane->scalar, number));
    ct_undefined_after_store(storage, index, 1);
}
