#include "sim/memory/memory.h"

#include "sim/memory/filled.h"
#include "sim/table.h"
#include "support/bounce.h"
#include "support/host_memory.h"

#include <assert.h>
#include <pthread.h>
#include <search.h>
#include <sys/mman.h>
#include <wchar.h>

/* A device address is DEVICE_BIT, then a slot's number, then an offset from the slot's middle. */
enum { SLOT_BITS = 36, SLOT_COUNT = 1 << 19, ALIGNMENT = 512, POISON = 0xf5 };
#define DEVICE_BIT (UINT64_C(1) << 55)
#define SLOT_MIDDLE (UINT64_C(1) << (SLOT_BITS - 1))

/* A freed allocation keeps its slot until this many others have been freed. */
enum { FREED_KEPT = 1 << 14 };

/* A host address this near an allocation is taken to have come from it. */
enum { NEAR_BYTES = 4096 };

/* Guards all that follows, but for the reading of a slot. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ct_sim_allocation *_Atomic slots[SLOT_COUNT];
static size_t slot_count;
/* A tree of those that the host can use: the live ones, and the freed ones that keep their pages.
 */
static void *on_host;
/* A queue, of every kind. */
static ct_sim_allocation *freed[FREED_KEPT];
static size_t freed_count;
static CT_SIM_LIST(size_t) spare_slots;
static uint64_t allocation_count;
static _Atomic size_t heap_bytes;
static _Atomic bool was_heap_used;

bool ct_sim_is_device_address(uint64_t address)
{
    return address >> 55 == 1;
}

static size_t slot_of(uint64_t address)
{
    return (address >> SLOT_BITS) % SLOT_COUNT;
}

/* Two that overlap are equal. An empty one counts as a byte. */
static int by_address(const void *left, const void *right)
{
    const ct_sim_allocation *one = left, *other = right;
    if (one->address < other->address)
        return -(other->address - one->address >= one->bytes);
    return one->address > other->address && one->address - other->address >= other->bytes;
}

/* One of the host's that has some of these bytes, or NULL. */
static ct_sim_allocation *find_on_host(uint64_t address, size_t bytes)
{
    ct_sim_allocation wanted;
    wanted.address = address;
    wanted.bytes = bytes;
    ct_sim_allocation **found = tfind(&wanted, &on_host, by_address);
    return found ? *found : NULL;
}

static ct_sim_allocation *record(ct_sim_memory_kind kind, char *storage, size_t bytes)
{
    ct_sim_allocation *allocation = ct_sim_zeros(sizeof *allocation);
    uint64_t address = (uintptr_t)storage;
    if (kind < CT_SIM_MANAGED) {
        const size_t slot =
            spare_slots.count ? spare_slots.items[--spare_slots.count] : slot_count++;
        slots[slot] = allocation;
        address = DEVICE_BIT | (uint64_t)slot << SLOT_BITS | SLOT_MIDDLE;
    }
    *allocation = (ct_sim_allocation){.kind = kind,
                                      .address = address,
                                      .bytes = bytes,
                                      .storage = storage,
                                      .extent = {.address = address, .bytes = bytes},
                                      .number = ++allocation_count};
    if (kind >= CT_SIM_MANAGED) {
        if (!tsearch(allocation, &on_host, by_address))
            abort();
        ct_bounce_io_of(storage, bytes);
    }
    return allocation;
}

enum { PAGE_BYTES = 4096, LEAST_FOR_HUGE_PAGES = 4 << 20, LARGE_BYTES = 256 << 20 };
/* A byte's atomic is done on its word, which may pass the end. */
enum { SPARE_BYTES = 16 };

static bool has_own_pages(ct_sim_memory_kind kind)
{
    return kind == CT_SIM_MANAGED || kind == CT_SIM_PINNED;
}

/* The space after it keeps a small overrun from reaching the next one. */
static size_t with_space(size_t bytes)
{
    return bytes + 2 * (size_t)NEAR_BYTES;
}

static bool is_filled_lazily(ct_sim_memory_kind kind, size_t bytes)
{
    return kind < CT_SIM_MANAGED && bytes > LARGE_BYTES;
}

