/* Which bytes of the host's memory one piece of work reads and writes, and by which lines. */
#ifndef CT_SIM_RUNTIME_FOOTPRINTS_H
#define CT_SIM_RUNTIME_FOOTPRINTS_H

#include "sim/machine/events.h"

enum { CT_RUNTIME_CHUNK_BYTES = 4096 };

/* Some bytes of one aligned chunk. */
typedef struct {
    uint64_t chunk, bits[CT_RUNTIME_CHUNK_BYTES / 64];
} ct_runtime_bytes;

static inline void ct_runtime_add_byte(ct_runtime_bytes *set, uint64_t address)
{
    set->bits[address % CT_RUNTIME_CHUNK_BYTES / 64] |= UINT64_C(1) << address % 64;
}

/* The address of the first byte that two sets of one chunk share, or 0. */
uint64_t ct_runtime_first_shared(const ct_runtime_bytes *one, const ct_runtime_bytes *other);

typedef struct {
    ct_runtime_bytes bytes;
    bool is_write;
    /* NULL for a copy or a fill. */
    const ct_sim_place *place;
} ct_runtime_use;

/* Starts as {0}. Accesses that are volatile, or atomic for the whole system, are meant for the host
 * to meet, so they are no uses. */
typedef struct {
    CT_SIM_LIST(ct_runtime_use) uses;
    /* With such an access, it may have waited for the host; or told it that work is done. */
    bool may_have_waited, may_have_signalled;
    size_t transferred_bytes;
    /* While it is taken: the most uses to keep, and the only chunks to keep them for, or NULL. */
    size_t most_uses;
    const ct_sim_table *chunks;
    /* From chunk, place and kind to a position in `uses`, from 1; and the last that was found. */
    ct_sim_table positions;
    size_t last;
} ct_runtime_footprint;

ct_sim_observer ct_runtime_footprint_observer(ct_runtime_footprint *footprint);
void ct_runtime_free_footprint(ct_runtime_footprint *footprint);

#endif
