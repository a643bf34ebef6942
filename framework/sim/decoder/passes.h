/* The decoder's passes, in the order in which decode.c runs them. */
#ifndef CT_SIM_PASSES_H
#define CT_SIM_PASSES_H

#include "sim/decoder/decoder.h"

typedef void ct_sim_pass(ct_sim_decoder *decoder);

/* routines.c: gives the kernel the statements of each function that it can call. */
ct_sim_pass ct_sim_gather_routines;

/* frames.c: notes parameters and local variables; splits nvcc's one local variable into arrays. */
ct_sim_pass ct_sim_lay_out_frames, ct_sim_find_local_arrays;

/* shared.c: gives each shared variable that a statement names its address. */
ct_sim_pass ct_sim_lay_out_shared_memory;

/* origins.c: finds which variable each shared address came from. */
ct_sim_pass ct_sim_trace_shared_addresses;

/* lower.c: turns each statement into instructions. */
ct_sim_pass ct_sim_lower_statements;

/* lingering.c: finds the reads of shared memory that a bulk copy could overtake. */
ct_sim_pass ct_sim_mark_lingering_reads;

/* unset.c: makes a register undefined where it is read before it is set. */
ct_sim_pass ct_sim_flag_unset_registers;

/* lives.c: drops copies of presets; finds where threads can meet; sees where registers are used. */
ct_sim_pass ct_sim_remove_copies, ct_sim_find_leaders, ct_sim_measure_lives;

/* polls.c: finds the reads that a loop may be waiting on. */
ct_sim_pass ct_sim_mark_polls;

/* idioms.c: finds the idioms that the memory model treats apart. */
ct_sim_pass ct_sim_mark_idioms;

/* footprint.c: finds which pointers the stores can have come from. */
ct_sim_pass ct_sim_find_footprint;

/* registers.c: lets registers that are never needed at once share a row. */
ct_sim_pass ct_sim_assign_rows;

/* finish.c: sets what the machine and the checks look up for each instruction. */
ct_sim_pass ct_sim_judge_independence, ct_sim_assign_access_caches, ct_sim_finish_instructions;

#endif
