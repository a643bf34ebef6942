#include "support/frees.h"

#include <dlfcn.h>
#include <malloc.h>
#include <stdint.h>

enum { MOST_WATCHED = 64 };

static struct {
    _Atomic uintptr_t address;
    _Atomic bool is_freed;
} watched[MOST_WATCHED];
static _Atomic size_t watched_count;

static size_t slots_in_use(void)
{
    const size_t count = watched_count;
    return count < MOST_WATCHED ? count : MOST_WATCHED;
}

/* MOST_WATCHED if it has none. */
static size_t slot_of(const void *address)
{
    for (size_t slot = 0; slot < slots_in_use(); ++slot)
        if (watched[slot].address == (uintptr_t)address)
            return slot;
    return MOST_WATCHED;
}

void ct_watch_for_free(const void *address)
{
    size_t slot = slot_of(address);
    slot = slot < MOST_WATCHED ? slot : watched_count++ % MOST_WATCHED;
    watched[slot].address = (uintptr_t)address;
    watched[slot].is_freed = false;
}

bool ct_was_freed(const void *address)
{
    const size_t slot = slot_of(address);
    return slot < MOST_WATCHED && watched[slot].is_freed;
}

/* It may run before a sanitizer has started, so it must not be instrumented. */
__attribute__((no_sanitize("address", "thread", "undefined"))) void
ct_watched_free(void *block) __asm__("free") __attribute__((weak, visibility("default")));

void ct_watched_free(void *block)
{
    static void *_Atomic next;
    /* What is freed during the search, as dlsym itself may do, is lost. */
    static _Atomic bool is_looking;
    if (!block || (!next && is_looking))
        return;
    if (!next) {
        is_looking = true;
        next = dlsym(RTLD_NEXT, "free");
    }
    const size_t slots = watched_count ? slots_in_use() : 0,
                 bytes = slots ? malloc_usable_size(block) : 0;
    for (size_t slot = 0; slot < slots; ++slot)
        if (watched[slot].address - (uintptr_t)block < bytes)
            watched[slot].is_freed = true;
    (__extension__(void (*)(void *)) next)(block);
}
