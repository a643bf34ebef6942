#include "checks/plain_sums.h"

/* With more accumulators than these have, each sum is short, and close to the exact one. */
const ct_sum_order ct_sum_orders[] = {
    {.step = 1, .parts = 1},
    {.step = 1, .parts = 1, .rounds_terms = true},
    {.step = 16, .parts = 1},
    {.step = 8, .parts = 1},
    {.step = 4, .parts = 1},
    {.step = 2, .parts = 1},
    {.step = 1, .parts = 1, .is_backwards = true},
    {.step = 1, .parts = 1, .is_backwards = true, .rounds_terms = true},
    {.step = 16, .parts = 1, .is_backwards = true},
#define SHARED_BY(count)                                                            \
    {.step = 1, .parts = count}, {.step = 1, .parts = count, .rounds_terms = true}, \
        {.step = 1, .parts = count, .is_interleaved = true},                        \
    {                                                                               \
        .step = 1, .parts = count, .is_interleaved = true, .rounds_terms = true     \
    }
    SHARED_BY(2),
    SHARED_BY(4),
    SHARED_BY(8),
#undef SHARED_BY
};

static double rounded(ct_scalar scalar, double value)
{
    return ct_lane_decode(scalar, ct_lane_encode(scalar, value));
}

static double sum_of_part(const ct_sum *sum, size_t taken, ct_sum_order order, ct_scalar scalar,
                          unsigned part)
{
    const size_t length = (sum->count + order.parts - 1) / order.parts;
    double total = 0;
    for (size_t turn = 0; turn < length; ++turn) {
        const size_t place = order.is_backwards ? length - 1 - turn : turn;
        const size_t index =
            order.is_interleaved ? place * order.parts + part : part * length + place;
        const double term = index < taken ? sum->terms[index] : 0;
        total += order.rounds_terms ? rounded(scalar, term) : term;
        if ((place + !order.is_backwards) % order.step == 0)
            total = rounded(scalar, total);
    }
    return rounded(scalar, total);
}

double ct_plain_sum(const ct_sum *sum, size_t taken, ct_sum_order order, ct_scalar scalar)
{
    double total = 0;
    for (unsigned part = 0; part < order.parts; ++part)
        total += sum_of_part(sum, taken, order, scalar, part);
    return total;
}
