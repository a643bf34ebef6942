/* Why a call is refused, a module cannot be read, or a kernel cannot go on. */
#ifndef CT_SIM_PROBLEM_H
#define CT_SIM_PROBLEM_H

#include <cuterion/internal/common.h>

/* Each has the number of the error that a GPU gives, which CUDA's two APIs nearly always share. */
typedef enum {
    CT_SIM_FINE = 0,

    /* A call that is refused, and leaves the device working. */
    CT_SIM_BAD_VALUE = 1,
    CT_SIM_OUT_OF_MEMORY = 2,
    /* Of a grid or a block. */
    CT_SIM_BAD_SHAPE = 9,
    CT_SIM_BAD_PITCH = 12,
    CT_SIM_BAD_SYMBOL = 13,
    /* Of a copy. */
    CT_SIM_BAD_DIRECTION = 21,
    CT_SIM_BAD_FUNCTION = 98,
    CT_SIM_BAD_PTX = 218,
    CT_SIM_BAD_HANDLE = 400,
    CT_SIM_BAD_STATE = 401,
    CT_SIM_NOT_READY = 600,
    CT_SIM_TOO_MANY_REGISTERS = 701,
    CT_SIM_ALREADY_REGISTERED = 712,
    CT_SIM_NOT_REGISTERED = 713,
    /* For a cooperative launch. */
    CT_SIM_TOO_MANY_BLOCKS = 720,
    CT_SIM_IN_HOST_FUNCTION = 800,
    /* By a GPU too. It is never raised as a problem, which tells it from CT_SIM_LACKS. */
    CT_SIM_UNSUPPORTED = 801,
    CT_SIM_CAPTURE_FORBIDS = 900,
    CT_SIM_CAPTURE_INVALIDATED = 901,
    CT_SIM_CAPTURE_MERGE = 902,
    CT_SIM_CAPTURE_UNMATCHED = 903,
    CT_SIM_CAPTURE_UNJOINED = 904,
    CT_SIM_CAPTURE_ISOLATION = 905,
    CT_SIM_CAPTURE_IMPLICIT = 906,
    CT_SIM_CAPTURED_EVENT = 907,
    CT_SIM_CAPTURE_WRONG_THREAD = 908,
    CT_SIM_UPDATE_FAILED = 910,
    CT_SIM_BAD_CLUSTER = 912,

    /* A kernel's fault. */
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

    /* The program reached an instruction or a call that the simulator lacks. */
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
