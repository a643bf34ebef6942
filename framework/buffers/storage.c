#include "buffers/storage.h"

#include "backends/backend.h"
#include "backends/memory.h"
#include "buffers/arena.h"
#include "buffers/layout.h"
#include "buffers/poisons.h"
#include "buffers/value.h"
#include "cases/current.h"
#include "cases/doubts.h"
#include "cases/ownership.h"
#include "cases/verdict.h"
#include "elements/type.h"
#include "support/host_memory.h"

#include <pthread.h>
#include <stdalign.h>
#include <stdlib.h>

enum { GUARD_BYTES = 256 };

/* From this size on, it is worth asking how much memory is free. */
#define HUGE_BYTES ((size_t)2 << 30)
#define HUGE_HOST_BYTES ((size_t)64 << 20)

/* The bytes of every live buffer, and of those that have no place on the device yet. */
static size_t live_bytes, unplaced_bytes;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local bool holds_lock;

/* Defined only in a program that is built with AddressSanitizer. */
/* NOLINTNEXTLINE(*-reserved-identifier, cert-dcl*, readability-identifier-naming) */
__attribute__((weak)) int __asan_address_is_poisoned(const volatile void *address);

void ct_storage_lock(void)
{
    if (!holds_lock)
        pthread_mutex_lock(&lock);
    holds_lock = true;
}

void ct_storage_unlock(void)
{
    if (holds_lock)
        pthread_mutex_unlock(&lock);
    holds_lock = false;
}

static void release_device(ct_storage *storage)
{
    if (!storage->device)
        return;
    ct_pool_give(storage->block);
    storage->device = NULL;
    storage->device_is_current = false;
    unplaced_bytes += storage->span;
}

static void destroy_handle(void *object)
{
    ct_storage *storage = object;
    storage->is_alive = false;
    ct_arena_free(storage);
    ct_storage_unlock();
}

static void destroy(void *object)
{
    ct_storage *storage = object;
    release_device(storage);
    live_bytes -= storage->span;
    unplaced_bytes -= storage->span;
    if (storage->began_as_poison)
        ct_poison_give(storage->taken_poison);
    ct_undefined_free(&storage->undefined);
    ct_arena_free(storage->host);
    destroy_handle(storage);
}

static void require_room(size_t bytes)
{
    const size_t limit = ct_run_settings.memory_limit;
    if (limit && live_bytes + bytes > limit)
        ct_skip("%zu bytes of buffers are over the --memory-limit of %zu", live_bytes + bytes,
                limit);
    if (unplaced_bytes + bytes >= HUGE_BYTES && unplaced_bytes + bytes > ct_pool_available())
        ct_out_of_memory(unplaced_bytes + bytes, ct_on_gpu() ? "device" : "host",
                         ct_pool_available());
}

static ct_storage *allocate_handle(void)
{
    ct_storage *storage = ct_arena_allocate(CT_ARENA_BUFFERS, sizeof *storage, alignof(ct_storage),
                                            ct_current.position->iteration.count);
    if (!storage)
        ct_out_of_memory(sizeof *storage, "host", ct_host_memory_available());
    return storage;
}

ct_storage *ct_storage_create(const ct_type *type, size_t count, ct_role role)
{
    ct_type_required(type);
    ct_require_case();
    if (count > SIZE_MAX / 2)
        ct_misuse("a buffer cannot have %td elements", (ptrdiff_t)count);
    if (count > (SIZE_MAX / 4) / type->size)
        ct_misuse("%zu elements of %zu bytes do not fit in any memory", count, type->size);
    require_room(count * type->size);

    ct_scope *scope = ct_current_scope();
    const uint64_t ordinal = scope->buffers++;
    ct_storage *storage = allocate_handle();
    const bool is_poison = role != CT_ROLE_INPUT;
    const uint8_t poison = is_poison ? ct_poison_take(scope->turn + 7 * ordinal) : 0;
    *storage = (ct_storage){.buffer = ct_layout_flat(type, count),
                            .is_alive = true,
                            .role = role,
                            .whole = storage,
                            .bytes = count * type->size,
                            .depth = ct_current.position->iteration.count,
                            .span = count * type->size,
                            .poison = poison,
                            .taken_poison = poison,
                            .began_as_poison = is_poison,
                            .is_untouched = is_poison,
                            .holds_only_poison = is_poison,
                            .guard_key = ct_hash(~scope->key, ordinal)};
    live_bytes += storage->span;
    unplaced_bytes += storage->span;
    ct_own(storage, destroy);
    return storage;
}

