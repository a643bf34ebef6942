/* Where a buffer's bytes are. Nothing is allocated, generated or copied until it is needed, so a
 * large buffer that only kernels and checks use never exists on the host. */
#ifndef CT_BUFFERS_STORAGE_H
#define CT_BUFFERS_STORAGE_H

#include "buffers/pool.h"
#include "buffers/undefined.h"
#include "elements/recipe.h"

#include <cuterion/buffer.h>

typedef enum { CT_ROLE_INPUT, CT_ROLE_WRITABLE, CT_ROLE_SCRATCH } ct_role;

/* Up to this size, a buffer travels whole, and is generated and checked on the host. */
enum { CT_SMALL_BYTES = 128 * 1024 };

struct ct_storage {
    ct_buffer buffer;
    /* False once its iteration is over. The test may still hold its address. */
    bool is_alive;
    ct_role role;
    /* The buffer that holds the bytes, and which of them are this one's. Only a slice is not its
     * own `whole`, and a slice uses none of the members that follow. */
    ct_storage *whole;
    size_t offset, bytes;

    /* How many loops were open when it was made. */
    int depth;
    size_t misalignment;
    /* The host's copy is always in the order of indices. A scattered buffer's device copy is not,
     * and takes `span` bytes with its gaps. */
    bool is_scattered;
    size_t span;

    /* The contents while neither copy is current: the recipe's, or else poison. A change to the
     * contents drops the recipe. */
    const ct_recipe *recipe;
    /* The first differs from the one that was taken for the buffer only if it starts as NaN. */
    uint8_t poison, taken_poison;
    bool began_as_poison;
    /* Nothing can have written it: neither the test nor a kernel has had the chance. */
    bool is_untouched;
    /* The same, or it has since been given its poison back. */
    bool holds_only_poison;
    ct_undefined_lanes undefined;

    /* From ct_pointers: what each element points at. */
    ct_buffer *const *pointees;
    /* From ct_sums: a record for each element. */
    struct ct_sum *sums;

    char *host;
    /* Threads of the test read these two without a lock, so each is set after what it promises.
     * With the second, the host's copy can change and nothing else need be told. */
    _Atomic bool host_is_current, host_is_only_copy;

    ct_allocation block;
    char *device;
    bool device_is_current;
    /* The guard zones' lengths, and what their bytes derive from. */
    size_t front, back;
    uint64_t guard_key;
    bool gaps_are_poison;

    /* Of a large buffer's device copy. */
    bool has_checksum;
    uint64_t checksum;
    /* How many single elements have been fetched or sent. */
    int single_transfers;
};

ct_storage *ct_storage_create(const ct_type *type, size_t count, ct_role role);

/* A writable buffer for elements that are taken from `original`, along with any of its poison. */
ct_storage *ct_storage_create_for(ct_storage *original, size_t count);

/* A writable buffer with the same contents. */
ct_storage *ct_storage_copy(ct_storage *original);

/* The elements [begin, end), which must exist. */
ct_storage *ct_storage_slice(ct_storage *storage, size_t begin, size_t end);

CT_NORETURN_ void ct_storage_refuse(const ct_buffer *buffer);

/* Fails the case if the buffer is NULL, or its iteration is over. */
static inline ct_storage *ct_storage_of(ct_buffer *buffer)
{
    ct_storage *storage = (ct_storage *)buffer;
    if (!storage || !storage->is_alive)
        ct_storage_refuse(buffer);
    return storage;
}

/* Also fails it, saying that a slice cannot `deed`, if the buffer is one. */
ct_storage *ct_storage_whole_of(ct_buffer *buffer, const char *deed);

/* Whether work on it is done on the device. That is never so if it is scattered. */
bool ct_storage_is_large(const ct_storage *storage);

/* Each makes that copy current and returns its first element. */
char *ct_storage_on_host(ct_storage *storage);
char *ct_storage_on_device(ct_storage *storage);

/* Where an element is on the device, once the buffer is there. The count gives the end. */
char *ct_storage_address(const ct_storage *storage, size_t index);

/* The calls from here to ct_storage_assign take whole buffers. */

/* Says that one copy has changed, and the other is stale. */
void ct_storage_host_changed(ct_storage *storage);
void ct_storage_device_changed(ct_storage *storage);

/* Gives up the place on the device; the contents stay. */
void ct_storage_leave_device(ct_storage *storage);

/* Takes the shape and strides of `layout`, which cover `span` bytes. */
void ct_storage_lay_out(ct_storage *storage, const ct_buffer *layout, size_t span);

/* Before a launch. In every third iteration, a fresh output of floats gets NaN for its poison,
 * which no arithmetic hides. */
void ct_storage_start_as_nan(ct_storage *storage);

/* What the `span` bytes of a scattered buffer hold wherever no element lies. */
void ct_storage_gaps(const ct_storage *storage, char *bytes);

/* Replaces the contents with those of a buffer or slice of the same size. If that is untouched,
 * this one gets its own poison back. */
void ct_storage_assign(ct_storage *to, ct_storage *from);

/* Copies a few bytes to the host, without fetching the whole of a large buffer. */
void ct_storage_peek(ct_storage *storage, size_t offset, size_t bytes, void *to);

/* What the front and back guard zones hold, one after the other. */
void ct_storage_guards(const ct_storage *storage, char *bytes);

/* Storage and backends serve one thread at a time. A failure can end a case with the lock held, so
 * the holder may take it again, and the end of any buffer releases it. */
void ct_storage_lock(void);
void ct_storage_unlock(void);

/* Waits for the device, and fails the case on an error. */
void ct_storage_wait(void);

#endif
