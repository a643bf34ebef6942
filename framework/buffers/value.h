/* Single values. A wrong call fails the running case. */
#ifndef CT_BUFFERS_VALUE_H
#define CT_BUFFERS_VALUE_H

#include <cuterion/value.h>

/* Returns `type`, and fails the case if that is NULL. */
const ct_type *ct_type_required(const ct_type *type);

/* Converts `from` into the storage of `to`. */
void ct_value_assign(ct_value to, ct_value from);

#endif
