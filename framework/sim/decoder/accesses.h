/* Loads, stores and atomics, for the lowerings that are made of them. */
#ifndef CT_SIM_ACCESSES_H
#define CT_SIM_ACCESSES_H

#include "sim/decoder/rows.h"

/* `values` are the rows that are loaded or stored. */
ct_sim_instruction *ct_sim_emit_access(ct_sim_decoder *decoder, ct_sim_kind kind,
                                       ct_sim_value address, int64_t offset, const uint32_t *values,
                                       unsigned element_bytes, unsigned bytes);

/* Requires the low word of a value to be a multiple of `bytes`; see CT_SIM_REQUIRE_ALIGNMENT. */
void ct_sim_emit_alignment(ct_sim_decoder *decoder, ct_sim_value value, unsigned bytes,
                           const char *text);

/* `values` are the result and two operands. */
ct_sim_instruction *ct_sim_emit_atomic(ct_sim_decoder *decoder, size_t address_operand,
                                       ct_sim_atomic *combine, unsigned bytes,
                                       const ct_sim_value values[3]);

#endif
