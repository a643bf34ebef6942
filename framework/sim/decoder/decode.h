/* Turns a kernel's text into instructions that the machine can run. */
#ifndef CT_SIM_DECODER_DECODE_H
#define CT_SIM_DECODER_DECODE_H

#include "sim/kernel.h"

/* NULL if the text is malformed. An instruction that the simulator lacks is no problem until a
 * thread comes to it. */
ct_sim_kernel *ct_sim_decode_kernel(ct_sim_module *module, const ct_sim_function *function,
                                    ct_sim_problem *problem);

/* The instructions that the decoder itself knows, as vocabulary.c writes them; NULL past the last.
 * Those that only compute are behind form.h. */
const char *ct_sim_pattern_at(size_t index);

#endif
