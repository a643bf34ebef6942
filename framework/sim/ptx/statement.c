#include "sim/ptx/statement.h"

#include <assert.h>

void ct_sim_rewrite_operand(ct_sim_arena *arena, ct_sim_statement *statement, size_t operand,
                            ct_sim_term term)
{
    assert(operand < statement->operand_count);
    ct_sim_operand *operands =
        ct_sim_arena_keep(arena, statement->operands, statement->operand_count * sizeof *operands);
    operands[operand].terms = ct_sim_arena_keep(arena, &term, sizeof term);
    operands[operand].length = 1;
    statement->operands = operands;
}
