#ifndef KERNELS_H
#define KERNELS_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A kernel of kernels.cu, for cudaLaunchKernel: with its race, or mended. Each takes two arrays of
 * zeros, `int *data, int *flags`. */
const void *find_kernel(const char *name, bool is_racy);

#ifdef __cplusplus
}
#endif

#endif
