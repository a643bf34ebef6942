/* From addresses to storage. A warp's threads are taken together if they all stay within one
 * buffer, variable or array, and otherwise one by one. */
#include "sim/machine/access_cache.h"

#include <inttypes.h>

/* A GPU maps memory in pages of this size, so it may let a nearer access through. */
enum { PAGE_BYTES = 2 << 20 };

static bool holds(const ct_sim_region *found, const ct_sim_access *access, uint64_t address)
{
    const uint64_t first = address - found->start, last = first + access->bytes - 1;
    const bool fits = access->step.instruction->site.is_on_word
                          ? first < found->bytes || last < found->bytes
                          : first < found->bytes && last < found->bytes;
    return fits && (access->kind == CT_SIM_READ || !found->is_read_only);
}

/* Where a byte of a thread's stack lies among the rows. */
CT_SIM_INLINE uint64_t stack_offset(uint64_t byte, unsigned thread)
{
    return byte / 4 * sizeof(ct_sim_row) + thread * UINT64_C(4) + byte % 4;
}

static void move_on_stack(ct_sim_warp *warp, ct_sim_access *access)
{
    const uint32_t words = (access->bytes + 3) / 4;
    const uint32_t *rows = access->rows;
    access->bytes /= words;
    uint64_t offsets[CT_SIM_WARP];
    const bool is_row = !access->offsets && !access->stride && access->bytes == 4;
    for (unsigned thread = 0; !is_row && thread < CT_SIM_WARP; ++thread)
        offsets[thread] = stack_offset(ct_sim_offset_of(access, thread), thread);
    access->first = stack_offset(access->first, 0);
    access->stride = 4;
    access->span = 0;
    access->offsets = is_row ? NULL : offsets;
    for (uint32_t word = 0; word < words; ++word) {
        ct_sim_move(warp, access);
        access->rows = rows + (size_t)(word + 1) * ct_sim_rows_in_access(access);
        access->first += sizeof(ct_sim_row);
        for (unsigned thread = 0; !is_row && thread < CT_SIM_WARP; ++thread)
            offsets[thread] += sizeof(ct_sim_row);
    }
}

CT_SIM_INLINE void set_region(const ct_sim_warp *warp, ct_sim_access *access,
                              const ct_sim_region *found)
{
    access->space = found->space;
    access->allocation = found->allocation;
    access->storage = ct_sim_storage_of(warp, found);
}

static void move_within(ct_sim_warp *warp, ct_sim_access *access, const ct_sim_region *found)
{
    set_region(warp, access, found);
    if (found->space == CT_SIM_LOCAL)
        move_on_stack(warp, access);
    else
        ct_sim_move(warp, access);
}

static const char *verb_of(const ct_sim_access *access)
{
    return access->kind == CT_SIM_READ     ? "read"
           : access->kind == CT_SIM_UPDATE ? "atomic"
                                           : "write";
}

static bool stop_at_wild(ct_sim_warp *warp, const ct_sim_access *access, uint64_t address)
{
    enum { HOST_ADDRESS_BITS = 47, LOWEST_HOST_ADDRESS = 1 << 22 };
    if (access->space == CT_SIM_SHARED)
        return ct_sim_stop(warp, &access->step, CT_SIM_ILLEGAL_ADDRESS,
                           "a %s is far from any shared variable", verb_of(access));
    if (address < LOWEST_HOST_ADDRESS)
        return ct_sim_stop(warp, &access->step, CT_SIM_ILLEGAL_ADDRESS,
                           "a %s is at byte %" PRIu64 " of a null pointer", verb_of(access),
                           address);
    return ct_sim_stop(warp, &access->step, CT_SIM_ILLEGAL_ADDRESS, "a %s is %s", verb_of(access),
                       address >> HOST_ADDRESS_BITS
                           ? "far from any allocation"
                           : "in host memory that is neither pinned nor managed");
}

static bool stop_within(ct_sim_warp *warp, const ct_sim_stray *stray, ct_sim_status status,
                        const char *what)
{
    ct_text text = {0};
    ct_sim_name_stray(&text, stray);
    ct_sim_stop(warp, &stray->step, status, "%s: %u bytes at %s", what, stray->bytes, text.data);
    ct_text_free(&text);
    return false;
}

/* For an access by one thread. */
static bool access_alone(ct_sim_warp *warp, ct_sim_access access, uint64_t address)
{
    ct_sim_region found;
    const ct_sim_block_slot *owner = ct_sim_owner_of(warp, &address);
    if (!ct_sim_find_region(warp, address, &found))
        return stop_at_wild(warp, &access, address);
    const uint64_t base = found.allocation ? found.origin : found.start;
    const ct_sim_stray stray = {
        access.step,  access.kind,      found.space, found.bytes,
        access.bytes, found.allocation, found.span,  (int64_t)(address - base)};
    if (!ct_sim_is_right_space(access.kind, access.space, &found))
        return stop_within(warp, &stray, CT_SIM_WRONG_SPACE,
                           "the instruction cannot use that address space");
    if (address % access.bytes)
        return stop_within(warp, &stray, CT_SIM_MISALIGNED, "misaligned access");
    if (holds(&found, &access, address)) {
        access.first = address - found.origin;
        access.stride = 0;
        access.span = 0;
        access.offsets = NULL;
        if (owner == warp->slot) {
            move_within(warp, &access, &found);
            return true;
        }
        set_region(warp, &access, &found);
        access.peer = &owner->block;
        access.storage = owner->shared;
        ct_sim_move(warp, &access);
        return true;
    }
    if (address + PAGE_BYTES - found.origin >
        2 * (uint64_t)PAGE_BYTES + (found.allocation ? found.allocation->bytes : 0))
        return stop_within(warp, &stray, CT_SIM_ILLEGAL_ADDRESS, "far out of bounds");
    CT_SIM_ANNOUNCE(warp->machine, stray, &stray);
    const bool gives_value = access.kind == CT_SIM_READ || access.kind == CT_SIM_UPDATE;
    for (uint32_t row = 0; gives_value && access.rows && row < ct_sim_rows_in_access(&access);
         ++row)
        ct_sim_put(warp, &access.step, access.rows[row], warp->machine->poison * 0x01010101U);
    return true;
}

