/* What the host's own code has read and written of guarded memory, and its races with work. */
#ifndef CT_SIM_RUNTIME_HOST_ACCESSES_H
#define CT_SIM_RUNTIME_HOST_ACCESSES_H

#include "sim/runtime/call.h"
#include "sim/runtime/footprints.h"

/* A launch, copy or fill. Its age counts all work, in the order of issue. */
typedef struct {
    uint64_t age;
    ct_runtime_call call;
    /* Mangled; NULL unless it is a launch. */
    const char *kernel_name;
    ct_runtime_footprint footprint;
} ct_runtime_rival;

/* Lifts the guards, and keeps what they saw as done after the work of that age was issued. */
void ct_runtime_collect_accesses(uint64_t age);

/* Of the accesses that are kept; NULL if none came after the work of that age. */
const ct_sim_table *ct_runtime_chunks_accessed_since(uint64_t age);

/* Whether it writes a chunk that the host has read again and again, as it would a flag. */
bool ct_runtime_writes_polled_chunk(const ct_runtime_footprint *footprint);

/* Reports its conflicts with the accesses since it was issued. */
void ct_runtime_report_host_races(const ct_runtime_rival *rival);

void ct_runtime_forget_accesses_before(uint64_t age);

#endif
