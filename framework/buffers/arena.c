#include "buffers/arena.h"

#include "cases/case.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum { GRANULE_BYTES = CT_ARENA_GRANULE_BYTES };
enum { SLOT_BYTES = 256 * 1024, SLOT_GRANULES = SLOT_BYTES / GRANULE_BYTES };

/* The kernel frees a page table only when all that it maps goes at once. */
enum { PAGE_TABLE_BYTES = 2 << 20, PAGE_TABLE_SLOTS = PAGE_TABLE_BYTES / SLOT_BYTES };

#define RING_BYTES ((size_t)64 << 30)

/* Under `ulimit -v`, a ring takes this share of the limit. */
enum { SHARES_OF_LIMIT = 32 };

/* Mapped slots of a ring: one that small blocks share, or as many as one large block needs. */
typedef struct {
    size_t first_slot, slot_count;
    bool is_shared, takes_more;
    size_t used_bytes, live_blocks;
    /* A bit for each granule of a shared chunk that is in use. A clear bit follows each block. */
    _Atomic uint64_t in_use[SLOT_GRANULES / 64];
} chunk;

typedef struct {
    int protection_when_freed;
    bool is_reserved;
    char *start;
    _Atomic size_t slot_count;
    size_t next_slot;
    chunk **slots;
    chunk *filling[CT_MAX_LOOPS + 1];
} ring;

static ring rings[] = {[CT_ARENA_BUFFERS] = {.protection_when_freed = PROT_READ},
                       [CT_ARENA_ELEMENTS] = {.protection_when_freed = PROT_NONE}};

_Atomic uint64_t ct_arena_fresh;

static size_t round_up(size_t number, size_t step)
{
    return (number + step - 1) / step * step;
}

