/* The ways through a kernel's instructions. */
#ifndef CT_SIM_PATHS_H
#define CT_SIM_PATHS_H

#include "sim/kernel.h"

/* Where a thread can go from an instruction without leaving its routine; a call comes back. Gives
 * how many places, and the next instruction is the first if it is one of them. */
static inline unsigned ct_sim_successors(const ct_sim_kernel *kernel, uint32_t at, uint32_t next[2])
{
    const ct_sim_instruction *now = &kernel->code.items[at];
    const bool leaves = now->kind == CT_SIM_BRANCH || now->kind >= CT_SIM_RETURN;
    unsigned count = 0;
    if (!leaves || now->guard != CT_SIM_NO_ROW)
        next[count++] = at + 1;
    if (now->kind == CT_SIM_BRANCH)
        next[count++] = now->target;
    return count;
}

#endif
