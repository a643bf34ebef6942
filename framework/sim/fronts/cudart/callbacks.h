/* The program's functions that a stream or a graph calls. */
#ifndef CT_SIM_FRONTS_CUDART_CALLBACKS_H
#define CT_SIM_FRONTS_CUDART_CALLBACKS_H

#include "sim/fronts/cudart/call.h"

ct_runtime_operation ct_cudart_host_function(const struct cudaHostNodeParams *parameters);
struct cudaHostNodeParams ct_cudart_host_parameters(const ct_runtime_callback *callback);

#endif
