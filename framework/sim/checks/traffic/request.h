/* What one request costs. tests/framework/sim/traffic holds these rules to an H100's counters. */
#ifndef CT_SIM_CHECKS_TRAFFIC_REQUEST_H
#define CT_SIM_CHECKS_TRAFFIC_REQUEST_H

#include "sim/machine/events.h"
#include "support/traffic.h"

/* What one instruction of one warp does in one kind of memory. */
typedef struct {
    uint32_t threads;
    /* For each thread. On the stack, of which `word_count` follow each other, a row apart. */
    uint32_t bytes, word_count;
    ct_operation operation;
    /* Threads with one address take turns, as in an atomic. */
    bool is_serial;
    uint64_t addresses[CT_SIM_WARP];
} ct_sim_request;

/* Each adds to what its name says, and to the excess. */
void ct_sim_count_sectors(const ct_sim_request *request, ct_traffic_counts *counts);
void ct_sim_count_wavefronts(const ct_sim_request *request, ct_traffic_counts *counts);

#endif
