/* The host backend's "device" memory is apart from the buffers' host copies, as a GPU's is. */
#include "backends/memory.h"

#include "backends/host/grid.h"
#include "support/host_memory.h"
#include "support/text.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* Wide enough that an index which is a tile off still lands in it. Past the first mappings, fences
 * are narrow, to save address space. */
enum { WIDE_FENCE = 2 << 20, NARROW_FENCE = 64 << 10, MOST_WIDE_FENCED = 192 };

/* Each takes two of the 65,530 memory mappings that Linux allows a process, as does each stack. */
enum { MOST_FENCED_ALLOCATIONS = 8192 };

/* Pages between two unmapped fences. */
typedef struct {
    char *start;
    size_t bytes, fence;
} mapping;

static mapping *mappings;
static size_t mapping_count;

size_t ct_memory_available(void)
{
    return ct_host_memory_available();
}

size_t ct_memory_page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

void *ct_memory_map(size_t bytes)
{
    const size_t fence = mapping_count < MOST_WIDE_FENCED ? WIDE_FENCE : NARROW_FENCE;
    char *reserved =
        mmap(NULL, fence + bytes + fence, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (reserved == MAP_FAILED)
        return NULL;
    if (mprotect(reserved + fence, bytes, PROT_READ | PROT_WRITE) != 0) {
        munmap(reserved, fence + bytes + fence);
        return NULL;
    }
    mappings = ct_reallocate(mappings, (mapping_count + 1) * sizeof *mappings);
    mappings[mapping_count++] = (mapping){reserved + fence, bytes, fence};
    return reserved + fence;
}

static mapping *mapping_at(const void *address)
{
    for (size_t index = mapping_count; index-- > 0;)
        if ((uintptr_t)address - (uintptr_t)mappings[index].start < mappings[index].bytes)
            return &mappings[index];
    return NULL;
}

void ct_memory_unmap(void *device, size_t bytes)
{
    mapping *found = mapping_at(device);
    munmap(found->start - found->fence, found->fence + bytes + found->fence);
    *found = mappings[--mapping_count];
}

/* On the heap, a kernel's overrun would damage what later cases use. But a memory checker watches
 * the heap alone. */
void *ct_memory_allocate(size_t bytes)
{
    if (ct_run_settings.buffers == CT_BUFFERS_GUARDED && bytes > 0 &&
        mapping_count < MOST_FENCED_ALLOCATIONS)
        return ct_memory_map(bytes);
    void *memory = NULL;
    return posix_memalign(&memory, CT_MEMORY_ALIGNMENT, bytes) == 0 ? memory : NULL;
}

void ct_memory_free(void *device)
{
    const mapping *found = mapping_at(device);
    if (found)
        ct_memory_unmap(device, found->bytes);
    else
        free(device);
}

bool ct_host_overruns_allocation(const void *memory, size_t bytes)
{
    const mapping *found = mapping_at(memory);
    return found && bytes > found->bytes - (size_t)((const char *)memory - found->start);
}

void ct_memory_upload(void *device, const void *host, size_t bytes)
{
    memcpy(device, host, bytes);
}

void ct_memory_download(void *host, const void *device, size_t bytes)
{
    memcpy(host, device, bytes);
}

void ct_memory_copy(void *to, const void *from, size_t bytes)
{
    memcpy(to, from, bytes);
}

void ct_memory_fill(void *device, uint8_t byte, size_t bytes)
{
    memset(device, byte, bytes);
}
