#include "buffers/storage.h"

#include "backends/backend.h"
#include "backends/memory.h"
#include "buffers/arena.h"
#include "buffers/poisons.h"
#include "buffers/value.h"
#include "cases/current.h"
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
    unplaced_bytes += storage->bytes;
}

static void destroy(void *object)
{
    ct_storage *storage = object;
    release_device(storage);
    live_bytes -= storage->bytes;
    unplaced_bytes -= storage->bytes;
    if (storage->began_as_poison)
        ct_poison_give(storage->poison);
    storage->is_alive = false;
    ct_arena_free(storage->host);
    ct_arena_free(storage);
    ct_storage_unlock();
}

CT_NORETURN_ static void skip_for_memory(size_t bytes, const char *where, size_t available)
{
    ct_skip("%zu bytes do not fit in %s memory, of which %zu are free", bytes, where, available);
}

static void require_room(const ct_type *type, size_t count)
{
    if (count > (SIZE_MAX / 4) / type->size)
        ct_skip("%zu elements of %zu bytes do not fit in any memory", count, type->size);
    const size_t bytes = count * type->size, limit = ct_run_settings.memory_limit;
    if (limit && live_bytes + bytes > limit)
        ct_skip("%zu bytes of buffers are over the --memory-limit of %zu", live_bytes + bytes,
                limit);
    if (unplaced_bytes + bytes >= HUGE_BYTES && unplaced_bytes + bytes > ct_pool_available())
        skip_for_memory(unplaced_bytes + bytes, ct_on_gpu() ? "device" : "host",
                        ct_pool_available());
}

ct_storage *ct_storage_create(const ct_type *type, size_t count, ct_role role)
{
    ct_type_required(type);
    ct_require_case();
    if (count > SIZE_MAX / 2)
        ct_misuse("a buffer cannot have %td elements", (ptrdiff_t)count);
    require_room(type, count);

    ct_scope *scope = ct_current_scope();
    const uint64_t ordinal = scope->buffers++;
    const int depth = ct_current.position->iteration.count;
    ct_storage *storage =
        ct_arena_allocate(CT_ARENA_BUFFERS, sizeof *storage, alignof(ct_storage), depth);
    if (!storage)
        skip_for_memory(sizeof *storage, "host", ct_host_memory_available());
    const bool is_poison = role != CT_ROLE_INPUT;
    *storage = (ct_storage){.buffer = {type, count},
                            .is_alive = true,
                            .depth = depth,
                            .role = role,
                            .bytes = count * type->size,
                            .poison = is_poison ? ct_poison_take(scope->turn + 7 * ordinal) : 0,
                            .began_as_poison = is_poison,
                            .is_untouched = is_poison,
                            .guard_key = ct_hash(~scope->key, ordinal)};
    live_bytes += storage->bytes;
    unplaced_bytes += storage->bytes;
    ct_own(storage, destroy);
    return storage;
}

ct_storage *ct_storage_copy(ct_storage *original)
{
    const ct_buffer *shape = &original->buffer;
    ct_storage *copy = ct_storage_create(shape->type, shape->count, CT_ROLE_WRITABLE);
    /* With poison of its own, it cannot pass for its original. */
    if (original->is_untouched)
        return copy;
    ct_poison_give(copy->poison);
    if (original->began_as_poison)
        ct_poison_share(original->poison);
    copy->poison = original->poison;
    copy->began_as_poison = original->began_as_poison;
    copy->is_untouched = false;
    if (original->recipe && !original->host_is_current && !original->device_is_current)
        copy->recipe = original->recipe;
    else
        ct_storage_assign(copy, original);
    return copy;
}

ct_storage *ct_storage_of(ct_buffer *buffer)
{
    if (!buffer)
        ct_misuse("a buffer is needed here, and this one is NULL");
    ct_storage *storage = (ct_storage *)buffer;
    if (!storage->is_alive)
        ct_misuse("this buffer was freed when the iteration or case that made it ended\n"
                  "  to keep data, allocate a buffer before the loop and copy into that");
    return storage;
}

