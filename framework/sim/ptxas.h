/* Runs the toolkit's assembler, and keeps its answers on disk by the content of the question. */
#ifndef CT_SIM_PTXAS_H
#define CT_SIM_PTXAS_H

#include "support/text.h"

typedef enum { CT_SIM_ASSEMBLED, CT_SIM_NOT_ASSEMBLED, CT_SIM_NO_ASSEMBLER } ct_sim_assembly;

/* `options` has spaces between its words. Appends what ptxas said, or why it could not be run. */
ct_sim_assembly ct_sim_ask_ptxas(const ct_text *ptx, const char *options, ct_text *answer);

#endif
