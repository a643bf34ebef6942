/* Where each register is set and used.
 *
 * A register that is set and used between two leaders is a temporary. Threads stop only at leaders,
 * so no other thread has a value in it, and an instruction may write its whole row. */
#ifndef CT_SIM_LIVES_H
#define CT_SIM_LIVES_H

#include "sim/decoder/rows.h"

/* The decoder has one for each of its rows. */
typedef struct ct_sim_life {
    /* Instructions. */
    uint32_t first, last;
    /* `row` is the preset that stands for it, or the row that it is assigned. */
    uint32_t write_count, row;
    bool is_seen, is_temporary, is_placed;
    /* A branch depends on it. */
    bool decides;
} ct_sim_life;

/* For each instruction: the leader before it, and the ends of the loops around it, taken together.
 */
typedef struct ct_sim_stretch {
    uint32_t leader, loop_start, loop_end;
} ct_sim_stretch;

static inline unsigned ct_sim_row_count_of(const ct_sim_instruction *instruction)
{
    return instruction->destination_count + instruction->source_count;
}

/* The guard counts as a last source. */
static inline uint32_t *ct_sim_row_at(ct_sim_instruction *instruction, unsigned index)
{
    return index < ct_sim_row_count_of(instruction) ? (uint32_t *)&instruction->rows[index]
                                                    : &instruction->guard;
}

/* The same, but NULL for a preset or an absent guard. */
static inline uint32_t *ct_sim_register_at(ct_sim_instruction *instruction, unsigned index)
{
    uint32_t *row = ct_sim_row_at(instruction, index);
    return *row & CT_SIM_PRESET_BIT ? NULL : row;
}

#endif
