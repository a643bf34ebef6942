/* The simulated device's memory. Threads may allocate, free and look up at once.
 *
 * A device address is no address on the host, so host code that follows one crashes, as it does
 * with a GPU. Allocations lie 64 GB apart, so a stray address still tells which one it came from.
 */
#ifndef CT_SIM_MEMORY_MEMORY_H
#define CT_SIM_MEMORY_MEMORY_H

#include "support/text.h"

#include <stdint.h>

typedef enum {
    CT_SIM_DEVICE,
    /* A __device__ variable; a __constant__ one, or a kernel's parameters. */
    CT_SIM_VARIABLE,
    CT_SIM_CONSTANT,
    /* The host can use the addresses of these three. */
    CT_SIM_MANAGED,
    CT_SIM_PINNED,
    CT_SIM_REGISTERED
} ct_sim_memory_kind;

/* Appends the values in some bytes of a buffer, which start at `offset`. False, with nothing
 * appended, if they hold no whole value. */
typedef bool ct_sim_value_printer(ct_text *text, const void *element_type, size_t offset,
                                  const void *bytes, size_t count);

/* The part of an allocation that kernels may use, and what a report calls it. */
typedef struct {
    /* Such as "`out`"; "" for none. */
    char name[96];
    uint64_t address;
    size_t bytes;
    /* 0 if it is not known. */
    size_t element_size;
    bool is_read_only;
    /* A framework's own description of an element, and how a trace prints one; or NULL. */
    const void *element_type;
    ct_sim_value_printer *print;
} ct_sim_extent;

/* The start of something that an observer keeps for as long as an allocation lives. */
typedef struct ct_sim_attachment {
    const void *owner;
    void (*destroy)(struct ct_sim_attachment *attachment);
    struct ct_sim_attachment *next;
} ct_sim_attachment;

typedef struct ct_sim_allocation {
    ct_sim_memory_kind kind;
    uint64_t address;
    size_t bytes;
    /* Where the bytes are; NULL once it is freed. */
    char *storage;
    /* At first the whole allocation. */
    ct_sim_extent extent;
    /* Counts from 1, in the order of allocation. */
    uint64_t number;
    /* The caller's, such as cudaHostAlloc's flags. */
    unsigned flags;
    ct_sim_attachment *attachments;
    /* A kernel's malloc made it. */
    bool is_on_heap;
    /* Its storage, while it is unmapped. */
    char *kept_storage;
    /* The program's call that freed or unmapped it, or NULL; and where that was made. */
    const char *freed_by;
    const void *freed_at;
} ct_sim_allocation;

/* NULL if the owner has attached nothing. */
static inline void *ct_sim_attached(const ct_sim_allocation *allocation, const void *owner)
{
    ct_sim_attachment *found = allocation->attachments;
    while (found && found->owner != owner)
        found = found->next;
    return found;
}

/* Destroys what its owner had attached before. */
void ct_sim_attach(ct_sim_allocation *allocation, ct_sim_attachment *attachment);

/* Each word of new managed or pinned memory. The host's writes are seen only as changes to it, so
 * it is no value that data is likely to hold, such as one byte four times. */
#define CT_SIM_HOST_POISON UINT32_C(0xf59bc6ad)

/* At a multiple of 512, and holding poison; NULL if there is no room. What the host can use shares
 * no page with anything else. */
ct_sim_allocation *ct_sim_allocate(ct_sim_memory_kind kind, size_t bytes);

/* For a kernel's malloc; NULL too if the heap would pass its limit. */
ct_sim_allocation *ct_sim_allocate_on_heap(size_t bytes, size_t limit);
bool ct_sim_was_heap_used(void);
void ct_sim_reset_heap(void);

/* Device memory that is not mapped counts as freed, but keeps its address to come back to. */
void ct_sim_set_mapped(ct_sim_allocation *allocation, bool is_mapped);

/* Lets kernels use the host's own memory; NULL if they can use some of it already. */
ct_sim_allocation *ct_sim_register(void *host, size_t bytes);

void ct_sim_free(ct_sim_allocation *allocation);

/* The live allocation that holds the address, or NULL. */
ct_sim_allocation *ct_sim_allocation_at(uint64_t address);

/* The allocation, live or freed, that a pointer came from though it may have left it; or NULL. */
ct_sim_allocation *ct_sim_allocation_near(uint64_t address);

/* Whether it is in pinned or managed memory that was freed lately. Nothing else can be there. */
bool ct_sim_is_freed_on_host(uint64_t address);

/* Whether the host would crash on the address. */
bool ct_sim_is_device_address(uint64_t address);

/* Where the host finds some bytes, unseen by the checks. A host address is itself unless it is
 * freed, and a device address gives NULL unless one allocation holds all of the bytes. */
void *ct_sim_bytes_at(const void *address, size_t bytes);

#endif