ct_storage *ct_storage_create_for(ct_storage *original, size_t count)
{
    const ct_storage *whole = original->whole;
    ct_storage *storage = ct_storage_create(whole->buffer.type, count, CT_ROLE_WRITABLE);
    /* With poison of its own, it cannot pass for its original. */
    if (whole->is_untouched)
        return storage;
    ct_poison_give(storage->taken_poison);
    if (whole->began_as_poison)
        ct_poison_share(whole->taken_poison);
    storage->poison = whole->poison;
    storage->taken_poison = whole->taken_poison;
    storage->began_as_poison = whole->began_as_poison;
    storage->is_untouched = storage->holds_only_poison = false;
    return storage;
}

ct_storage *ct_storage_copy(ct_storage *original)
{
    const ct_storage *whole = original->whole;
    ct_storage *copy = ct_storage_create_for(original, original->buffer.count);
    if (original == whole || !whole->is_scattered)
        ct_storage_lay_out(copy, &original->buffer, original == whole ? whole->span : copy->bytes);
    if (whole->pointees)
        copy->pointees = whole->pointees + original->offset / sizeof(void *);
    if (original == whole && whole->recipe && !whole->host_is_current && !whole->device_is_current)
        copy->recipe = whole->recipe;
    else if (!whole->is_untouched)
        ct_storage_assign(copy, original);
    return copy;
}

ct_storage *ct_storage_slice(ct_storage *storage, size_t begin, size_t end)
{
    const ct_buffer *outer = &storage->buffer;
    ct_buffer part = ct_layout_flat(outer->type, end - begin);
    part.strides[0] = outer->strides[outer->rank - 1];
    const size_t row = outer->count ? outer->count / outer->shape[0] : 0;
    if (row && begin % row == 0 && end % row == 0) {
        part = *outer;
        part.count = end - begin;
        part.shape[0] = part.count / row;
    }
    ct_storage *slice = allocate_handle();
    *slice = (ct_storage){.buffer = part,
                          .is_alive = true,
                          .role = storage->role,
                          .whole = storage->whole,
                          .offset = storage->offset + begin * part.type->size,
                          .bytes = part.count * part.type->size};
    ct_own(slice, destroy_handle);
    return slice;
}

void ct_storage_refuse(const ct_buffer *buffer)
{
    if (!buffer)
        ct_misuse("a buffer is needed here, and this one is NULL");
    ct_misuse("this buffer was freed when the iteration or case that made it ended\n"
              "  to keep data, allocate a buffer before the loop and copy into that");
}

ct_storage *ct_storage_whole_of(ct_buffer *buffer, const char *deed)
{
    ct_storage *storage = ct_storage_of(buffer);
    if (storage->whole != storage)
        ct_misuse("a slice cannot %s; do that to the whole buffer", deed);
    return storage;
}

bool ct_storage_is_large(const ct_storage *storage)
{
    return storage->whole->bytes > CT_SMALL_BYTES && !storage->whole->is_scattered;
}

char *ct_storage_address(const ct_storage *storage, size_t index)
{
    const ct_storage *whole = storage->whole;
    const size_t size = whole->buffer.type->size, offset = storage->offset + index * size;
    if (!whole->is_scattered)
        return whole->device + offset;
    if (offset == whole->bytes)
        return whole->device + whole->span;
    return whole->device + ct_layout_place(&whole->buffer, offset / size) * size;
}

void ct_storage_wait(void)
{
    ct_fault fault = {0};
    if (ct_backend_finish(&fault))
        return;
    if (fault.is_skip)
        ct_skip_unsupported("%s", fault.text);
    ct_misuse("%s", fault.text);
}

static void write_pattern(uint64_t key, char *bytes, size_t length)
{
    for (size_t at = 0; at < length; at += sizeof(uint64_t)) {
        /* No byte is 0 or 0xff, which stray writes so often are. */
        const uint64_t word =
            (ct_hash(key, at) | UINT64_C(0x1010101010101010)) & UINT64_C(0xf7f7f7f7f7f7f7f7);
        if (length - at >= sizeof word)
            memcpy(bytes + at, &word, sizeof word);
        else
            memcpy(bytes + at, &word, length - at);
    }
}

/* Each buffer has its own bytes, so a kernel that copies one guard zone to another is caught. */
void ct_storage_guards(const ct_storage *storage, char *bytes)
{
    write_pattern(storage->guard_key, bytes, storage->front + storage->back);
}

static bool has_only_floats(const ct_storage *storage)
{
    return ct_type_float_lanes(storage->buffer.type) == storage->buffer.type->lane_count;
}

