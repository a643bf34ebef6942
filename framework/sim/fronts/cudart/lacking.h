/* Calls that the simulator lacks. complete.py defines those of the toolkit's headers. */
#ifndef CT_SIM_FRONTS_CUDART_LACKING_H
#define CT_SIM_FRONTS_CUDART_LACKING_H

#include "sim/fronts/cudart/call.h"

/* The body of such a call. Every library's status is an int, with 0 for success. */
#define LACK(name, feature) ct_cudart_lack_call(name, feature, __builtin_return_address(0))
int ct_cudart_lack_call(const char *name, const char *feature, const void *return_address);

/* Does nothing but draw lacking.c into the link, where it comes before any shared library. */
void ct_cudart_shadow_closed_libraries(void);

#endif
