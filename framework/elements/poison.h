/* The bytes that fill a buffer before anything writes it. Repeated in any float type, each is a
 * number far from 0, or NaN. */
#ifndef CT_ELEMENTS_POISON_H
#define CT_ELEMENTS_POISON_H

#include "elements/lane.h"

enum { CT_POISONS = 29 };

/* NaN in every float type. Outputs of floats sometimes start as this; see ct_storage_start_as_nan.
 */
enum { CT_NAN_POISON = 0xff };

/* In place of a byte: matches no lane, or a lane that is full of any one poison. */
enum { CT_NO_POISON = -1, CT_ANY_POISON = -2 };

/* Neighbouring numbers give opposite signs. */
CT_INLINE uint8_t ct_poison_byte(uint64_t number)
{
    const unsigned choice = (unsigned)(number % CT_POISONS);
    return (uint8_t)((choice % 2 ? 0xf0 : 0x70) + choice / 2);
}

/* Under 32. It is CT_POISONS or more for a byte that ct_poison_byte does not give. */
CT_INLINE unsigned ct_poison_number(uint8_t byte)
{
    return (byte & 0x70) == 0x70 ? 2U * (byte & 0x0f) + (byte >> 7) : (unsigned)CT_POISONS;
}

/* A few bits equal poison too often, so a bit-field is judged by the whole bytes that it touches.
 */
CT_INLINE bool ct_lane_is_poison(const ct_lane *lane, const char *element, int poison)
{
    const uint8_t *bytes = (const uint8_t *)element + ct_lane_first_byte(lane);
    const bool is_any = ct_poison_number(*bytes) < CT_POISONS ||
                        (*bytes == CT_NAN_POISON && ct_scalar_is_float(lane->scalar));
    if (poison == CT_ANY_POISON ? !is_any : *bytes != poison)
        return false;
    for (unsigned byte = 1; byte < ct_lane_byte_count(lane); ++byte)
        if (bytes[byte] != *bytes)
            return false;
    return true;
}

#endif
