#include "special_values.h"

#include <cuterion/gen.h>

#include <math.h>

enum { NUMBERS_PER_INFINITY = 64 };

ct_buffer *scan_special_values(const ct_type *type, enum scan_operator op, size_t count,
                               size_t turn, int sign)
{
    const double first = op == OP_SUM ? -0.0 : op == OP_MIN ? INFINITY : -INFINITY;
    const double infinity = op == OP_SUM ? copysign(INFINITY, sign) : -first;
    ct_buffer *values = ct_exact_summands(type, count);
    const uint8_t *random_bytes = ct_read(ct_random(type, count));
    for (size_t index = 0; index < count * type->lane_count; ++index) {
        const size_t item = index / type->lane_count;
        const ct_lane *lane = &type->lanes[index % type->lane_count];
        const uint8_t choice = random_bytes[item * type->size + lane->offset];
        /* A sum of fp8 values saturates, so with an infinity its order would matter. */
        const bool takes_infinity = lane->scalar >= CT_HALF;
        if (item < turn)
            ct_store(values, index, first);
        else if (item < 2 * turn)
            ct_store(values, index, choice % 2 ? 0.0 : -0.0);
        else if (takes_infinity && choice % NUMBERS_PER_INFINITY == 0)
            ct_store(values, index, infinity);
    }
    return values;
}
