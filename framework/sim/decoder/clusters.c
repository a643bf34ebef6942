/* Lowers what the blocks of a cluster do together, and what one launch does for the next. */
#include "sim/decoder/cluster_registers.h"
#include "sim/decoder/hopper.h"

void ct_sim_lower_cluster_barrier(ct_sim_decoder *decoder)
{
    const bool waits = ct_sim_has(decoder, "wait");
    ct_sim_site *site =
        &ct_sim_emit_async(decoder, waits ? CT_SIM_CLUSTER_WAIT : CT_SIM_CLUSTER_ARRIVE, NULL, 0, 0)
             ->site;
    site->releases = !waits && !ct_sim_has(decoder, "relaxed");
}

/* These order only mbarrier.init, or only shared memory. Here they order everything. */
void ct_sim_lower_cluster_fence(ct_sim_decoder *decoder)
{
    ct_sim_site *site = &ct_sim_emit(decoder, CT_SIM_FENCE, NULL, 0, 0)->site;
    site->scope = CT_SIM_BLOCK_SCOPE;
    site->releases = ct_sim_has(decoder, "release");
    site->acquires = !site->releases;
}

/* A block's address of its own memory has no rank. */
void ct_sim_lower_mapping(ct_sim_decoder *decoder)
{
    const ct_sim_type type = decoder->statement->opcode->type;
    const ct_sim_value rank = ct_sim_source_at(decoder, 2, CT_SIM_TYPE('u', 32));
    const ct_sim_value mark =
        CT_SIM_COMPUTED(decoder, "selp.b32", ct_sim_literal(decoder, 0),
                        CT_SIM_COMPUTED(decoder, "add.u32", rank, ct_sim_literal(decoder, 1)),
                        CT_SIM_COMPUTED(decoder, "setp.eq.u32", rank, ct_sim_own_rank(decoder)));
    ct_sim_value address = ct_sim_source_at(decoder, 1, type);
    address.of[0] = CT_SIM_COMPUTED(decoder, "bfi.b32", mark, address,
                                    ct_sim_literal(decoder, CT_SIM_RANK_SHIFT),
                                    ct_sim_literal(decoder, 32 - CT_SIM_RANK_SHIFT))
                        .of[0];
    ct_sim_emit_copy(decoder, ct_sim_destination(decoder, ct_sim_term_at(decoder, 0, 0), type),
                     address, ct_sim_rows_in(type));
}

void ct_sim_lower_rank(ct_sim_decoder *decoder)
{
    const ct_sim_type word = {'u', 32};
    const ct_sim_value mark =
        CT_SIM_COMPUTED(decoder, "shr.u32", ct_sim_source_at(decoder, 1, word),
                        ct_sim_literal(decoder, CT_SIM_RANK_SHIFT));
    const ct_sim_value sources[] = {
        ct_sim_own_rank(decoder),
        CT_SIM_COMPUTED(decoder, "sub.u32", mark, ct_sim_literal(decoder, 1)),
        CT_SIM_COMPUTED(decoder, "setp.eq.u32", mark, ct_sim_literal(decoder, 0))};
    ct_sim_emit_into(decoder, "selp.b32",
                     ct_sim_destination(decoder, ct_sim_term_at(decoder, 0, 0), word), sources, 3);
}

void ct_sim_lower_dependency(ct_sim_decoder *decoder)
{
    ct_sim_emit_async(decoder, ct_sim_has(decoder, "wait") ? CT_SIM_AWAIT_GRID : CT_SIM_TRIGGER,
                      NULL, 0, 0);
}
