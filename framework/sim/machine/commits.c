/* Gives a block that has run ahead its turn, from its log. */
#include "sim/machine/access_cache.h"
#include "sim/machine/log.h"

static const ct_sim_log_entry *next_entry(const ct_sim_log_entry *entry)
{
    return (const ct_sim_log_entry *)((const char *)entry + entry->size);
}

bool ct_sim_are_reads_needed(const ct_sim_scheduler *self, ct_sim_allocation *allocation)
{
    ct_sim_warp *warp = self->slots.items[0]->warps;
    const ct_sim_access read = {.step = ct_sim_step_of(warp, NULL, CT_SIM_ALL_THREADS),
                                .kind = CT_SIM_READ,
                                .space = CT_SIM_GLOBAL,
                                .allocation = allocation};
    ct_sim_region region;
    return !ct_sim_find_global(warp, allocation->address, &region) ||
           !ct_sim_do_all_ignore(&self->machine.setup, &region, &read);
}

static bool has_same_values(const ct_sim_access *read)
{
    for (uint32_t threads = read->step.threads; threads;) {
        const ct_sim_run_of_threads run = ct_sim_next_run(read, &threads);
        if (memcmp(read->values + (size_t)run.first * read->bytes, read->storage + run.begin,
                   run.end - run.begin) != 0)
            return false;
    }
    return true;
}

static bool still_holds(const ct_sim_setup *setup, const ct_sim_block *block,
                        const ct_sim_log_entry *entry)
{
    uint64_t offsets[CT_SIM_WARP];
    ct_sim_access access = {.step.block = block};
    for (; entry->kind != CT_SIM_LOGGED_END; entry = next_entry(entry)) {
        if (entry->kind != CT_SIM_LOGGED_ACCESS || entry->access_kind == CT_SIM_WRITE)
            continue;
        ct_sim_read_entry(entry, &access, offsets);
        if (access.kind == CT_SIM_READ && entry->has_values && !has_same_values(&access))
            return false;
        for (size_t index = 0; index < setup->observer_count; ++index) {
            const ct_sim_observer *each = &setup->observers[index];
            if (each->on->confirm && !each->on->confirm(each->state, &access))
                return false;
        }
    }
    return true;
}

/* No block is running, so the warp's registers are free to take the operands. */
static void update(ct_sim_warp *warp, ct_sim_access *access)
{
    const ct_sim_instruction *now = access->step.instruction;
    for (size_t index = 0; index < now->source_count - 2U; ++index)
        memcpy(&warp->registers.file[now->rows[now->destination_count + 2 + index]],
               access->values + index * sizeof(ct_sim_row), sizeof(ct_sim_row));
    warp->machine->is_descending = access->is_descending;
    ct_sim_move(warp, access);
}

static void replay(ct_sim_block_slot *slot, const ct_sim_log_entry *entry, ct_sim_access *access)
{
    ct_sim_warp *warp = &slot->warps[entry->warp];
    const ct_sim_machine *machine = warp->machine;
    access->step = ct_sim_step_of(warp, entry->instruction, entry->threads);
    if (entry->kind == CT_SIM_LOGGED_ACCESS) {
        uint64_t offsets[CT_SIM_WARP];
        ct_sim_read_entry(entry, access, offsets);
        if (access->kind == CT_SIM_UPDATE)
            update(warp, access);
        else
            ct_sim_announce_access(warp, access);
        if (access->kind == CT_SIM_WRITE)
            ct_sim_write_bytes(access, access->storage, access->values);
        access->offsets = NULL;
    } else if (entry->kind == CT_SIM_LOGGED_SYNC_WARP) {
        CT_SIM_ANNOUNCE(machine, sync_warp, &access->step);
    } else if (entry->kind == CT_SIM_LOGGED_ARRIVAL) {
        CT_SIM_ANNOUNCE(machine, arrive, &access->step, entry->barrier);
    } else {
        const uint32_t *arrived = (const uint32_t *)(entry + 1);
        const ct_sim_barrier_pass pass = {&slot->block, arrived, arrived + machine->grid.warp_count,
                                          entry->is_whole, entry->instruction};
        CT_SIM_ANNOUNCE(machine, pass_barrier, &pass, entry->barrier);
    }
}

bool ct_sim_commit_block(ct_sim_scheduler *self, const ct_sim_log *log, size_t *position)
{
    ct_sim_machine *machine = &self->machine;
    ct_sim_block_slot *slot = self->slots.items[0];
    const ct_sim_log_entry *entry = (const ct_sim_log_entry *)(log->entries + *position);
    if (!still_holds(&machine->setup, &slot->block, entry))
        return false;
    slot->block.number = ct_sim_block_in_turn(self, self->turn++);
    CT_SIM_ANNOUNCE(machine, begin_block, &slot->block);
    ct_sim_access access = {0};
    for (; entry->kind != CT_SIM_LOGGED_END; entry = next_entry(entry))
        replay(slot, entry, &access);
    CT_SIM_ANNOUNCE(machine, end_block, &slot->block);
    machine->counters.instructions += entry->first;
    machine->counters.speculated_blocks += 1;
    *position = (size_t)((const char *)next_entry(entry) - log->entries);
    return true;
}
