/* The fat binary in which nvcc embeds a unit's device code. */
#ifndef CT_SIM_RUNTIME_IMAGE_H
#define CT_SIM_RUNTIME_IMAGE_H

#include "sim/problem.h"

typedef struct {
    /* NULL if the image holds none that can be read. */
    const char *text;
    size_t length;
    /* Such as 80. */
    int architecture;
} ct_runtime_ptx;

/* The PTX that suits the simulator best. */
ct_runtime_ptx ct_runtime_ptx_in(const void *image, ct_sim_problem *problem);

#endif
