/* The host backend's "device" memory is apart from the buffers' host copies, as a GPU's is. */
#include "backends/memory.h"

#include "support/host_memory.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* Wide enough that an index which is a tile off still lands in it. */
enum { FENCE_BYTES = 1 << 21 };

size_t ct_memory_available(void)
{
    return ct_host_memory_available();
}

void *ct_memory_allocate(size_t bytes)
{
    void *memory = NULL;
    return posix_memalign(&memory, CT_MEMORY_ALIGNMENT, bytes) == 0 ? memory : NULL;
}

void ct_memory_free(void *device)
{
    free(device);
}

size_t ct_memory_page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

void *ct_memory_map(size_t bytes)
{
    char *reserved = mmap(NULL, FENCE_BYTES + bytes + FENCE_BYTES, PROT_NONE,
                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (reserved == MAP_FAILED)
        return NULL;
    if (mprotect(reserved + FENCE_BYTES, bytes, PROT_READ | PROT_WRITE) == 0)
        return reserved + FENCE_BYTES;
    ct_memory_unmap(reserved + FENCE_BYTES, bytes);
    return NULL;
}

void ct_memory_unmap(void *device, size_t bytes)
{
    munmap((char *)device - FENCE_BYTES, FENCE_BYTES + bytes + FENCE_BYTES);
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
