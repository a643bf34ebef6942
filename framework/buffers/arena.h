/* Memory whose addresses a test holds: buffers and values. malloc would give a freed address to the
 * next request, and a pointer that outlived its iteration would then mean something else. An arena
 * moves on through a ring of 64 GiB of addresses, and gives the pages behind it back. */
#ifndef CT_BUFFERS_ARENA_H
#define CT_BUFFERS_ARENA_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    /* Freed memory keeps its contents for a while, and then reads as zeros. */
    CT_ARENA_BUFFERS,
    /* Freed memory keeps its contents for a while, and then faults. */
    CT_ARENA_ELEMENTS
} ct_arena;

/* NULL if there is no room. Blocks for one `depth` of loops are kept together, as they end
 * together. A block that the ring cannot hold comes from malloc. */
void *ct_arena_allocate(ct_arena arena, size_t bytes, size_t alignment, int depth);

/* Also takes NULL, and memory from malloc. */
void ct_arena_free(void *block);

/* Whether an address lies in CT_ARENA_ELEMENTS, and in no block that is in use. */
bool ct_arena_element_is_freed(const void *address);

/* The latest run of neighbouring elements, made since a block was last freed. Threads read it as
 * one word: its address times CT_ARENA_FRESH_LIMIT, plus its length in granules. */
extern _Atomic uint64_t ct_arena_fresh;
enum { CT_ARENA_GRANULE_BYTES = 16, CT_ARENA_FRESH_LIMIT = 1 << 16 };

/* A reference asks several times for each element, and this spares it the search. */
static inline bool ct_arena_element_is_fresh(const void *address)
{
    const uint64_t fresh = atomic_load_explicit(&ct_arena_fresh, memory_order_relaxed);
    return ((uintptr_t)address - fresh / CT_ARENA_FRESH_LIMIT) / CT_ARENA_GRANULE_BYTES <
           fresh % CT_ARENA_FRESH_LIMIT;
}

#endif
