#include "sim/runtime/overlap.h"

#include "sim/device/device.h"

enum { CHUNK_BYTES = 64 };

/* Bit N of `changed` says that byte N has been written, and `old` has what it held before. */
typedef struct {
    uint64_t changed;
    char old[CHUNK_BYTES];
} chunk;

/* Of one launch. The table has positions in the list, plus 1. */
typedef struct ct_runtime_changes {
    size_t references;
    CT_SIM_LIST(chunk) chunks;
    ct_sim_table positions;
} changes;

/* Some bytes of one chunk of an allocation. */
typedef struct {
    ct_sim_allocation *allocation;
    uint64_t number, bytes;
} span;

typedef struct {
    /* Warps that may know that the earlier launches have ended; and warps that started a copy of
     * stale data before that. */
    uint32_t late_warps, stale_copiers;
    bool has_triggered;
    /* In the leader of a cluster: it has a late warp; one of those has signalled in shared memory.
     */
    bool has_late_warp, has_late_signal;
} block_state;

/* Of the launch that is running. */
static struct overlap {
    ct_runtime_unseen *unseen;
    /* NULL unless it has dependents. */
    changes *own;
    /* Some block was late when it triggered, so its dependents follow the earlier launches. */
    bool has_waited;
    CT_SIM_LIST(block_state) blocks;
    /* Old bytes that stand in memory for the length of one access, and have changed places with the
     * new ones. */
    CT_SIM_LIST(struct loan {
        span where;
        chunk *from;
    })
    loans;
} running;

static ct_sim_key key_of(span where)
{
    return (ct_sim_key){.first = where.allocation->number, .second = where.number};
}

static char *storage_of(span where)
{
    return where.allocation->storage + where.number * CHUNK_BYTES;
}

static uint64_t mask_of(uint64_t offset, uint64_t bytes)
{
    return UINT64_MAX >> (CHUNK_BYTES - bytes) << offset % CHUNK_BYTES;
}

/* Gives the chunk, and leaves in the span only the bytes whose old values it has yet to be given.
 */
static chunk *note_change(span *where)
{
    uint64_t *position = ct_sim_table_at(&running.own->positions, key_of(*where));
    if (!*position) {
        (void)CT_SIM_ADD(running.own->chunks);
        *position = running.own->chunks.count;
    }
    chunk *found = &running.own->chunks.items[*position - 1];
    where->bytes &= ~found->changed;
    found->changed |= where->bytes;
    return found;
}

static void keep_old_bytes(span where)
{
    chunk *kept = note_change(&where);
    for (; where.bytes; where.bytes &= where.bytes - 1)
        kept->old[__builtin_ctzll(where.bytes)] = storage_of(where)[__builtin_ctzll(where.bytes)];
}

/* An update is announced after it is made. */
static void keep_found_bytes(const ct_sim_access *access)
{
    const size_t bytes = access->bytes < sizeof(uint64_t) ? access->bytes : sizeof(uint64_t);
    for (uint32_t rest = access->step.threads; rest;) {
        const unsigned thread = ct_sim_next_turn(access, &rest);
        for (size_t index = 0; index < bytes; ++index) {
            const uint64_t at = ct_sim_offset_of(access, thread) + index;
            span where = {access->allocation, at / CHUNK_BYTES, mask_of(at, 1)};
            chunk *kept = note_change(&where);
            if (where.bytes)
                kept->old[at % CHUNK_BYTES] = (char)(access->found[thread] >> 8 * index);
        }
    }
}

static void exchange(struct loan loan)
{
    for (uint64_t rest = loan.where.allocation->storage ? loan.where.bytes : 0; rest;
         rest &= rest - 1) {
        char *one = storage_of(loan.where) + __builtin_ctzll(rest),
             *other = loan.from->old + __builtin_ctzll(rest);
        const char kept = *one;
        *one = *other;
        *other = kept;
    }
}

static void lend_old_bytes(span where)
{
    for (size_t index = 0; index < running.unseen->count; ++index) {
        changes *each = running.unseen->of[index];
        const uint64_t position = ct_sim_table_get(&each->positions, key_of(where));
        if (!position)
            continue;
        struct loan loan = {where, &each->chunks.items[position - 1]};
        loan.where.bytes &= loan.from->changed;
        where.bytes &= ~loan.from->changed;
        /* Several threads may use one byte. */
        for (size_t other = 0; other < running.loans.count; ++other)
            if (running.loans.items[other].from == loan.from)
                loan.where.bytes &= ~running.loans.items[other].where.bytes;
        if (loan.where.bytes)
            exchange(*CT_SIM_ADD(running.loans) = loan);
    }
}

