/* What the host does with a type's descriptor. */
#ifndef CT_ELEMENTS_TYPE_H
#define CT_ELEMENTS_TYPE_H

#include "support/text.h"

#include <cuterion/value.h>

const ct_type *ct_scalar_type(ct_scalar scalar);

/* Each test file has descriptors of its own, so their addresses do not tell. */
bool ct_type_same(const ct_type *a, const ct_type *b);
bool ct_type_has_padding(const ct_type *type);
bool ct_type_has_bit_fields(const ct_type *type);
size_t ct_type_float_lanes(const ct_type *type);

/* The least compute capability that runs the type, times ten. */
int ct_type_architecture(const ct_type *type);

/* The lowest or the highest finite value that fits, whatever its type's overrides say. */
long double ct_lane_limit(const ct_lane *lane, bool is_highest);

long double ct_lane_to_number(ct_scalar scalar, ct_uint128 bits);
/* Integers wrap. */
ct_uint128 ct_lane_from_number(ct_scalar scalar, long double number);

/* As ct_cast converts. */
ct_uint128 ct_lane_convert(ct_scalar to, ct_scalar from, ct_uint128 bits);

/* With as many digits as tell a float from its neighbours. */
void ct_lane_print(ct_text *text, ct_scalar scalar, ct_uint128 bits);

#endif
