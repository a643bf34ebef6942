/* Turns a kernel's text into instructions that the machine can run. */
#ifndef CT_SIM_DECODE_H
#define CT_SIM_DECODE_H

#include "sim/kernel.h"

/* NULL if the text is malformed. An instruction that the simulator lacks is no problem until a
 * thread comes to it. The text is read only the first time, so to decode a kernel again is cheap.
 */
ct_sim_kernel *ct_sim_decode_kernel(ct_sim_module *module, ct_sim_function *function,
                                    ct_sim_problem *problem);

/* Changes the kernel's statements, once its routines are gathered and before any other pass. */
typedef void ct_sim_statement_editor(void *context, ct_sim_kernel *kernel);

ct_sim_kernel *ct_sim_decode_edited(ct_sim_module *module, ct_sim_function *function,
                                    ct_sim_statement_editor *edit, void *context,
                                    ct_sim_problem *problem);

#endif
