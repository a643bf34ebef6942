/* The __device__ variables of kernel units that have no host code. Nothing but a kernel can have
 * changed them, so each case can start with the values that the source gives. */
#ifndef CT_BACKENDS_CUDA_VARIABLES_H
#define CT_BACKENDS_CUDA_VARIABLES_H

#include <cuterion/internal/registry.h>

/* Call it before each launch of one of a loaded module's kernels. */
void ct_cuda_save_variables(const ct_module_ *module);

/* Resets those of the modules that were launched since the last call. False on an error. */
bool ct_cuda_restore_variables(void);

#endif
