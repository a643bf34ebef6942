/* What .ftz, .sat, .relu and .satfinite do around any instruction on floats. */
#ifndef CT_SIM_INSTRUCTIONS_FLOATS_H
#define CT_SIM_INSTRUCTIONS_FLOATS_H

#include "sim/instructions/rule.h"

/* Reads a source of the opcode's first type. */
ct_sim_number ct_sim_read_float(const ct_sim_variant *variant, uint64_t bits);

/* Rounds a result to the opcode's first type. */
uint64_t ct_sim_write_float(const ct_sim_variant *variant, ct_sim_number result);

/* As ct_sim_write_float, but an f64 passes on the first NaN of these sources, made quiet. */
uint64_t ct_sim_write_result(const ct_sim_variant *variant, ct_sim_number result, uint64_t first,
                             uint64_t second, uint64_t third);

#endif
