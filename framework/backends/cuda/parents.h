/* Launches by CT_ROUTE_DEVICE. */
#ifndef CT_BACKENDS_CUDA_PARENTS_H
#define CT_BACKENDS_CUDA_PARENTS_H

#include "backends/cuda/status.h"

/* Starts the instance's parent kernel. */
bool ct_cuda_start_parent(const ct_launch_request *request, ct_fault *fault);

/* Once the device is done: gives the sizes back to the caller, and notes the parent's error. */
void ct_cuda_finish_parent(void);

#endif
