/* How a trace shows the values in a test's buffers. */
#ifndef CT_BACKENDS_SIM_LANES_H
#define CT_BACKENDS_SIM_LANES_H

#include "sim/memory/memory.h"

/* Prints each lane that lies wholly within the bytes, after its name if it has one. */
ct_sim_value_printer ct_sim_print_lanes;

#endif
