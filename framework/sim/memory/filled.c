/* Each piece is a private mapping of one small file. */
#include "sim/memory/filled.h"

#include "support/host_memory.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PIECE_BYTES = 2 << 20 };

/* What is mapped, and what the host had free before any was. */
static _Atomic size_t mapped_bytes, room;

static size_t in_whole_pieces(size_t bytes)
{
    return (bytes + PIECE_BYTES - 1) / PIECE_BYTES * PIECE_BYTES;
}

static char *map_pieces(int file, size_t bytes)
{
    char *memory = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (size_t at = 0; memory != MAP_FAILED && at < bytes; at += PIECE_BYTES) {
        if (mmap(memory + at, PIECE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED, file,
                 0) == MAP_FAILED) {
            munmap(memory, bytes);
            return NULL;
        }
    }
    return memory == MAP_FAILED ? NULL : memory;
}

void *ct_sim_map_filled(uint8_t byte, size_t bytes)
{
    const size_t available = ct_host_memory_available();
    if (!mapped_bytes)
        room = available;
    bytes = in_whole_pieces(bytes);
    const int file = bytes <= available && mapped_bytes + bytes <= room
                         ? memfd_create("cuterion-fill", MFD_CLOEXEC)
                         : -1;
    if (file < 0)
        return NULL;
    char page[4096];
    memset(page, byte, sizeof page);
    size_t written = 0;
    while (written < PIECE_BYTES && write(file, page, sizeof page) == sizeof page)
        written += sizeof page;
    char *memory = written == PIECE_BYTES ? map_pieces(file, bytes) : NULL;
    close(file);
    mapped_bytes += memory ? bytes : 0;
    return memory;
}

void ct_sim_unmap_filled(void *memory, size_t bytes)
{
    munmap(memory, in_whole_pieces(bytes));
    mapped_bytes -= in_whole_pieces(bytes);
}