static void *take_storage(ct_sim_memory_kind kind, size_t bytes)
{
    void *storage = NULL;
    if (!has_own_pages(kind))
        return posix_memalign(&storage, ALIGNMENT, bytes + SPARE_BYTES) == 0 ? storage : NULL;
    storage =
        mmap(NULL, with_space(bytes), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return storage == MAP_FAILED ? NULL : storage;
}

static void *take_poisoned(ct_sim_memory_kind kind, size_t bytes)
{
    if (is_filled_lazily(kind, bytes))
        return ct_sim_map_filled(POISON, bytes + SPARE_BYTES);
    void *storage = bytes > LARGE_BYTES && bytes > ct_host_memory_available()
                        ? NULL
                        : take_storage(kind, bytes);
    if (!storage)
        return NULL;
    /* Fewer faults to poison it, and fewer misses to use it. */
    if (bytes >= LEAST_FOR_HUGE_PAGES) {
        const size_t before = -(uintptr_t)storage % PAGE_BYTES;
        madvise((char *)storage + before, bytes - before, MADV_HUGEPAGE);
    }
    const size_t words = kind >= CT_SIM_MANAGED ? bytes / 4 : 0;
    wmemset(storage, (wchar_t)CT_SIM_HOST_POISON, words);
    memset((char *)storage + 4 * words, POISON, bytes - 4 * words);
    return storage;
}

/* Of memory that the host cannot use. */
static void give_back(ct_sim_memory_kind kind, void *storage, size_t bytes)
{
    if (is_filled_lazily(kind, bytes))
        ct_sim_unmap_filled(storage, bytes + SPARE_BYTES);
    else
        free(storage);
}

ct_sim_allocation *ct_sim_allocate(ct_sim_memory_kind kind, size_t bytes)
{
    void *storage = bytes < SLOT_MIDDLE ? take_poisoned(kind, bytes) : NULL;
    if (!storage)
        return NULL;
    pthread_mutex_lock(&lock);
    const bool has_slot = has_own_pages(kind) || slot_count < SLOT_COUNT || spare_slots.count;
    ct_sim_allocation *allocation = has_slot ? record(kind, storage, bytes) : NULL;
    pthread_mutex_unlock(&lock);
    if (!allocation)
        give_back(kind, storage, bytes);
    return allocation;
}

/* A GPU's heap aligns each piece, and puts a header before it. */
static size_t heap_share(size_t bytes)
{
    enum { HEAP_ALIGNMENT = 16 };
    return ct_sim_round_up(bytes, HEAP_ALIGNMENT) + HEAP_ALIGNMENT;
}

ct_sim_allocation *ct_sim_allocate_on_heap(size_t bytes, size_t limit)
{
    was_heap_used = true;
    const bool fits = bytes < SLOT_MIDDLE && heap_bytes + heap_share(bytes) <= limit;
    ct_sim_allocation *allocation = fits ? ct_sim_allocate(CT_SIM_DEVICE, bytes) : NULL;
    if (allocation) {
        allocation->is_on_heap = true;
        heap_bytes += heap_share(bytes);
    }
    return allocation;
}

bool ct_sim_was_heap_used(void)
{
    return was_heap_used;
}

void ct_sim_reset_heap(void)
{
    for (size_t slot = 0; heap_bytes && slot < slot_count; ++slot) {
        ct_sim_allocation *allocation = slots[slot];
        if (allocation && allocation->is_on_heap && allocation->storage)
            ct_sim_free(allocation);
    }
    was_heap_used = false;
}

void ct_sim_set_mapped(ct_sim_allocation *allocation, bool is_mapped)
{
    assert(allocation->kind == CT_SIM_DEVICE);
    char *storage = allocation->storage ? allocation->storage : allocation->kept_storage;
    allocation->storage = is_mapped ? storage : NULL;
    allocation->kept_storage = is_mapped ? NULL : storage;
}

ct_sim_allocation *ct_sim_register(void *host, size_t bytes)
{
    pthread_mutex_lock(&lock);
    ct_sim_allocation *allocation =
        find_on_host((uintptr_t)host, bytes) ? NULL : record(CT_SIM_REGISTERED, host, bytes);
    pthread_mutex_unlock(&lock);
    return allocation;
}

static void detach(ct_sim_attachment **link)
{
    ct_sim_attachment *old = *link;
    *link = old->next;
    old->destroy(old);
}

void ct_sim_attach(ct_sim_allocation *allocation, ct_sim_attachment *attachment)
{
    ct_sim_attachment **link = &allocation->attachments;
    while (*link && (*link)->owner != attachment->owner)
        link = &(*link)->next;
    if (*link)
        detach(link);
    attachment->next = *link;
    *link = attachment;
}

/* Its addresses may be given out again. */
static void forget(ct_sim_allocation *allocation)
{
    if (allocation->kind < CT_SIM_MANAGED) {
        slots[slot_of(allocation->address)] = NULL;
        *CT_SIM_ADD(spare_slots) = slot_of(allocation->address);
    } else if (has_own_pages(allocation->kind)) {
        tdelete(allocation, &on_host, by_address);
        munmap((void *)(uintptr_t)allocation->address, with_space(allocation->bytes));
    }
    free(allocation);
}

void ct_sim_free(ct_sim_allocation *allocation)
{
    if (allocation->kept_storage)
        ct_sim_set_mapped(allocation, true);
    assert(allocation->storage);
    heap_bytes -= allocation->is_on_heap ? heap_share(allocation->bytes) : 0;
    pthread_mutex_lock(&lock);
    while (allocation->attachments)
        detach(&allocation->attachments);
    if (allocation->kind == CT_SIM_REGISTERED)
        tdelete(allocation, &on_host, by_address);
    else if (has_own_pages(allocation->kind))
        (void)mmap(allocation->storage, with_space(allocation->bytes), PROT_NONE,
                   MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    else
        give_back(allocation->kind, allocation->storage, allocation->bytes);
    allocation->storage = NULL;

    ct_sim_allocation **oldest = &freed[freed_count++ % FREED_KEPT];
    if (*oldest)
        forget(*oldest);
    *oldest = allocation;
    pthread_mutex_unlock(&lock);
}

static ct_sim_allocation *near_on_host(uint64_t address)
{
    ct_sim_allocation *found = find_on_host(address, 1);
    if (!found && address >= NEAR_BYTES)
        found = find_on_host(address - NEAR_BYTES, NEAR_BYTES);
    return found ? found : find_on_host(address, NEAR_BYTES + 1);
}

static ct_sim_allocation *known_near(uint64_t address)
{
    if (ct_sim_is_device_address(address))
        return slots[slot_of(address)];
    pthread_mutex_lock(&lock);
    ct_sim_allocation *found = near_on_host(address);
    pthread_mutex_unlock(&lock);
    return found;
}

ct_sim_allocation *ct_sim_allocation_near(uint64_t address)
{
    ct_sim_allocation *found = known_near(address);
    if (found)
        return found;
    pthread_mutex_lock(&lock);
    for (size_t age = 1; !found && age <= freed_count && age <= FREED_KEPT; ++age) {
        ct_sim_allocation *old = freed[(freed_count - age) % FREED_KEPT];
        found = address - old->address < old->bytes ? old : NULL;
    }
    pthread_mutex_unlock(&lock);
    return found;
}

ct_sim_allocation *ct_sim_allocation_at(uint64_t address)
{
    ct_sim_allocation *found = known_near(address);
    if (!found || !found->storage)
        return NULL;
    return address == found->address || address - found->address < found->bytes ? found : NULL;
}

bool ct_sim_is_freed_on_host(uint64_t address)
{
    const ct_sim_allocation *found = ct_sim_is_device_address(address) ? NULL : known_near(address);
    return found && !found->storage && address - found->address < found->bytes;
}

void *ct_sim_bytes_at(const void *address, size_t bytes)
{
    if (!ct_sim_is_device_address((uintptr_t)address))
        return ct_sim_is_freed_on_host((uintptr_t)address) ? NULL : (void *)address;
    const ct_sim_allocation *found = known_near((uintptr_t)address);
    if (!found || !found->storage)
        return NULL;
    const uint64_t offset = (uintptr_t)address - found->address;
    return offset <= found->bytes && bytes <= found->bytes - offset ? found->storage + offset
                                                                    : NULL;
}
