/* The kernels and variables that nvcc's start-up code registers. PTX is read when first needed. */
#ifndef CT_SIM_RUNTIME_MODULES_H
#define CT_SIM_RUNTIME_MODULES_H

#include "sim/runtime/call.h"

typedef struct ct_runtime_function {
    struct ct_runtime_unit *unit;
    /* Its address in host code. */
    const void *stub;
    const char *name;
    /* NULL until it is first used. */
    ct_sim_kernel *kernel;
    /* From cudaFuncSetAttribute; -1 until then. */
    int dynamic_shared_limit, carveout;
    struct ct_runtime_function *next;
} ct_runtime_function;

/* Takes a kernel's address or a cudaKernel_t, and decodes the kernel. */
cudaError_t ct_runtime_find_function(const void *handle, ct_runtime_function **function);

cudaError_t ct_runtime_find_symbol(const void *symbol, ct_sim_allocation **allocation);

/* Gives variables their first values; kernels keep their attributes, as on a GPU. No work may wait.
 */
void ct_runtime_reset_modules(void);

bool ct_runtime_variables_have_changed(void);

#endif
