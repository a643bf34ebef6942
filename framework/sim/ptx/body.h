/* A function's body, as statements. It is read once, however many kernels are decoded with it. */
#ifndef CT_SIM_PTX_BODY_H
#define CT_SIM_PTX_BODY_H

#include "sim/ptx/statement.h"

enum { CT_SIM_FRAME_ALIGNMENT = 16, CT_SIM_MOST_STACK = 512 * 1024, CT_SIM_MOST_ROWS = 1 << 22 };

typedef struct ct_sim_body {
    /* What reports call the function. */
    const char *name;
    /* The last is a `ret`, which stands for the closing brace. */
    const ct_sim_statement *statements;
    size_t statement_count;
    /* The parameters, and then all that it declares but registers. */
    ct_sim_variable *const *variables;
    size_t variable_count;
    /* How many places in the source it names. */
    size_t place_count;
    uint32_t row_count, frame_bytes, argument_bytes;
} ct_sim_body;

/* For a function that has a body. NULL if that is malformed. */
const ct_sim_body *ct_sim_read_body(ct_sim_module *module, ct_sim_function *function,
                                    ct_sim_problem *problem);

#endif
