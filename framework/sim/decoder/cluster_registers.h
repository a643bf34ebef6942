#ifndef CT_SIM_DECODER_CLUSTER_REGISTERS_H
#define CT_SIM_DECODER_CLUSTER_REGISTERS_H

#include "sim/decoder/rows.h"

/* Of the block in its cluster. */
ct_sim_value ct_sim_own_rank(ct_sim_decoder *decoder);

/* False unless the term is a special register of clusters. */
bool ct_sim_find_cluster_register(ct_sim_decoder *decoder, const ct_sim_term *term,
                                  ct_sim_value *value);

#endif
