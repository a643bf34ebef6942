#include "sim/runtime/footprints.h"

uint64_t ct_runtime_first_shared(const ct_runtime_bytes *one, const ct_runtime_bytes *other)
{
    for (size_t word = 0; word < sizeof one->bits / sizeof *one->bits; ++word) {
        const uint64_t shared = one->bits[word] & other->bits[word];
        if (shared)
            return one->chunk * CT_RUNTIME_CHUNK_BYTES + word * 64 +
                   (uint64_t)__builtin_ctzll(shared);
    }
    return 0;
}

/* NULL if it is not to be kept. */
static ct_runtime_use *use_of(ct_runtime_footprint *self, uint64_t chunk, const ct_sim_place *place,
                              bool is_write)
{
    ct_runtime_use *last = self->last ? &self->uses.items[self->last - 1] : NULL;
    if (last && last->bytes.chunk == chunk && last->place == place && last->is_write == is_write)
        return last;
    if (self->chunks && !ct_sim_table_get(self->chunks, (ct_sim_key){.first = chunk}))
        return NULL;
    const ct_sim_key key = {.first = chunk, .second = (uintptr_t)place | is_write};
    self->last = ct_sim_table_get(&self->positions, key);
    if (!self->last && self->uses.count < self->most_uses) {
        *CT_SIM_ADD(self->uses) = (ct_runtime_use){{.chunk = chunk}, is_write, place};
        self->last = *ct_sim_table_at(&self->positions, key) = self->uses.count;
    }
    return self->last ? &self->uses.items[self->last - 1] : NULL;
}

static void add(ct_runtime_footprint *self, uint64_t start, size_t bytes, const ct_sim_place *place,
                bool is_write)
{
    for (uint64_t at = start, end = start + bytes; at < end;) {
        const uint64_t chunk = at / CT_RUNTIME_CHUNK_BYTES,
                       next = (chunk + 1) * CT_RUNTIME_CHUNK_BYTES;
        ct_runtime_use *use = use_of(self, chunk, place, is_write);
        for (; use && at < end && at < next; ++at)
            ct_runtime_add_byte(&use->bytes, at);
        at = next;
    }
}

static bool is_for_system(const ct_sim_step *step)
{
    const ct_sim_instruction *now = step->instruction;
    return now->site.is_volatile ||
           (now->site.scope != CT_SIM_WEAK &&
            ct_sim_has_modifier(ct_sim_statement_of(step->block->grid->kernel, now)->opcode,
                                "sys"));
}

static bool is_hosts(const ct_sim_access *access)
{
    return access->space == CT_SIM_GLOBAL && access->allocation->kind >= CT_SIM_MANAGED;
}

static void on_access(void *state, const ct_sim_access *access)
{
    ct_runtime_footprint *self = state;
    if (!is_hosts(access))
        return;
    const ct_sim_instruction *now = access->step.instruction;
    const bool is_write = access->kind != CT_SIM_READ;
    if (is_for_system(&access->step)) {
        self->may_have_waited |= now->may_wait;
        self->may_have_signalled |= is_write;
        return;
    }
    for (uint32_t rest = access->step.threads; rest;)
        add(self, access->allocation->address + ct_sim_offset_of(access, ct_sim_next_thread(&rest)),
            access->bytes, now->site.place, is_write);
}

static void on_fence(void *state, const ct_sim_step *step)
{
    ((ct_runtime_footprint *)state)->may_have_signalled |= is_for_system(step);
}

static void on_transfer(void *state, ct_sim_allocation *allocation, size_t offset, size_t bytes,
                        bool is_write)
{
    ct_runtime_footprint *self = state;
    if (allocation->kind < CT_SIM_MANAGED)
        return;
    self->transferred_bytes += is_write ? bytes : 0;
    add(self, allocation->address + offset, bytes, NULL, is_write);
}

static bool can_ignore(void *state, const ct_sim_access *access, uint64_t begin, uint64_t end)
{
    (void)state, (void)begin, (void)end;
    return !is_hosts(access);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it is a callback. */
static ct_sim_observer need_no_fork(void *state, bool *has_doubt)
{
    (void)state, (void)has_doubt;
    return (ct_sim_observer){0};
}

ct_sim_observer ct_runtime_footprint_observer(ct_runtime_footprint *footprint)
{
    static const ct_sim_callbacks callbacks = {.access = on_access,
                                               .can_ignore = can_ignore,
                                               .fork = need_no_fork,
                                               .fence = on_fence,
                                               .transfer = on_transfer};
    return (ct_sim_observer){&callbacks, footprint};
}

void ct_runtime_free_footprint(ct_runtime_footprint *footprint)
{
    free(footprint->uses.items);
    ct_sim_table_free(&footprint->positions);
}