static void end_loans(void)
{
    while (running.loans.count)
        exchange(running.loans.items[--running.loans.count]);
}

/* Gathers neighbouring bytes, and hands them to `visit` a chunk at a time. */
typedef struct {
    void (*visit)(span where);
    span gathered;
} walk;

static void end_walk(walk *self)
{
    if (self->gathered.bytes)
        self->visit(self->gathered);
    self->gathered.bytes = 0;
}

static void walk_range(walk *self, uint64_t start, uint64_t bytes)
{
    for (uint64_t at = start, end = start + bytes, next; at < end; at = next) {
        next = (at | (CHUNK_BYTES - 1)) < end ? (at | (CHUNK_BYTES - 1)) + 1 : end;
        if (at / CHUNK_BYTES != self->gathered.number)
            end_walk(self);
        self->gathered.number = at / CHUNK_BYTES;
        self->gathered.bytes |= mask_of(at, next - at);
    }
}

static void walk_access(const ct_sim_access *access, void (*visit)(span where))
{
    walk self = {visit, {.allocation = access->allocation}};
    for (uint32_t rest = access->step.threads; rest;)
        walk_range(&self, ct_sim_offset_of(access, ct_sim_next_thread(&rest)), access->bytes);
    end_walk(&self);
}

/* A bulk copy has global memory at one end at most. */
static void walk_copy(const ct_sim_async *copy, void (*visit)(span where))
{
    const bool is_store = copy->to.allocation;
    walk self = {visit, {.allocation = is_store ? copy->to.allocation : copy->from.allocation}};
    for (size_t index = 0; self.gathered.allocation && index < copy->piece_count; ++index) {
        const ct_sim_piece *piece = &copy->pieces[index];
        if (piece->from != CT_SIM_NO_SOURCE)
            walk_range(&self, is_store ? piece->to : piece->from, piece->bytes);
    }
    end_walk(&self);
}

static block_state *state_of(const ct_sim_block *block)
{
    return &running.blocks.items[block->slot];
}

static bool is_early(const ct_sim_step *step)
{
    return running.unseen->count && !(state_of(step->block)->late_warps >> step->warp & 1);
}

static void make_late(const ct_sim_step *step)
{
    state_of(step->block)->late_warps |= 1U << step->warp;
    state_of(step->block->leader)->has_late_warp = true;
}

static void signal_cluster(const ct_sim_step *step)
{
    state_of(step->block->leader)->has_late_signal |= !is_early(step);
}

/* A flag is as good a way to wait as any. One in global memory may be from an earlier launch. */
static void use_flag(const ct_sim_access *access)
{
    const ct_sim_step *step = &access->step;
    const bool is_global = access->space == CT_SIM_GLOBAL;
    if ((access->kind == CT_SIM_READ || step->instruction->site.is_observing) &&
        (is_global || state_of(step->block->leader)->has_late_signal))
        make_late(step);
    if (access->kind != CT_SIM_READ && !is_global)
        signal_cluster(step);
}

/* A copy's data moves later, but is as stale as when it started. */
static void note_stale_copy(const ct_sim_step *step)
{
    state_of(step->block)->stale_copiers |= (uint32_t)(running.loans.count > 0) << step->warp;
}

static bool copies_stale_data(const ct_sim_step *step)
{
    return state_of(step->block)->stale_copiers >> step->warp & 1;
}

/* A race that is excused must do no harm either. */
static bool is_excused(const ct_sim_step *step)
{
    const ct_sim_reports *reports = &ct_sim_device_checks()->reports;
    return reports->excuses.count &&
           ct_sim_is_excused(reports, CT_SIM_CHECK_STREAMS, step->instruction->site.place);
}

static void on_access(void *state, const ct_sim_access *access)
{
    (void)state;
    const ct_sim_step *step = &access->step;
    const ct_sim_site *site = &step->instruction->site;
    const bool is_strong =
        site->scope != CT_SIM_WEAK || site->is_volatile || access->kind == CT_SIM_UPDATE;
    end_loans();
    if (is_strong)
        use_flag(access);
    if (access->space != CT_SIM_GLOBAL || is_excused(step))
        return;
    if (running.own && access->kind == CT_SIM_WRITE)
        walk_access(access, keep_old_bytes);
    else if (running.own && access->kind == CT_SIM_UPDATE)
        keep_found_bytes(access);
    const bool is_copy = site->kind == CT_SIM_COPY;
    if (!is_strong && (is_early(step) || (is_copy && copies_stale_data(step))))
        walk_access(access, lend_old_bytes);
    if (is_copy)
        note_stale_copy(step);
}

