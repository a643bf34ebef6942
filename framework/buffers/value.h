/* Single values. A wrong call fails the running case. */
#ifndef CT_BUFFERS_VALUE_H
#define CT_BUFFERS_VALUE_H

#include "buffers/arena.h"

#include <cuterion/value.h>

/* Returns `type`, and fails the case if that is NULL. */
const ct_type *ct_type_required(const ct_type *type);

CT_NORETURN_ void ct_value_refuse(ct_value value);

/* Returns `value`, and fails the case if that has no type or no bytes, or its iteration is over. */
static inline ct_value ct_value_required(ct_value value)
{
    if (!value.type || !value.bytes ||
        (!ct_arena_element_is_fresh(value.bytes) && ct_arena_element_is_freed(value.bytes)))
        ct_value_refuse(value);
    return value;
}

/* Zeros, until the iteration ends. */
ct_value ct_value_allocate(const ct_type *type);

/* Converts `from` into the storage of `to`. */
void ct_value_assign(ct_value to, ct_value from);

#endif
