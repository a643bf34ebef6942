/* Why a module cannot be read, or a kernel cannot go on. */
#ifndef CT_SIM_PROBLEM_H
#define CT_SIM_PROBLEM_H

#include <cuterion/internal/common.h>

/* Each but the first and the last has the number of the cudaError_t that a GPU gives. */
typedef enum {
    CT_SIM_FINE = 0,
    CT_SIM_OUT_OF_MEMORY = 2,
    CT_SIM_BAD_PTX = 218,
    CT_SIM_ILLEGAL_ADDRESS = 700,
    /* A deadlock, or an endless spin. */
    CT_SIM_STUCK = 702,
    CT_SIM_ASSERTION = 710,
    CT_SIM_STACK_OVERFLOW = 714,
    CT_SIM_ILLEGAL_INSTRUCTION = 715,
    CT_SIM_MISALIGNED = 716,
    CT_SIM_WRONG_SPACE = 717,
    CT_SIM_BAD_CALL = 718,
    CT_SIM_TRAP = 719,
    /* A thread reached an instruction or a call that the simulator lacks. */
    CT_SIM_LACKS = 801
} ct_sim_status;

typedef struct {
    ct_sim_status status;
    /* Names the source line, or the line of PTX. */
    char text[2048];
} ct_sim_problem;

/* Keeps the first problem. Always gives false. */
CT_PRINTF_(3)
bool ct_sim_fail(ct_sim_problem *problem, ct_sim_status status, const char *format, ...);

#endif
