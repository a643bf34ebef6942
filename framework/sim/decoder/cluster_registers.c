/* The special registers of clusters, from a block's index and the cluster's size. */
#include "sim/decoder/cluster_registers.h"

#include "sim/decoder/emit.h"

static ct_sim_value size_along(ct_sim_decoder *decoder, uint32_t axis)
{
    return ct_sim_preset_value(decoder, CT_SIM_CLUSTER_SIZE, axis);
}

static ct_sim_value by_size(ct_sim_decoder *decoder, const char *opcode, ct_sim_preset_kind kind,
                            uint32_t axis)
{
    return CT_SIM_COMPUTED(decoder, opcode, ct_sim_preset_value(decoder, kind, axis),
                           size_along(decoder, axis));
}

ct_sim_value ct_sim_own_rank(ct_sim_decoder *decoder)
{
    ct_sim_value rank = ct_sim_literal(decoder, 0);
    for (uint32_t axis = 3; axis-- > 0;)
        rank = CT_SIM_COMPUTED(decoder, "mad.lo.u32", rank, size_along(decoder, axis),
                               by_size(decoder, "rem.u32", CT_SIM_BLOCK_INDEX, axis));
    return rank;
}

bool ct_sim_find_cluster_register(ct_sim_decoder *decoder, const ct_sim_term *term,
                                  ct_sim_value *value)
{
    const uint32_t axis = (uint32_t)(term->axis - 'x');
    if (axis < 3 && ct_sim_is(term->name, "%clusterid"))
        *value = by_size(decoder, "div.u32", CT_SIM_BLOCK_INDEX, axis);
    else if (axis < 3 && ct_sim_is(term->name, "%nclusterid"))
        *value = by_size(decoder, "div.u32", CT_SIM_GRID_SIZE, axis);
    else if (axis < 3 && ct_sim_is(term->name, "%cluster_ctaid"))
        *value = by_size(decoder, "rem.u32", CT_SIM_BLOCK_INDEX, axis);
    else if (axis < 3 && ct_sim_is(term->name, "%cluster_nctaid"))
        *value = size_along(decoder, axis);
    else if (ct_sim_is(term->name, "%cluster_ctarank"))
        *value = ct_sim_own_rank(decoder);
    else if (ct_sim_is(term->name, "%cluster_nctarank"))
        *value = CT_SIM_COMPUTED(
            decoder, "mul.lo.u32", size_along(decoder, 0),
            CT_SIM_COMPUTED(decoder, "mul.lo.u32", size_along(decoder, 1), size_along(decoder, 2)));
    else if (ct_sim_is(term->name, "%is_explicit_cluster"))
        *value = ct_sim_preset_value(decoder, CT_SIM_HAS_CLUSTERS, 0);
    else
        return false;
    return true;
}
