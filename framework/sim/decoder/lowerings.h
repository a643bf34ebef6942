/* A lowering emits the instructions for the decoder's statement. vocabulary.c says which serves
 * which opcodes. */
#ifndef CT_SIM_LOWERINGS_H
#define CT_SIM_LOWERINGS_H

#include "sim/decoder/emit.h"
#include "sim/decoder/values.h"

typedef void ct_sim_lowering(ct_sim_decoder *decoder);

/* computations.c */
ct_sim_lowering ct_sim_lower_computation;

/* accesses.c */
ct_sim_lowering ct_sim_lower_load, ct_sim_lower_store, ct_sim_lower_atomic, ct_sim_lower_fence,
    ct_sim_lower_conversion, ct_sim_lower_copy, ct_sim_lower_copy_group, ct_sim_lower_hint;

/* spaces.c */
ct_sim_lowering ct_sim_lower_space_test, ct_sim_lower_discard, ct_sim_lower_stack_move;

/* exchanges.c */
ct_sim_lowering ct_sim_lower_shuffle, ct_sim_lower_vote, ct_sim_lower_match, ct_sim_lower_reduction,
    ct_sim_lower_election, ct_sim_lower_warp_barrier, ct_sim_lower_active_mask,
    ct_sim_lower_barrier;

/* mbarrier.c and matrices.c */
ct_sim_lowering ct_sim_lower_mbarrier, ct_sim_lower_tile, ct_sim_lower_fragment;

/* control.c */
ct_sim_lowering ct_sim_lower_branch, ct_sim_lower_jump_table, ct_sim_lower_call, ct_sim_lower_end,
    ct_sim_lower_sleep;

#endif
