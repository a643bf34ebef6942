/* How a trace shows one thread's access, and the values in it. */
#ifndef CT_SIM_CHECKS_TRACE_VALUES_H
#define CT_SIM_CHECKS_TRACE_VALUES_H

#include "sim/machine/events.h"

/* Appends a value, of which no more is known than its type in PTX. */
void ct_sim_print_bits(ct_text *text, ct_sim_type type, uint64_t bits);

/* Appends such as "load in[7] = 0.5". */
void ct_sim_describe_access(ct_text *text, const ct_sim_access *access, unsigned thread);

#endif