static char *map(char *start, size_t bytes, int protection, int flags)
{
    char *mapped = mmap(start, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
    return mapped == MAP_FAILED ? NULL : mapped;
}

static void reserve(ring *self)
{
    self->is_reserved = true;
    struct rlimit limit;
    size_t bytes = RING_BYTES;
    while (getrlimit(RLIMIT_AS, &limit) == 0 && bytes > limit.rlim_cur / SHARES_OF_LIMIT)
        bytes /= 2;
    for (; bytes >= PAGE_TABLE_BYTES; bytes /= 2) {
        char *start = map(NULL, bytes + PAGE_TABLE_BYTES, self->protection_when_freed, 0);
        if (!start)
            continue;
        self->start = start + -(uintptr_t)start % PAGE_TABLE_BYTES;
        self->slots = calloc(bytes / SLOT_BYTES, sizeof(chunk *));
        self->slot_count = self->slots ? bytes / SLOT_BYTES : 0;
        return;
    }
}

static bool are_free(const ring *self, size_t first, size_t end)
{
    while (first < end && !self->slots[first])
        ++first;
    return first == end;
}

static void drop_pages(const ring *self, size_t first, size_t end)
{
    const size_t table_first = first / PAGE_TABLE_SLOTS * PAGE_TABLE_SLOTS;
    const size_t table_end = round_up(end, PAGE_TABLE_SLOTS);
    first = are_free(self, table_first, first) ? table_first : first;
    end = are_free(self, end, table_end) ? table_end : end;
    map(self->start + first * SLOT_BYTES, (end - first) * SLOT_BYTES, self->protection_when_freed,
        MAP_FIXED);
}

static void remove_if_unused(ring *self, chunk *unused)
{
    if (unused->takes_more || unused->live_blocks)
        return;
    const size_t end = unused->first_slot + unused->slot_count;
    for (size_t slot = unused->first_slot; slot < end; ++slot)
        self->slots[slot] = NULL;
    drop_pages(self, unused->first_slot, end);
    free(unused);
}

/* Moves next_slot on to `count` free slots, going round the ring at most once. */
static bool find_slots(ring *self, size_t count)
{
    for (size_t tried = 0; count <= self->slot_count / 4 && tried < self->slot_count; ++tried) {
        if (self->next_slot + count > self->slot_count)
            self->next_slot = 0;
        if (are_free(self, self->next_slot, self->next_slot + count))
            return true;
        self->next_slot += 1;
    }
    return false;
}

static chunk *add_chunk(ring *self, size_t count)
{
    chunk *added = find_slots(self, count) ? calloc(1, sizeof *added) : NULL;
    if (!added)
        return NULL;
    added->first_slot = self->next_slot;
    added->slot_count = count;
    if (!map(self->start + added->first_slot * SLOT_BYTES, count * SLOT_BYTES,
             PROT_READ | PROT_WRITE, MAP_FIXED | MAP_POPULATE)) {
        remove_if_unused(self, added);
        return NULL;
    }
    do
        self->slots[self->next_slot++] = added;
    while (--count > 0);
    return added;
}

/* Only one thread at a time changes the bits, while others may read them. */
static uint64_t word_of(const chunk *shared, size_t granule)
{
    return atomic_load_explicit(&shared->in_use[granule / 64], memory_order_relaxed);
}

static void flip(chunk *shared, size_t first, size_t end)
{
    while (first < end) {
        const size_t count = end - first < 64 - first % 64 ? end - first : 64 - first % 64;
        const uint64_t bits = UINT64_MAX >> (64 - count) << first % 64;
        atomic_store_explicit(&shared->in_use[first / 64], word_of(shared, first) ^ bits,
                              memory_order_relaxed);
        first += count;
    }
}

static size_t end_of_block(const chunk *shared, size_t granule)
{
    uint64_t clear;
    while (!(clear = ~word_of(shared, granule) >> granule % 64))
        granule += 64 - granule % 64;
    return granule + (size_t)__builtin_ctzll(clear);
}

static void extend_fresh(const char *block, size_t bytes)
{
    uintptr_t start = ct_arena_fresh / CT_ARENA_FRESH_LIMIT;
    if (start / SLOT_BYTES != (uintptr_t)block / SLOT_BYTES)
        start = (uintptr_t)block;
    ct_arena_fresh =
        start * CT_ARENA_FRESH_LIMIT + ((uintptr_t)block + bytes - start) / GRANULE_BYTES;
}

static char *allocate_shared(ring *self, size_t bytes, size_t alignment, int depth)
{
    chunk *shared = self->filling[depth];
    if (!shared || round_up(shared->used_bytes, alignment) + bytes + GRANULE_BYTES > SLOT_BYTES) {
        if (shared) {
            shared->takes_more = false;
            remove_if_unused(self, shared);
        }
        shared = self->filling[depth] = add_chunk(self, 1);
        if (!shared)
            return NULL;
        shared->is_shared = shared->takes_more = true;
    }
    const size_t offset = round_up(shared->used_bytes, alignment);
    flip(shared, offset / GRANULE_BYTES, (offset + bytes) / GRANULE_BYTES);
    shared->used_bytes = offset + bytes + GRANULE_BYTES;
    shared->live_blocks += 1;
    char *block = self->start + shared->first_slot * SLOT_BYTES + offset;
    if (self == &rings[CT_ARENA_ELEMENTS])
        extend_fresh(block, bytes);
    return block;
}

static char *allocate_alone(ring *self, size_t bytes)
{
    chunk *own = add_chunk(self, round_up(bytes, SLOT_BYTES) / SLOT_BYTES);
    if (!own)
        return NULL;
    own->live_blocks = 1;
    return self->start + own->first_slot * SLOT_BYTES;
}

void *ct_arena_allocate(ct_arena arena, size_t bytes, size_t alignment, int depth)
{
    ring *self = &rings[arena];
    if (!self->is_reserved)
        reserve(self);
    bytes = round_up(bytes ? bytes : 1, GRANULE_BYTES);
    alignment = round_up(alignment, GRANULE_BYTES);
    void *block = bytes <= SLOT_BYTES / 2 ? allocate_shared(self, bytes, alignment, depth)
                                          : allocate_alone(self, bytes);
    return block || posix_memalign(&block, alignment, bytes) == 0 ? block : NULL;
}

static ring *ring_of(const void *address, size_t *offset)
{
    for (ring *self = rings; self < rings + sizeof rings / sizeof *rings; ++self) {
        const size_t bytes = self->slot_count * SLOT_BYTES;
        if (bytes && (*offset = (uintptr_t)address - (uintptr_t)self->start) < bytes)
            return self;
    }
    return NULL;
}

void ct_arena_free(void *block)
{
    size_t offset = 0;
    ring *self = ring_of(block, &offset);
    if (!self) {
        free(block);
        return;
    }
    ct_arena_fresh = 0;
    chunk *holder = self->slots[offset / SLOT_BYTES];
    const size_t granule = offset % SLOT_BYTES / GRANULE_BYTES;
    if (holder->is_shared)
        flip(holder, granule, end_of_block(holder, granule));
    holder->live_blocks -= 1;
    remove_if_unused(self, holder);
}

bool ct_arena_element_is_freed(const void *address)
{
    const ring *self = &rings[CT_ARENA_ELEMENTS];
    const size_t bytes = self->slot_count * SLOT_BYTES;
    const size_t offset = bytes ? (uintptr_t)address - (uintptr_t)self->start : 0;
    if (offset >= bytes)
        return false;
    const chunk *holder = self->slots[offset / SLOT_BYTES];
    const size_t granule = offset % SLOT_BYTES / GRANULE_BYTES;
    return !holder || (holder->is_shared && !(word_of(holder, granule) >> granule % 64 & 1));
}