/* A maximum passes over NaN, and a product with 0 over any number, so the poisons take turns. */
void ct_storage_gaps(const ct_storage *storage, char *bytes)
{
    const bool is_nan = has_only_floats(storage) && storage->guard_key >> 63;
    if (storage->gaps_are_poison)
        memset(bytes, is_nan ? CT_NAN_POISON : ct_poison_byte(storage->guard_key), storage->span);
    else
        write_pattern(~storage->guard_key, bytes, storage->span);
}

/* A test that has read the poison may count on it, and a second run needs one that differs. */
void ct_storage_start_as_nan(ct_storage *storage)
{
    if (!storage->is_untouched || !has_only_floats(storage) ||
        ct_poison_was_read(storage->poison) || ct_doubts_in_second_run() ||
        ct_current_scope()->schedule_turn % 3 != 0)
        return;
    storage->poison = CT_NAN_POISON;
    storage->host_is_current = false;
}

static size_t alignment_of(const ct_storage *storage)
{
    const size_t alignment = storage->buffer.type->alignment;
    return alignment > CT_MEMORY_ALIGNMENT ? alignment : CT_MEMORY_ALIGNMENT;
}

static void place(ct_storage *storage)
{
    const ct_fence fence = ct_run_settings.fence;
    const size_t shift = fence == CT_FENCE_NONE ? storage->misalignment : 0;
    size_t guard = 0;
    if (ct_run_settings.buffers == CT_BUFFERS_GUARDED)
        guard = (2 * storage->buffer.type->size + GUARD_BYTES - 1) / GUARD_BYTES * GUARD_BYTES;
    storage->front = fence == CT_FENCE_START ? 0 : guard;
    storage->back = fence == CT_FENCE_END ? 0 : guard;

    const size_t bytes = shift + storage->front + storage->span + storage->back;
    storage->block = ct_pool_take(bytes, fence != CT_FENCE_NONE);
    if (!storage->block.start)
        ct_out_of_memory(bytes, ct_on_gpu() ? "device" : "host", ct_pool_available());
    const size_t offset =
        fence == CT_FENCE_END ? storage->block.bytes - storage->span : shift + storage->front;
    storage->device = storage->block.start + offset;
    unplaced_bytes -= storage->span;
}

static void write_contents(ct_storage *storage, char *image, const char *contents)
{
    if (!storage->is_scattered) {
        memcpy(image, contents, storage->bytes);
        return;
    }
    storage->gaps_are_poison = storage->role == CT_ROLE_INPUT;
    ct_storage_gaps(storage, image);
    ct_layout_scatter(&storage->buffer, image, contents);
}

/* Sends both guard zones, with the contents between them if there are any to send. */
static void upload_with_guards(ct_storage *storage, const char *contents)
{
    const size_t front = storage->front, back = storage->back;
    const size_t between = contents ? storage->span : 0;
    char *image = ct_reallocate(NULL, front + between + back);
    ct_storage_guards(storage, image);
    if (contents) {
        memmove(image + front + between, image + front, back);
        write_contents(storage, image + front, contents);
        ct_memory_upload(storage->device - front, image, front + between + back);
    } else {
        ct_memory_upload(storage->device - front, image, front);
        ct_memory_upload(storage->device + storage->bytes, image + front, back);
    }
    free(image);
}

static void send_to_device(ct_storage *storage)
{
    if (!storage->device)
        place(storage);
    storage->is_untouched = false;
    storage->host_is_only_copy = false;
    const bool is_poison = !storage->host_is_current && !storage->recipe;
    if (is_poison && storage->began_as_poison && !storage->is_scattered &&
        ct_run_settings.buffers == CT_BUFFERS_UNWRITTEN) {
        /* initcheck tells what was never written only if nothing writes it. */
        if (ct_type_has_padding(storage->buffer.type))
            ct_skip("initcheck takes the padding of %s for data that was never written",
                    storage->buffer.type->name);
    } else if (!ct_storage_is_large(storage)) {
        upload_with_guards(storage, ct_storage_on_host(storage));
    } else {
        upload_with_guards(storage, NULL);
        if (storage->host_is_current)
            ct_memory_upload(storage->device, storage->host, storage->bytes);
        else if (storage->recipe)
            ct_bulk_generate(storage->recipe, storage->device);
        else
            ct_memory_fill(storage->device, storage->poison, storage->bytes);
    }
    ct_undefined_after_upload(storage);
    storage->device_is_current = true;
    storage->has_checksum = storage->holds_only_poison = false;
}

char *ct_storage_on_device(ct_storage *storage)
{
    if (!storage->whole->device_is_current)
        send_to_device(storage->whole);
    return ct_storage_address(storage, 0);
}