static bool access_one_by_one(ct_sim_warp *warp, ct_sim_access *access, const uint32_t *low,
                              const uint32_t *high, int64_t offset)
{
    for (uint32_t rest = access->step.threads; rest;) {
        const unsigned thread = ct_sim_next_thread(&rest);
        const uint64_t address =
            ct_sim_join_address(access->space == CT_SIM_SHARED, low[thread], high[thread]) +
            (uint64_t)offset;
        access->step.threads = 1U << thread;
        if (!access_alone(warp, *access, address))
            return false;
    }
    return true;
}

CT_SIM_VECTORISED static bool make_access(ct_sim_warp *warp, ct_sim_access *access,
                                          ct_sim_access_cache *cache, const uint32_t *low,
                                          const uint32_t *high, int64_t offset)
{
    const uint32_t threads = access->step.threads;
    const bool is_shared = access->space == CT_SIM_SHARED;
    if (!ct_sim_has_shape(cache, threads, is_shared, low, high) &&
        !ct_sim_learn_shape(cache, access, low, high))
        return access_one_by_one(warp, access, low, high, offset);
    const uint64_t lowest =
        ct_sim_lowest_address(cache, threads, is_shared, low, high) + (uint64_t)offset;
    if (!ct_sim_has_room(cache, lowest, access->bytes) &&
        !ct_sim_learn_region(cache, warp, access, lowest))
        return access_one_by_one(warp, access, low, high, offset);
    uint64_t offsets[CT_SIM_WARP];
    ct_sim_place_access(access, cache, lowest, offsets);
    ct_sim_note_base(cache, lowest - (uint64_t)offset);
    if (cache->region.space == CT_SIM_GLOBAL)
        ct_sim_look_ahead(cache->region.storage + access->lowest, cache, (access->bytes + 3) / 4);
    if (access->rows && ct_sim_is_ignored(cache, warp)) {
        set_region(warp, access, &cache->region);
        ct_sim_move_unseen(warp, access);
    } else {
        move_within(warp, access, &cache->region);
        ct_sim_offer_to_ignore(cache, warp, access);
    }
    access->offsets = NULL;
    return true;
}

bool ct_sim_make_access(ct_sim_warp *warp, ct_sim_access *access, const uint32_t low[CT_SIM_WARP],
                        const uint32_t high[CT_SIM_WARP], int64_t offset)
{
    ct_sim_access_cache none = {0};
    return make_access(warp, access, &none, low, high, offset);
}

/* Sets what the step's load, store or atomic says of itself. */
CT_SIM_INLINE void begin_access(ct_sim_access *access, ct_sim_step step)
{
    const ct_sim_instruction *now = step.instruction;
    access->step = step;
    access->kind = ct_sim_access_kind_of(now);
    access->space = now->space;
    access->bytes = now->bytes;
    access->rows = now->kind == CT_SIM_STORE ? now->rows + now->destination_count + 2 : now->rows;
    access->element_bytes = now->element_bytes;
    access->is_signed = now->is_signed;
    access->is_bound = false;
    access->peer = NULL;
}

bool ct_sim_access_memory(ct_sim_warp *warp, const ct_sim_step *step)
{
    const ct_sim_instruction *now = step->instruction;
    const uint32_t *address = now->rows + now->destination_count;
    const uint32_t *low = warp->registers.file[address[0]].of;
    if (now->may_wait)
        warp->polls += ((uint64_t)step->threads << 32 | low[__builtin_ctz(step->threads)]) | 1;
    ct_sim_access access;
    begin_access(&access, ct_sim_step_of(warp, now, step->threads));
    return make_access(warp, &access, &warp->machine->access_caches[now->target], low,
                       warp->registers.file[address[1]].of, now->offset);
}

CT_SIM_VECTORISED static void announce_words(ct_sim_warp *warp, const ct_sim_instruction *now,
                                             uint64_t lowest, const ct_sim_row *packed)
{
    const ct_sim_machine *machine = warp->machine;
    ct_sim_access_cache *cache = &machine->access_caches[now->target];
    uint64_t offsets[CT_SIM_WARP];
    ct_sim_access access;
    begin_access(&access, ct_sim_step_of(warp, now, CT_SIM_ALL_THREADS));
    ct_sim_place_access(&access, cache, lowest, offsets);
    set_region(warp, &access, &cache->region);
    access.values = (const char *)packed;
    access.is_descending = machine->is_descending;
    ct_sim_announce_access(warp, &access);
    if (!packed)
        ct_sim_offer_to_ignore(cache, warp, &access);
}

void ct_sim_announce_words(ct_sim_warp *warp, const ct_sim_instruction *now, uint64_t lowest,
                           const ct_sim_row *packed)
{
    announce_words(warp, now, lowest, packed);
}

bool ct_sim_peek(ct_sim_warp *warp, unsigned thread, uint64_t address, char *byte)
{
    ct_sim_region found;
    if (!ct_sim_find_region(warp, address, &found) || address - found.start >= found.bytes)
        return false;
    const uint64_t offset = address - found.origin;
    *byte = found.storage[found.space == CT_SIM_LOCAL ? stack_offset(offset, thread) : offset];
    return true;
}
