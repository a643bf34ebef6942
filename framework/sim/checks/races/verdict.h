/* Whether two accesses that nothing orders are a race, and the report if they are. */
#ifndef CT_SIM_CHECKS_RACES_VERDICT_H
#define CT_SIM_CHECKS_RACES_VERDICT_H

#include "sim/checks/checks.h"
#include "sim/checks/races/ordering.h"

typedef struct {
    ct_sim_record record;
    ct_sim_strength strength;
    bool is_write;
} ct_sim_party;

/* At least one of the two writes. */
typedef struct {
    ct_sim_party earlier, later;
    uint64_t offset;
    /* How many bytes from there the same two threads touch. */
    uint32_t bytes;
    const ct_sim_shadow *shadow;
    /* NULL for shared memory. */
    const ct_sim_allocation *allocation;
    /* The later one; NULL for a transfer. */
    const ct_sim_access *access;
} ct_sim_conflict;

void ct_sim_judge(const ct_sim_conflict *conflict);

/* The rest is for ct_sim_judge. */
void ct_sim_report_race(ct_sim_check check, const ct_sim_conflict *conflict);

#endif
