/* Single values. A wrong call fails the running case. */
#ifndef CT_BUFFERS_VALUE_H
#define CT_BUFFERS_VALUE_H

#include <cuterion/value.h>

/* Returns `type`, and fails the case if that is NULL. */
const ct_type *ct_type_required(const ct_type *type);

/* Returns `value`, and fails the case if that has no type or no bytes, or its iteration is over. */
ct_value ct_value_required(ct_value value);

/* Zeros, until the iteration ends. */
ct_value ct_value_allocate(const ct_type *type);

/* Converts `from` into the storage of `to`. */
void ct_value_assign(ct_value to, ct_value from);

#endif
