/* The device that the simulator poses as. */
#ifndef CT_SIM_RUNTIME_PROPERTIES_H
#define CT_SIM_RUNTIME_PROPERTIES_H

#include "sim/runtime/call.h"

enum { CT_RUNTIME_LEAST_PRIORITY = 0, CT_RUNTIME_GREATEST_PRIORITY = -5 };

const struct cudaDeviceProp *ct_runtime_properties(void);

/* Raises the compute capability, times ten, if it is lower. */
void ct_runtime_support_architecture(int architecture);

#endif