static void on_begin_async(void *state, const ct_sim_async *async)
{
    (void)state;
    end_loans();
    if (async->to.block)
        signal_cluster(&async->step);
    if (!async->from.allocation || !is_early(&async->step))
        return;
    walk_copy(async, lend_old_bytes);
    note_stale_copy(&async->step);
}

static void on_end_async(void *state, const ct_sim_async *async, bool completes_phase)
{
    (void)state, (void)completes_phase;
    const ct_sim_step *step = &async->step;
    end_loans();
    if (is_excused(step))
        return;
    if (running.own && async->to.allocation)
        walk_copy(async, keep_old_bytes);
    if (async->to.allocation ? is_early(step) && !step->instruction->bulk->operation
                             : copies_stale_data(step))
        walk_copy(async, lend_old_bytes);
}

static void trigger(const ct_sim_block *block)
{
    block_state *own = state_of(block);
    running.has_waited |= !own->has_triggered && own->late_warps;
    own->has_triggered = true;
}

static void on_order_async(void *state, const ct_sim_step *step, uint32_t count)
{
    (void)state, (void)count;
    const ct_sim_async_kind kind = step->instruction->detail;
    if (kind == CT_SIM_TRIGGER)
        trigger(step->block);
    else if (kind == CT_SIM_AWAIT_GRID ||
             (kind == CT_SIM_CLUSTER_WAIT && state_of(step->block->leader)->has_late_warp))
        make_late(step);
}

static void on_pass_barrier(void *state, const ct_sim_barrier_pass *pass, unsigned barrier)
{
    (void)state, (void)barrier;
    block_state *own = state_of(pass->block);
    for (uint32_t warp = 0; own->late_warps && warp < pass->block->grid->warp_count; ++warp)
        own->late_warps |= (uint32_t)(pass->waited[warp] != 0) << warp;
}

static void on_begin_block(void *state, const ct_sim_block *block)
{
    (void)state;
    while (running.blocks.count <= block->slot)
        (void)CT_SIM_ADD(running.blocks);
    *state_of(block) = (block_state){0};
}

static void on_end_block(void *state, const ct_sim_block *block)
{
    (void)state;
    trigger(block);
}

static void on_end_launch(void *state, const ct_sim_grid *grid)
{
    (void)state, (void)grid;
    end_loans();
}

void ct_runtime_begin_overlap(ct_runtime_unseen *unseen, bool has_dependents)
{
    static const ct_sim_callbacks callbacks = {.end_launch = on_end_launch,
                                               .begin_block = on_begin_block,
                                               .end_block = on_end_block,
                                               .access = on_access,
                                               .pass_barrier = on_pass_barrier,
                                               .begin_async = on_begin_async,
                                               .end_async = on_end_async,
                                               .order_async = on_order_async};
    running =
        (struct overlap){unseen, .own = has_dependents ? ct_sim_zeros(sizeof(changes)) : NULL};
    ct_sim_set_guest(CT_SIM_OVERLAP_GUEST, (ct_sim_observer){&callbacks, NULL});
}

static void release(changes *self)
{
    if (--self->references)
        return;
    free(self->chunks.items);
    ct_sim_table_free(&self->positions);
    free(self);
}

static void add(ct_runtime_unseen *unseen, changes *added)
{
    for (size_t index = 0; index < unseen->count; ++index)
        if (unseen->of[index] == added)
            return;
    if (unseen->count == CT_RUNTIME_MOST_OVERLAPPED) {
        release(unseen->of[0]);
        unseen->count -= 1;
        for (size_t index = 0; index < unseen->count; ++index)
            unseen->of[index] = unseen->of[index + 1];
    }
    added->references += 1;
    unseen->of[unseen->count++] = added;
}

void ct_runtime_end_overlap(void)
{
    ct_sim_set_guest(CT_SIM_OVERLAP_GUEST, (ct_sim_observer){0});
    if (running.has_waited)
        ct_runtime_release_unseen(running.unseen);
    if (running.own)
        add(running.unseen, running.own);
    free(running.blocks.items);
    free(running.loans.items);
}

void ct_runtime_add_unseen(ct_runtime_unseen *unseen, const ct_runtime_unseen *more)
{
    for (size_t index = 0; index < more->count; ++index)
        add(unseen, more->of[index]);
}

void ct_runtime_release_unseen(ct_runtime_unseen *unseen)
{
    while (unseen->count)
        release(unseen->of[--unseen->count]);
}
