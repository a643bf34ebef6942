/* Inputs with signed zeros and infinities, on which every order of combining gives the same bits.
 */
#ifndef SCAN_SPECIAL_VALUES_H
#define SCAN_SPECIAL_VALUES_H

#include "scan.h"

#include <cuterion/buffer.h>

/* The input has three stretches, which end at `turn`, 2 x `turn` and `count`. A sum meets -0, then
 * zeros of both signs, then numbers among infinities of the given `sign`. A minimum or maximum
 * meets the infinity that every number beats, then zeros of both signs, then numbers among the
 * other infinity. */
ct_buffer *scan_special_values(const ct_type *type, enum scan_operator op, size_t count,
                               size_t turn, int sign);

#endif