static void allocate_host(ct_storage *storage)
{
    const bool fits =
        storage->bytes < HUGE_HOST_BYTES || storage->bytes <= ct_host_memory_available();
    void *memory = NULL;
    /* AddressSanitizer guards malloc's memory, against stray pointers from ct_write too. */
    if (fits && !__asan_address_is_poisoned)
        memory = ct_arena_allocate(CT_ARENA_ELEMENTS, storage->bytes, alignment_of(storage),
                                   storage->depth);
    else if (fits && posix_memalign(&memory, alignment_of(storage), storage->bytes + 1) != 0)
        memory = NULL;
    if (!memory)
        ct_out_of_memory(storage->bytes, "host", ct_host_memory_available());
    storage->host = memory;
}

static void download(ct_storage *storage)
{
    const size_t mark = ct_ownership_mark();
    char *image = storage->is_scattered ? ct_own_memory(storage->span, 1) : storage->host;
    ct_memory_download(image, storage->device, storage->span);
    ct_storage_wait();
    if (storage->is_scattered)
        ct_layout_gather(&storage->buffer, storage->host, image);
    ct_ownership_release(mark);
    ct_undefined_after_download(storage);
}

static void bring_to_host(ct_storage *storage)
{
    if (!storage->host)
        allocate_host(storage);
    if (storage->recipe && ct_storage_is_large(storage))
        ct_storage_on_device(storage);
    if (storage->device_is_current) {
        download(storage);
    } else if (storage->recipe) {
        ct_recipe_run(storage->recipe, storage->host);
    } else {
        memset(storage->host, storage->poison, storage->bytes);
        ct_undefined_after_poison(storage);
    }
    storage->host_is_current = true;
}

char *ct_storage_on_host(ct_storage *storage)
{
    if (!storage->whole->host_is_current)
        bring_to_host(storage->whole);
    return storage->whole->host + storage->offset;
}

void ct_storage_host_changed(ct_storage *storage)
{
    storage->recipe = NULL;
    storage->device_is_current = storage->is_untouched = storage->holds_only_poison = false;
    storage->host_is_only_copy = true;
}

void ct_storage_device_changed(ct_storage *storage)
{
    storage->recipe = NULL;
    storage->host_is_current = storage->host_is_only_copy = false;
    storage->has_checksum = false;
}

void ct_storage_leave_device(ct_storage *storage)
{
    if (storage->device_is_current)
        ct_storage_on_host(storage);
    release_device(storage);
}

/* A scattered buffer travels through the host with its gaps, of which an audit holds two images. */
void ct_storage_lay_out(ct_storage *storage, const ct_buffer *layout, size_t span)
{
    const bool is_scattered = ct_layout_is_scattered(layout);
    if (is_scattered || storage->is_scattered)
        ct_storage_leave_device(storage);
    if (span > storage->span)
        require_room(span - storage->span);
    if (is_scattered && span >= HUGE_HOST_BYTES && span > ct_host_memory_available() / 3)
        ct_out_of_memory(3 * span, "host", ct_host_memory_available());
    live_bytes += span - storage->span;
    unplaced_bytes += span - storage->span;
    storage->buffer = *layout;
    storage->is_scattered = is_scattered;
    storage->span = span;
}

void ct_storage_assign(ct_storage *to, ct_storage *from)
{
    if (from->whole->is_untouched && to->began_as_poison) {
        to->host_is_current = to->host_is_only_copy = to->device_is_current = false;
        to->recipe = NULL;
        to->holds_only_poison = true;
        ct_undefined_after_data(to);
    } else if (ct_storage_is_large(from) && ct_storage_is_large(to) &&
               !from->whole->host_is_current) {
        const char *source = ct_storage_on_device(from);
        ct_memory_copy(ct_storage_on_device(to), source, from->bytes);
        ct_storage_device_changed(to);
    } else {
        /* On a backend that follows undefined values, the question may fetch the whole buffer. */
        const bool has_undefined = ct_undefined_states(from) != NULL;
        ct_storage_peek(from, 0, from->bytes, ct_storage_on_host(to));
        ct_storage_host_changed(to);
        if (has_undefined)
            ct_undefined_after_copy(to, from);
        else
            ct_undefined_after_data(to);
    }
}

void ct_storage_peek(ct_storage *storage, size_t offset, size_t bytes, void *to)
{
    if (storage->whole->host_is_current || !ct_storage_is_large(storage)) {
        memcpy(to, ct_storage_on_host(storage) + offset, bytes);
    } else {
        ct_memory_download(to, ct_storage_on_device(storage) + offset, bytes);
        ct_storage_wait();
    }
}
