/* Which lowering serves which opcodes. */
#ifndef CT_SIM_VOCABULARY_H
#define CT_SIM_VOCABULARY_H

#include "sim/decoder/lowerings.h"

ct_sim_lowering *ct_sim_lowering_of(const ct_sim_opcode *opcode);

/* The patterns of the instructions that do more than compute; NULL past the last. */
const char *ct_sim_pattern_at(size_t index);

#endif
