/* From an operand to the rows that hold it: registers, literals, addresses and special registers.
 */
#ifndef CT_SIM_VALUES_H
#define CT_SIM_VALUES_H

#include "sim/decoder/rows.h"

ct_sim_value ct_sim_source(ct_sim_decoder *decoder, const ct_sim_term *term, ct_sim_type type);
ct_sim_value ct_sim_destination(ct_sim_decoder *decoder, const ct_sim_term *term, ct_sim_type type);

/* The first term of an operand. */
ct_sim_value ct_sim_source_at(ct_sim_decoder *decoder, size_t operand, ct_sim_type type);

/* Of an operand in square brackets, without its offset. */
ct_sim_value ct_sim_address_in(ct_sim_decoder *decoder, size_t operand, ct_sim_space space);
/* In the opcode's state space. */
ct_sim_value ct_sim_address(ct_sim_decoder *decoder, size_t operand);

#endif
