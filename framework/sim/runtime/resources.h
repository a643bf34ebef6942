/* What ptxas says of a module and of its kernels.
 *
 * It checks each module's text once. To assemble takes it far longer, so it does that for one
 * kernel at a time, and only when the answer can matter. */
#ifndef CT_SIM_RUNTIME_RESOURCES_H
#define CT_SIM_RUNTIME_RESOURCES_H

#include "sim/kernel.h"
#include "sim/ptx/module.h"

typedef struct ct_runtime_ptx {
    /* It must outlive the module. NULL if there is none, and then `why_none` is raised on use. */
    const char *text;
    size_t length;
    /* Such as 80. */
    int architecture;
    const char *why_none;
    /* What the build left for ptxas, such as "-maxrregcount=40"; may be empty. */
    ct_sim_word options;
    /* For text that was linked, the first of its units, which is what ptxas takes; for a unit, the
     * next. */
    const struct ct_runtime_ptx *unit;
} ct_runtime_ptx;

/* Of one thread of a kernel. Unless the status is CT_SIM_FINE, the rest is 0. */
typedef struct {
    ct_sim_status status;
    unsigned registers, barriers;
    /* With the frames of the functions that it calls, short of recursion. */
    size_t stack_bytes;
    /* In the kernel's own code. */
    size_t spill_store_bytes, spill_load_bytes;
    /* For each of the kernel's routines; 0 for one that ptxas inlined. */
    size_t frame_bytes[];
} ct_runtime_resources;

/* The first line of the kernel's own. */
const ct_sim_place *ct_runtime_place_of(const ct_sim_kernel *kernel);

/* False if ptxas takes the text for illegal, or cannot be run. */
bool ct_runtime_check_ptx(const ct_runtime_ptx *ptx, const ct_sim_module *module,
                          ct_sim_problem *problem);

/* The caller frees them. Functions of other units are not counted. */
ct_runtime_resources *ct_runtime_assemble(const ct_runtime_ptx *ptx, const ct_sim_module *module,
                                          const ct_sim_kernel *kernel, ct_sim_problem *problem);

#endif
