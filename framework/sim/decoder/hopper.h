/* The lowerings of what sm_90 added: in bulk.c, multiplies.c and clusters.c. */
#ifndef CT_SIM_DECODER_HOPPER_H
#define CT_SIM_DECODER_HOPPER_H

#include "sim/decoder/lowerings.h"

enum { CT_SIM_HOPPER = 90 };

static inline ct_sim_instruction *ct_sim_emit_async(ct_sim_decoder *decoder, ct_sim_async_kind kind,
                                                    const uint32_t *rows,
                                                    unsigned destination_count,
                                                    unsigned source_count)
{
    ct_sim_instruction *emitted =
        ct_sim_emit(decoder, kind >= CT_SIM_AWAIT_MULTIPLIES ? CT_SIM_AWAIT : CT_SIM_ASYNC, rows,
                    destination_count, source_count);
    emitted->detail = kind;
    return emitted;
}

/* With its offset. Nothing carries into the high word of a shared address. */
ct_sim_value ct_sim_whole_address(ct_sim_decoder *decoder, size_t operand, ct_sim_space space);

ct_sim_lowering ct_sim_lower_bulk_copy, ct_sim_lower_send, ct_sim_lower_bulk_group,
    ct_sim_lower_proxy_fence, ct_sim_lower_ignored;

ct_sim_lowering ct_sim_lower_multiply, ct_sim_lower_multiply_group, ct_sim_lower_register_count;

ct_sim_lowering ct_sim_lower_cluster_barrier, ct_sim_lower_cluster_fence, ct_sim_lower_mapping,
    ct_sim_lower_rank, ct_sim_lower_dependency;

/* NULL for an opcode that is none of these. */
ct_sim_lowering *ct_sim_find_hopper_lowering(const ct_sim_opcode *opcode);

#endif
