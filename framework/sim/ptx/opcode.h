/* An opcode with its modifiers. Equal opcodes are one pointer, which lasts for ever. */
#ifndef CT_SIM_PTX_OPCODE_H
#define CT_SIM_PTX_OPCODE_H

#include "sim/ptx/declarations.h"

enum { CT_SIM_MOST_MODIFIERS = 16, CT_SIM_OPCODE_BYTES = 160 };

typedef struct {
    /* As it is written; and without what a state space means anyway, such as `::cta`. */
    char text[CT_SIM_OPCODE_BYTES], plain[CT_SIM_OPCODE_BYTES];
    /* The parts of `plain`, with no dots. */
    ct_sim_word stem, modifiers[CT_SIM_MOST_MODIFIERS];
    size_t modifier_count;
    /* From the last modifier that is a type, and the first that is a state space. */
    ct_sim_type type;
    ct_sim_space space;
    /* Opcodes are numbered from 0, so that what is known of one can be kept in a list. */
    uint32_t number;
} ct_sim_opcode;

/* From such as "ld.shared.u32". NULL if it is too long. */
const ct_sim_opcode *ct_sim_opcode_of(ct_sim_word text);

bool ct_sim_has_modifier(const ct_sim_opcode *opcode, const char *modifier);

#endif
