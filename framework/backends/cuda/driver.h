/* The driver's own functions. They are looked up at run time, so that an executable starts, and
 * explains itself, on a machine that has no driver. */
#ifndef CT_BACKENDS_CUDA_DRIVER_H
#define CT_BACKENDS_CUDA_DRIVER_H

#include <cuda.h>

/* For those that cuda.h does not rename to a `_v2`. A CUresult has its cudaError_t's number. */
#define DRIVER(function) ((__typeof__(&(function)))ct_driver_function(#function))

void *ct_driver_function(const char *name);

#endif
