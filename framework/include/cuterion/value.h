/* Single values of a run-time type, for references and kernel arguments. */
#ifndef CUTERION_VALUE_H
#define CUTERION_VALUE_H

#include <cuterion/types.h>

CT_BEGIN_C_

/** Points at one value. One that a function here returns lives until the iteration ends. */
typedef struct ct_value {
    const ct_type *type;
    void *bytes;
} ct_value;

/** A value with `number` in every lane; integers wrap: `ct_value seven = ct_number(p->T, 7);`. */
ct_value ct_number(const ct_type *type, long double number);

/** Zero for CT_SUM, the highest value for CT_MIN, the lowest for CT_MAX.
 *
 *     ct_value total = ct_identity(p->T, CT_SUM);
 */
ct_value ct_identity(const ct_type *type, ct_operator op);

/** A copy of a value, converted lane by lane: `ct_value wide = ct_convert(p->OUT, item);`. */
ct_value ct_convert(const ct_type *type, ct_value value);

/** Sets `total` to `total op value`, computed in the type of `total`.
 *
 *     ct_fold(total, CT_SUM, ct_get(in, i));
 */
void ct_fold(ct_value total, ct_operator op, ct_value value);

CT_END_C_

#endif
