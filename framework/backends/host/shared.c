/* Shared memory. Every block sees it at the same addresses, so a change of block swaps its bytes.
 */
#include "backends/host/grid.h"
#include "backends/host/sanitizer.h"
#include "support/text.h"

#include <string.h>

enum { GUARD = CT_SHARED_GUARD_ };

/* Each has a guard zone on both sides. */
typedef struct {
    const char *name;
    char *bytes;
    size_t size;
} region;

static region regions[3];
static size_t region_count;
static char guard_pattern[GUARD];

_Alignas(CT_DYNAMIC_ALIGNMENT_) char ct_host_dynamic_area_[CT_DYNAMIC_ALIGNMENT_ + CT_MAX_SHARED +
                                                           GUARD];

void ct_host_poison(void *memory, size_t size, uint64_t key)
{
    const uint64_t nonzero = UINT64_C(0x0101010101010101), step = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t state = ct_hash(~ct_host.request.seed, key), word = state | nonzero;
    char *bytes = memory;
    for (; size >= sizeof word; size -= sizeof word, bytes += sizeof word) {
        memcpy(bytes, &word, sizeof word);
        state += step;
        word = state | nonzero;
    }
    memcpy(bytes, &word, size);
}

static void add_region(const char *name, char *bytes, size_t size)
{
    regions[region_count++] = (region){name, bytes, size};
    memcpy(bytes - GUARD, guard_pattern, GUARD);
    memcpy(bytes + size, guard_pattern, GUARD);
    ASAN_POISON_MEMORY_REGION(bytes - GUARD, GUARD);
    ASAN_POISON_MEMORY_REGION(bytes + size, GUARD);
}

static void add_section(char *begin, const char *end)
{
    if (begin != end)
        add_region("static", begin, (uintptr_t)end - (uintptr_t)begin);
}

void ct_host_begin_shared(void)
{
    const ct_instance_ *instance = ct_host.request.instance;
    ct_host_poison(guard_pattern, GUARD, UINT64_MAX);
    region_count = 0;
    add_section(instance->shared_begin, instance->shared_end);
    add_section(instance->common_begin, instance->common_end);
    add_region("dynamic", CT_DYNAMIC_SHARED_, ct_host.request.config.shared_bytes);
}

void ct_host_end_shared(void)
{
    for (const region *part = regions; part < regions + region_count; ++part)
        ASAN_UNPOISON_MEMORY_REGION(part->bytes - GUARD, GUARD + part->size + GUARD);
}

void ct_host_poison_shared(uint64_t block_number)
{
    for (size_t i = 0; i < region_count; ++i)
        ct_host_poison(regions[i].bytes, regions[i].size, ct_hash(block_number, i));
}

void ct_host_save_shared(ct_host_block *block)
{
    size_t total = 1;
    for (size_t i = 0; i < region_count; ++i)
        total += regions[i].size;
    if (block->saved_capacity < total) {
        block->saved_shared = ct_reallocate(block->saved_shared, total);
        block->saved_capacity = total;
    }
    char *saved = block->saved_shared;
    for (size_t i = 0; i < region_count; saved += regions[i++].size)
        memcpy(saved, regions[i].bytes, regions[i].size);
}

void ct_host_restore_shared(const ct_host_block *block)
{
    const char *saved = block->saved_shared;
    for (size_t i = 0; i < region_count; saved += regions[i++].size)
        memcpy(regions[i].bytes, saved, regions[i].size);
}

static void check_guard(const region *part, const char *guard, const char *side)
{
    ASAN_UNPOISON_MEMORY_REGION(guard, GUARD);
    if (memcmp(guard, guard_pattern, GUARD) != 0) {
        /* The write may have gone on into the program's other variables. */
        ct_host_spend_process();
        ct_host_fail(NULL, "wrote %s its %zu bytes of %s shared memory", side, part->size,
                     part->name);
    }
    ASAN_POISON_MEMORY_REGION(guard, GUARD);
}

void ct_host_check_shared(void)
{
    for (const region *part = regions; part < regions + region_count; ++part) {
        check_guard(part, part->bytes - GUARD, "before the start of");
        check_guard(part, part->bytes + part->size, "past the end of");
    }
}

bool ct_host_is_shared_(const volatile void *address)
{
    for (size_t i = 0; i < region_count; ++i)
        if ((uintptr_t)address - (uintptr_t)regions[i].bytes < regions[i].size)
            return true;
    return false;
}
