#include "sim/checks/races/flags.h"

/* What has been released to each word, for the device and for each block. A later write never takes
 * any of it away, though in PTX a store by another thread does. */
static ct_sim_table released;
static bool was_lock_unfenced;

static ct_sim_key key_of(const char *word, const ct_sim_block_order *order, int reach)
{
    return (ct_sim_key){.first = (uintptr_t)word,
                        .second = reach == CT_SIM_NEAR ? order->number + UINT64_C(1) : 0};
}

static ct_sim_scope scope_of(const ct_sim_access *access)
{
    const ct_sim_site *site = &access->step.instruction->site;
    if (access->space == CT_SIM_SHARED)
        return CT_SIM_BLOCK_SCOPE;
    return site->is_volatile ? CT_SIM_DEVICE_SCOPE : site->scope;
}

static bool reaches(ct_sim_scope scope, int reach)
{
    return scope >= (reach == CT_SIM_NEAR ? CT_SIM_BLOCK_SCOPE : CT_SIM_DEVICE_SCOPE);
}

static void acquire(const ct_sim_access *access, unsigned lane, const char *word, bool is_locking)
{
    ct_sim_block_order *order = ct_sim_order_of(access->step.block);
    for (int reach = 0; reach < CT_SIM_REACH_COUNT && reaches(scope_of(access), reach); ++reach) {
        ct_sim_knowledge *found =
            (ct_sim_knowledge *)(uintptr_t)ct_sim_table_get(&released, key_of(word, order, reach));
        if (!found)
            continue;
        ct_sim_view *view = ct_sim_view_of(order, access->step.warp * CT_SIM_WARP + lane);
        if (access->step.instruction->site.acquires) {
            ct_sim_learn(&view->known, found);
            continue;
        }
        ct_sim_learn(&view->seen[reach], found);
        if (!is_locking)
            ct_sim_learn(&view->glimpsed, found);
    }
}

static void release(const ct_sim_access *access, unsigned lane, const char *word,
                    ct_sim_scope scope)
{
    ct_sim_block_order *order = ct_sim_order_of(access->step.block);
    const uint32_t thread = access->step.warp * CT_SIM_WARP + lane;
    ct_sim_knowledge *past = NULL;
    if (access->step.instruction->site.releases)
        ct_sim_add_past(&past, order, thread);
    for (int reach = 0; reach < CT_SIM_REACH_COUNT && reaches(scope, reach); ++reach) {
        ct_sim_knowledge *gift = NULL;
        ct_sim_learn(&gift, past);
        ct_sim_add_fenced(&gift, order, thread, reach);
        if (!gift)
            continue;
        uint64_t *entry = ct_sim_table_at(&released, key_of(word, order, reach));
        ct_sim_knowledge *held = (ct_sim_knowledge *)(uintptr_t)*entry;
        ct_sim_learn(&held, gift);
        *entry = (uintptr_t)held;
        ct_sim_forget(&gift);
    }
    ct_sim_forget(&past);
}

static void take_lock(const ct_sim_access *access, unsigned lane, const char *word)
{
    ct_sim_block_order *order = ct_sim_order_of(access->step.block);
    const uint32_t warp = access->step.warp;
    (void)ct_sim_view_of(order, warp * CT_SIM_WARP + lane);
    order->details[warp].locks[lane] =
        (ct_sim_lock){word, access->expected[lane],
                      access->step.instruction->site.acquires ? scope_of(access) : CT_SIM_WEAK};
    order->warps[warp].holders |= 1U << lane;
    order->warps[warp].entering |= 1U << lane;
}

/* A thread that writes under a lock with no fence after taking it races with the holder before it.
 * If it happens to be the first holder there is none, so it is made to race with the next: it
 * passes on no more than it acquired. Gives the scope of the release. */
static ct_sim_scope give_up_lock(const ct_sim_access *access, unsigned lane, const char *word)
{
    ct_sim_block_order *order = ct_sim_order_of(access->step.block);
    ct_sim_warp_order *state = &order->warps[access->step.warp];
    const ct_sim_scope scope = scope_of(access);
    if (!(state->holders >> lane & 1))
        return scope;
    const ct_sim_lock *lock = &order->details[access->step.warp].locks[lane];
    const void *value = access->kind == CT_SIM_UPDATE
                            ? (const void *)&access->left[lane]
                            : access->values + (size_t)lane * access->bytes;
    if (lock->word != word || access->bytes > sizeof lock->free_value ||
        memcmp(value, &lock->free_value, access->bytes) != 0)
        return scope;
    const bool has_written = !(state->entering >> lane & 1);
    state->holders &= ~(1U << lane);
    state->entering &= ~(1U << lane);
    if (!has_written || lock->scope >= scope)
        return scope;
    was_lock_unfenced = true;
    return lock->scope;
}

void ct_sim_use_flags(const ct_sim_access *access)
{
    ct_sim_block_order *order = ct_sim_order_of(access->step.block);
    const ct_sim_site *site = &access->step.instruction->site;
    const bool reads = access->kind != CT_SIM_WRITE, writes = access->kind != CT_SIM_READ;
    const bool may_release = writes && (site->releases || order->has_views);
    if (!may_release && !(reads && released.count) && !site->is_compare_and_swap)
        return;
    if (writes && site->releases)
        ct_sim_tick(order);
    for (uint32_t threads = access->step.threads; threads;) {
        const bool is_descending = access->kind == CT_SIM_UPDATE && access->is_descending;
        const unsigned lane =
            (unsigned)(is_descending ? 31 - __builtin_clz(threads) : __builtin_ctz(threads));
        threads &= ~(1U << lane);
        const char *word = access->storage + ct_sim_offset_of(access, lane);
        const bool compares = site->is_compare_and_swap;
        const bool has_failed = compares && access->found[lane] != access->expected[lane];
        const bool has_swapped = compares && access->found[lane] != access->left[lane];
        if (reads && released.count)
            acquire(access, lane, word, has_failed || has_swapped);
        if (may_release && !has_failed)
            release(access, lane, word, give_up_lock(access, lane, word));
        if (has_swapped && site->is_poll)
            take_lock(access, lane, word);
    }
}

bool ct_sim_was_lock_unfenced(void)
{
    return was_lock_unfenced;
}

void ct_sim_forget_flags(void)
{
    ct_sim_table_free(&released);
    was_lock_unfenced = false;
}
