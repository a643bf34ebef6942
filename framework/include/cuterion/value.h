/* Single values of a run-time type, for references and kernel arguments. */
#ifndef CUTERION_VALUE_H
#define CUTERION_VALUE_H

#include <cuterion/internal/call_site.h>
#include <cuterion/types.h>

CT_BEGIN_C_

/** Points at one value. One that a function here returns lives until the iteration ends, and
 * passing it to one after that fails the case. */
typedef struct ct_value {
    const ct_type *type;
    void *bytes;
} ct_value;

/** A value with `number` in every lane; integers wrap: `ct_value seven = ct_number(p->T, 7);`. */
ct_value ct_number(const ct_type *type, long double number);
#define ct_number(...) CT_CALL_(ct_number(__VA_ARGS__))

/** Zero for CT_SUM, the highest value for CT_MIN, the lowest for CT_MAX.
 *
 *     ct_value total = ct_identity(p->T, CT_SUM);
 */
ct_value ct_identity(const ct_type *type, ct_operator op);
#define ct_identity(...) CT_CALL_(ct_identity(__VA_ARGS__))

/** A copy of a value, each lane converted as by ct_cast: `ct_convert(p->OUT, item)`. */
ct_value ct_convert(const ct_type *type, ct_value value);
#define ct_convert(...) CT_CALL_(ct_convert(__VA_ARGS__))

/** Sets `total` to `total op value`, computed in the type of `total`.
 *
 *     ct_fold(total, CT_SUM, ct_get(in, i));
 */
void ct_fold(ct_value total, ct_operator op, ct_value value);
#define ct_fold(...) CT_CALL_(ct_fold(__VA_ARGS__))

/** One lane of a value, as a scalar that shares its bytes, or a copy of a bit-field:
 * `ct_lane_of(ct_get(pairs, i), 1)`. */
ct_value ct_lane_of(ct_value value, size_t lane);
#define ct_lane_of(...) CT_CALL_(ct_lane_of(__VA_ARGS__))

/** A value as a C object of the listed type `T`, converted as by ct_convert.
 *
 *     int64_t total = ct_as(int64_t, ct_get(out, 0));
 */
#define ct_as(T, ...) CT_CALL_(*(T *)ct_as_((ct_value){CT_TYPE(T), &(T){0}}, __VA_ARGS__))
void *ct_as_(ct_value room, ct_value value);

/** What holds for every lane of a type. */
typedef struct ct_traits {
    /** `bool` is an unsigned integer, floats are signed, and `char` is not. */
    bool is_integer, is_float, is_signed;
    /** The fewest binary digits of any lane, such as 24 for `float` and 31 for `int32_t`. */
    int digits;
    /** Every lane holds the numbers between these; the limits of 128-bit integers are rounded. */
    long double lowest, highest;
    /** The greatest among the float lanes, or 0: the step from 1 to the next value, and the least
     * normal value. */
    double epsilon, smallest_normal;
} ct_traits;

/** A type's traits at run time: `if (ct_traits_of(p->T).is_float)`. */
ct_traits ct_traits_of(const ct_type *type);
#define ct_traits_of(...) CT_CALL_(ct_traits_of(__VA_ARGS__))

CT_END_C_

#endif