bool ct_storage_is_large(const ct_storage *storage)
{
    return storage->bytes > CT_SMALL_BYTES;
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

/* Each buffer has its own bytes, so a kernel that copies one guard zone to another is caught. */
void ct_storage_guards(const ct_storage *storage, char *bytes)
{
    const size_t length = storage->front + storage->back;
    for (size_t at = 0; at < length; at += sizeof(uint64_t)) {
        /* No byte is 0 or 0xff, which stray writes so often are. */
        const uint64_t word = (ct_hash(storage->guard_key, at) | UINT64_C(0x1010101010101010)) &
                              UINT64_C(0xf7f7f7f7f7f7f7f7);
        if (length - at >= sizeof word)
            memcpy(bytes + at, &word, sizeof word);
        else
            memcpy(bytes + at, &word, length - at);
    }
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

    const size_t bytes = shift + storage->front + storage->bytes + storage->back;
    storage->block = ct_pool_take(bytes, fence != CT_FENCE_NONE);
    if (!storage->block.start)
        skip_for_memory(bytes, ct_on_gpu() ? "device" : "host", ct_pool_available());
    const size_t offset =
        fence == CT_FENCE_END ? storage->block.bytes - storage->bytes : shift + storage->front;
    storage->device = storage->block.start + offset;
    unplaced_bytes -= storage->bytes;
}

/* Sends both guard zones, with the contents between them if there are any to send. */
static void upload_with_guards(ct_storage *storage, const char *contents)
{
    const size_t front = storage->front, back = storage->back;
    const size_t between = contents ? storage->bytes : 0;
    char *image = ct_reallocate(NULL, front + between + back);
    ct_storage_guards(storage, image);
    if (contents) {
        memmove(image + front + between, image + front, back);
        memcpy(image + front, contents, between);
        ct_memory_upload(storage->device - front, image, front + between + back);
    } else {
        ct_memory_upload(storage->device - front, image, front);
        ct_memory_upload(storage->device + storage->bytes, image + front, back);
    }
    free(image);
}

char *ct_storage_on_device(ct_storage *storage)
{
    if (storage->device_is_current)
        return storage->device;
    if (!storage->device)
        place(storage);
    storage->is_untouched = storage->host_is_only_copy = false;
    const bool is_poison = !storage->host_is_current && !storage->recipe;
    if (is_poison && ct_run_settings.buffers == CT_BUFFERS_UNWRITTEN) {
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
    storage->device_is_current = true;
    storage->has_checksum = false;
    return storage->device;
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
        skip_for_memory(storage->bytes, "host", ct_host_memory_available());
    storage->host = memory;
}

char *ct_storage_on_host(ct_storage *storage)
{
    if (storage->host_is_current)
        return storage->host;
    if (!storage->host)
        allocate_host(storage);
    if (storage->recipe && ct_storage_is_large(storage))
        ct_storage_on_device(storage);
    if (storage->device_is_current) {
        ct_memory_download(storage->host, storage->device, storage->bytes);
        ct_storage_wait();
    } else if (storage->recipe) {
        ct_recipe_run(storage->recipe, storage->host);
    } else {
        memset(storage->host, storage->poison, storage->bytes);
    }
    storage->host_is_current = true;
    return storage->host;
}

void ct_storage_host_changed(ct_storage *storage)
{
    storage->recipe = NULL;
    storage->device_is_current = storage->is_untouched = false;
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

void ct_storage_assign(ct_storage *to, ct_storage *from)
{
    if (from->is_untouched && to->began_as_poison) {
        to->host_is_current = to->host_is_only_copy = to->device_is_current = false;
        to->recipe = NULL;
    } else if (ct_storage_is_large(from) && !from->host_is_current) {
        const char *source = ct_storage_on_device(from);
        ct_memory_copy(ct_storage_on_device(to), source, from->bytes);
        ct_storage_device_changed(to);
    } else {
        const char *source = ct_storage_on_host(from);
        memcpy(ct_storage_on_host(to), source, from->bytes);
        ct_storage_host_changed(to);
    }
}

void ct_storage_peek(ct_storage *storage, size_t offset, size_t bytes, void *to)
{
    if (storage->host_is_current || !ct_storage_is_large(storage)) {
        memcpy(to, ct_storage_on_host(storage) + offset, bytes);
    } else {
        ct_memory_download(to, ct_storage_on_device(storage) + offset, bytes);
        ct_storage_wait();
    }
}
