#ifndef CT_CHECKS_NPY_H
#define CT_CHECKS_NPY_H

#include <cuterion/types.h>

/* Writes NumPy's format 2.0. On failure, errno says why. */
bool ct_npy_write(const char *path, const ct_type *type, size_t count, const void *data);

#endif
