/* From an address to the buffer, variable or array that it belongs to. */
#ifndef CT_SIM_MACHINE_REGIONS_H
#define CT_SIM_MACHINE_REGIONS_H

#include "sim/machine/state.h"

/* What a pointer came from. */
typedef struct {
    ct_sim_space space;
    ct_sim_allocation *allocation;
    const ct_sim_span *span;
    char *storage;
    /* The addresses that may be used, and what turns one into an offset in the storage. */
    uint64_t start, bytes, origin;
    bool is_read_only;
} ct_sim_region;

/* For an address of unknown origin: the variable that has this byte, or else the nearest below. */
CT_SIM_INLINE size_t ct_sim_shared_near(const ct_sim_machine *machine, int64_t offset)
{
    const ct_sim_kernel *kernel = machine->kernel;
    if (machine->grid.launch->dynamic_shared_bytes && offset >= kernel->shared.items[0].offset)
        return 0;
    size_t variable = kernel->shared.count - 1;
    while (variable > 1 && offset < kernel->shared.items[variable].offset)
        --variable;
    return variable;
}

CT_SIM_INLINE bool ct_sim_find_shared(const ct_sim_warp *warp, uint64_t address,
                                      ct_sim_region *found)
{
    const ct_sim_machine *machine = warp->machine;
    const ct_sim_kernel *kernel = machine->kernel;
    const uint64_t zero = address - (uint64_t)(int32_t)address;
    const uint64_t origin = zero + (uint64_t)kernel->shared_start;
    const size_t variable = zero >> 32 == CT_SIM_ANY_SHARED_HIGH
                                ? ct_sim_shared_near(machine, (int64_t)(address - origin))
                                : (zero >> 32) - CT_SIM_SHARED_HIGH;
    if (variable >= kernel->shared.count)
        return false;
    const ct_sim_span *span = &kernel->shared.items[variable];
    *found = (ct_sim_region){CT_SIM_SHARED,         NULL,        span,   warp->slot->shared,
                             origin + span->offset, span->bytes, origin, false};
    if (!machine->setup.is_strict) {
        found->start = origin;
        found->bytes = machine->grid.shared_bytes;
    } else if (variable == 0) {
        found->bytes += machine->grid.launch->dynamic_shared_bytes;
    }
    return true;
}

CT_SIM_INLINE bool ct_sim_find_local(const ct_sim_warp *warp, uint64_t address,
                                     ct_sim_region *found)
{
    const ct_sim_machine *machine = warp->machine;
    const ct_sim_registers *registers = &warp->registers;
    const uint32_t high = (uint32_t)(address >> 32);
    const size_t object = (high - CT_SIM_LOCAL_HIGH) >> CT_SIM_OBJECT_SHIFT;
    const uint64_t frame = (uint64_t)(uint16_t)high * CT_SIM_FRAME_ALIGNMENT;
    const uint64_t stack_bytes = 4 * (uint64_t)(registers->row_count - registers->first_stack_row);
    if (object >= machine->kernel->objects.count)
        return false;
    const ct_sim_span *span = &machine->kernel->objects.items[object];
    const uint64_t origin = ((uint64_t)high << 32) + CT_SIM_LOCAL_BIAS - frame;
    *found = (ct_sim_region){
        CT_SIM_LOCAL, NULL,        span,   (char *)&registers->file[registers->first_stack_row],
        origin,       stack_bytes, origin, false};
    if (machine->setup.is_strict && object && frame + span->offset + span->bytes <= stack_bytes) {
        found->start += frame + span->offset;
        found->bytes = span->bytes;
    }
    return true;
}

CT_SIM_INLINE bool ct_sim_find_global(const ct_sim_warp *warp, uint64_t address,
                                      ct_sim_region *found)
{
    ct_sim_allocation *allocation = ct_sim_allocation_near(address);
    if (!allocation || (warp->machine->setup.is_rehearsal && allocation->kind >= CT_SIM_MANAGED))
        return false;
    *found = (ct_sim_region){
        CT_SIM_GLOBAL,     allocation,          NULL, allocation->storage, allocation->address,
        allocation->bytes, allocation->address, false};
    if (warp->machine->setup.is_strict) {
        found->start = allocation->extent.address;
        found->bytes = allocation->extent.bytes;
        found->is_read_only = allocation->extent.is_read_only;
    }
    if (!allocation->storage)
        found->bytes = 0;
    return true;
}

CT_SIM_INLINE bool ct_sim_find_region(const ct_sim_warp *warp, uint64_t address,
                                      ct_sim_region *found)
{
    const uint32_t high = (uint32_t)(address >> 32);
    return high >= CT_SIM_LOCAL_HIGH      ? ct_sim_find_local(warp, address, found)
           : high >= CT_SIM_SHARED_WINDOW ? ct_sim_find_shared(warp, address, found)
                                          : ct_sim_find_global(warp, address, found);
}

CT_SIM_INLINE bool ct_sim_is_right_space(ct_sim_access_kind kind, ct_sim_space space,
                                         const ct_sim_region *found)
{
    if (found->space == CT_SIM_LOCAL && kind == CT_SIM_UPDATE)
        return false;
    return space == found->space || space == CT_SIM_GENERIC || space == CT_SIM_PARAM ||
           (space == CT_SIM_CONST && found->space == CT_SIM_GLOBAL);
}

/* The block whose shared memory has an address, which loses its rank; else the warp's own. */
CT_SIM_INLINE ct_sim_block_slot *ct_sim_owner_of(const ct_sim_warp *warp, uint64_t *address)
{
    const uint32_t mark = (uint32_t)*address >> CT_SIM_RANK_SHIFT,
                   high = (uint32_t)(*address >> 32);
    if (high < CT_SIM_SHARED_WINDOW || high >= CT_SIM_LOCAL_HIGH ||
        mark - 1 >= warp->machine->grid.cluster_size)
        return warp->slot;
    *address -= mark << CT_SIM_RANK_SHIFT;
    return warp->slot->cluster[mark - 1];
}

/* A region that another block found has that block's shared memory. */
CT_SIM_INLINE char *ct_sim_storage_of(const ct_sim_warp *warp, const ct_sim_region *found)
{
    return found->space == CT_SIM_SHARED ? warp->slot->shared : found->storage;
}

#endif
