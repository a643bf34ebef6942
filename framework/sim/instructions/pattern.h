/* A pattern stands for a family of opcodes, as "add rn|rz? ftz? f32" does for six.
 *
 * Its first word is the name. Each further group gives one modifier, or none if it ends in `?`.
 * Modifiers may be written in any order, but types keep theirs. */
#ifndef CT_SIM_INSTRUCTIONS_PATTERN_H
#define CT_SIM_INSTRUCTIONS_PATTERN_H

#include <stdbool.h>
#include <stddef.h>

enum { CT_SIM_LONGEST_OPCODE = 128 };

bool ct_sim_pattern_fits(const char *pattern, const char *opcode);

/* Writes one opcode of the family, counting from 0. False if it has no more. */
bool ct_sim_pattern_spell(const char *pattern, size_t index, char opcode[CT_SIM_LONGEST_OPCODE]);

#endif
