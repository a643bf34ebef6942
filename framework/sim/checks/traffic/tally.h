/* Sums the counts of launches by kernel and by source line. */
#ifndef CT_SIM_CHECKS_TRAFFIC_TALLY_H
#define CT_SIM_CHECKS_TRAFFIC_TALLY_H

#include "sim/kernel.h"
#include "support/traffic.h"

/* Starts as {0}, which counts nothing. */
typedef struct {
    bool is_on;
    /* They cost a run of ptxas for each kernel. */
    bool wants_resources;
    CT_SIM_LIST(ct_kernel_traffic) kernels;
    CT_SIM_LIST(ct_line_traffic) lines;
    /* Positions in those lists, from 1. */
    ct_sim_table kernel_numbers, line_numbers;
} ct_sim_tally;

/* Of one instruction. */
typedef struct {
    ct_traffic_counts in[CT_MEMORY_COUNT];
} ct_sim_instruction_traffic;

/* What an instruction does to a kind of memory. A copy loads from one and stores to another. */
ct_operation ct_sim_operation_of(const ct_sim_instruction *instruction, ct_memory memory);

/* Adds one launch, which has counts for each of the kernel's instructions. */
void ct_sim_tally_launch(ct_sim_tally *tally, const ct_sim_kernel *kernel,
                         const ct_sim_instruction_traffic *counts);
void ct_sim_tally_resources(ct_sim_tally *tally, const ct_sim_kernel *kernel,
                            ct_kernel_resources resources);

/* Turns it off, and gives the sums. They hold until ct_sim_reset_tally, which must come next. */
ct_traffic ct_sim_close_tally(ct_sim_tally *tally);
void ct_sim_reset_tally(ct_sim_tally *tally);

#endif
