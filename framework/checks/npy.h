#ifndef CT_CHECKS_NPY_H
#define CT_CHECKS_NPY_H

#include "support/text.h"

#include <cuterion/buffer.h>

/* Whether the type is just an array of one scalar. */
bool ct_npy_is_plain_array(const ct_type *type);

/* Appends a `descr`. Gives the length of a last dimension that goes with it, or 1 for none. */
size_t ct_npy_describe_type(ct_text *header, const ct_type *type);

/* Writes the elements as a NumPy file. False on an error, with errno set. */
bool ct_npy_write(const char *path, const ct_buffer *shape, const void *data);

/* NumPy has no bit-fields, so a file holds each lane of such a type whole, with no padding. This
 * describes that layout, or gives any other type back. */
const ct_type *ct_npy_stored_type(const ct_type *type);

#endif
