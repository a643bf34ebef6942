/* The error of a sum is that of its additions, and each of those errs by at most u times the
 * running total, where u is the unit roundoff. So n terms whose running totals are about L err by
 *
 *     n u L         if the roundings lean one way, as when tensor cores truncate, and
 *     sqrt(n) u L   if they are independent.
 *
 * The first is the bound wherever it is well below the weight of a tile, as it is in `float`. In
 * narrower types the bound comes down towards the second. Long sums of one sign in such types can
 * lose more than a tile by rounding alone: those pass if they are close to the exact sums, or if
 * they are what a plain sum in that type gives. tests/framework/data/sums.c tries the constants. */
#include "checks/sum_bounds.h"

#include "checks/plain_sums.h"

enum {
    TILE = 32,
    /* A sum of more tiles than this need only show the loss of that share of its terms. */
    MOST_TILES = 128,
    /* A few wrong sums could lie near some order's by chance. So fewer than MANY_SUMS must equal
     * the plain sums, and fewer than SEVERAL_SUMS those of the simplest orders. */
    SEVERAL_SUMS = 4,
    MANY_SUMS = 16
};

/* One rounding has a standard deviation of 0.43 u L, so this is 7 of the sum's. */
static const double INDEPENDENT_ROUNDINGS = 3;

double ct_roundoff(ct_scalar scalar)
{
    return ldexp(1, -1 - ct_scalar_fraction_bits(scalar));
}

double ct_worst_rounding(double roundoff, double depth)
{
    return depth * roundoff < 1 ? depth * roundoff / (1 - depth * roundoff) : INFINITY;
}

static double least_normal(ct_scalar scalar)
{
    return ct_lane_decode(scalar, (ct_uint128)1 << ct_scalar_fraction_bits(scalar));
}

static double ulp_at(ct_scalar scalar, double value)
{
    const double magnitude = fmax(fabs(value), least_normal(scalar));
    return isfinite(magnitude) ? ldexp(2 * ct_roundoff(scalar), ilogb(magnitude)) : 0;
}

/* The rounding of a result that is stored in a narrower type than it was summed in. */
static double storing_error(const ct_sums_to_check *check, size_t index, double error)
{
    if (ct_roundoff(check->result) <= ct_roundoff(check->summed_in))
        return 0;
    return ulp_at(check->result, fabs(check->expected[index]) + error) / 2;
}

/* Otherwise the squares overflow or underflow, and only the worst case is known. */
static bool has_squares(const ct_sum *sum)
{
    return sum->magnitudes > 1e-140 && sum->magnitudes < 1e140;
}

static double worst_error(const ct_sum *sum, ct_scalar scalar)
{
    if (!sum->roundings)
        return 0;
    return ct_worst_rounding(ct_roundoff(scalar), (double)sum->count) *
           (sum->magnitudes + least_normal(scalar));
}

/* L, as a root mean square. The reference's order gives one. In another order the totals follow a
 * line from 0 to the sum, and stray from that as a random walk does. */
static double running_total(const ct_sum *sum, ct_scalar scalar)
{
    const double line = sum->total * sum->total / 3;
    const double as_given = sum->running_squares / (double)sum->roundings;
    return sqrt(fmax(line, as_given) + sum->squares / 2) + least_normal(scalar);
}

static double leaning_error(const ct_sum *sum, ct_scalar scalar)
{
    return (double)sum->roundings * ct_roundoff(scalar) * running_total(sum, scalar);
}

static double independent_error(const ct_sum *sum, ct_scalar scalar)
{
    return INDEPENDENT_ROUNDINGS * leaning_error(sum, scalar) / sqrt((double)sum->roundings);
}

static size_t terms_in_a_tile(const ct_sum *sum)
{
    const size_t terms = sum->count / MOST_TILES > TILE ? sum->count / MOST_TILES : TILE;
    return terms < sum->count ? terms : sum->count;
}

/* What some of a sum's terms add up to. */
typedef struct {
    double mean, deviation;
} weight;

static weight weight_of(const ct_sum *sum, size_t terms)
{
    const double mean = sum->total / (double)sum->count;
    const double variance = fmax(sum->squares / (double)sum->count - mean * mean, 0);
    return (weight){(double)terms * mean, sqrt((double)terms * variance)};
}

static double rounding_bound(const ct_sum *sum, ct_scalar scalar)
{
    if (!has_squares(sum))
        return worst_error(sum, scalar);
    const weight least_tile = weight_of(sum, TILE);
    const double well_below_a_tile = hypot(least_tile.mean / 4, least_tile.deviation / 8);
    const double likely =
        fmax(independent_error(sum, scalar), fmin(leaning_error(sum, scalar), well_below_a_tile));
    /* Among many sums that have lost a tile, some are off by more than this. */
    const weight tile = weight_of(sum, terms_in_a_tile(sum));
    const double heavy_tile = hypot(1.25 * tile.mean, 2 * tile.deviation);
    const double least = (double)sum->roundings * ct_roundoff(scalar) * least_normal(scalar);
    return fmin(worst_error(sum, scalar), fmin(likely, fmax(heavy_tile, least)));
}

/* Sums whose errors are typically this large may each have lost a tile. */
static double half_a_tile(const ct_sum *sum)
{
    if (!has_squares(sum))
        return INFINITY;
    const weight tile = weight_of(sum, terms_in_a_tile(sum));
    return hypot(tile.mean, tile.deviation) / 2;
}

static void set_bound(const ct_sums_to_check *check, size_t index, double error)
{
    check->bounds[index] = error + storing_error(check, index, error);
}

/* The part of an output's distance from `reference` that the test has not allowed for itself. */
static double error_from(const ct_sums_to_check *check, size_t index, double reference)
{
    const double error = fabs(check->actual[index] - reference);
    return error <= check->own_ulps * ulp_at(check->result, reference) ? 0
                                                                       : error - check->own_bound;
}

static double error_at(const ct_sums_to_check *check, size_t index)
{
    return error_from(check, index, check->expected[index]);
}

static bool is_within_bounds(const ct_sums_to_check *check)
{
    for (size_t index = 0; index < check->count; ++index)
        if (error_at(check, index) > check->bounds[index])
            return false;
    return true;
}

/* Errors that each lie within their bound may still be too large together. */
static bool is_off_by_half_a_tile(const ct_sums_to_check *check)
{
    double excess = 0;
    for (size_t index = 0; index < check->count; ++index) {
        const double error = fmax(error_at(check, index) - storing_error(check, index, 0), 0);
        if (has_squares(&check->sums[index]))
            excess += pow(error / half_a_tile(&check->sums[index]), 2) - 1;
    }
    return excess > 0;
}

static bool could_be_rounding(const ct_sums_to_check *check)
{
    for (size_t index = 0; index < check->count; ++index) {
        const ct_sum *sum = &check->sums[index];
        const double most =
            has_squares(sum) ? 2 * leaning_error(sum, check->summed_in) : check->bounds[index];
        const double error = fmin(most, worst_error(sum, check->summed_in));
        const double bound = error + storing_error(check, index, error);
        if (!(error_at(check, index) <= fmax(bound, check->bounds[index])))
            return false;
    }
    return true;
}

/* Roundings lean one way where the terms do. */
static bool can_round_a_tile_away(const ct_sums_to_check *check)
{
    double excess = 0;
    for (const ct_sum *sum = check->sums; sum < check->sums + check->count; ++sum) {
        if (!has_squares(sum))
            continue;
        const double error = fabs(sum->total) > sum->magnitudes / 2
                                 ? leaning_error(sum, check->summed_in)
                                 : independent_error(sum, check->summed_in) / 2;
        const weight tile = weight_of(sum, TILE);
        excess += error - hypot(tile.mean, tile.deviation) / 2;
    }
    return excess > 0;
}

/* The expected value, with the error of a plain sum of the first `taken` terms. */
static double plain_result(const ct_sums_to_check *check, size_t index, ct_sum_order order,
                           size_t taken)
{
    const ct_sum *sum = &check->sums[index];
    return ct_plain_sum(sum, taken, order, check->summed_in) +
           (check->expected[index] - sum->total);
}

/* A kernel rounds as it joins its accumulators, and a tensor core cuts off its terms' last bits. */
static double plain_bound(const ct_sums_to_check *check, size_t index, ct_sum_order order)
{
    const ct_sum *sum = &check->sums[index];
    if (!sum->roundings)
        return 0;
    const double ulps = check->count < MANY_SUMS ? 0.5 : order.step == 1 ? 1.5 : 3;
    const double largest = fmax(fabs(check->actual[index]), running_total(sum, check->summed_in));
    const double error = ulps * ulp_at(check->summed_in, largest);
    return error + storing_error(check, index, error);
}

static size_t terms_before_the_last_tile(const ct_sum *sum)
{
    size_t end = sum->count;
    while (end && sum->terms[end - 1] == 0)
        --end;
    return end > terms_in_a_tile(sum) ? end - terms_in_a_tile(sum) : 0;
}

static bool matches(const ct_sums_to_check *check, ct_sum_order order, bool loses_a_tile)
{
    for (size_t index = 0; index < check->count; ++index) {
        const ct_sum *sum = &check->sums[index];
        if (sum->count && !sum->terms)
            return false;
        const size_t taken = loses_a_tile ? terms_before_the_last_tile(sum) : sum->count;
        const double error = error_from(check, index, plain_result(check, index, order, taken));
        if (!(error <= plain_bound(check, index, order)))
            return false;
    }
    return true;
}

static const ct_sum_order *order_that_matches(const ct_sums_to_check *check)
{
    const size_t orders = check->count < SEVERAL_SUMS ? CT_SIMPLEST_ORDERS : CT_SUM_ORDERS;
    for (size_t order = 0; order < orders; ++order)
        if (matches(check, ct_sum_orders[order], false))
            return &ct_sum_orders[order];
    return NULL;
}

static void expect_plain_sums(const ct_sums_to_check *check, ct_sum_order order)
{
    for (size_t index = 0; index < check->count; ++index) {
        check->bounds[index] = plain_bound(check, index, order);
        check->expected[index] = plain_result(check, index, order, check->sums[index].count);
    }
}

ct_sums_outcome ct_bound_sums(const ct_sums_to_check *check)
{
    for (size_t index = 0; index < check->count; ++index)
        set_bound(check, index, rounding_bound(&check->sums[index], check->summed_in));
    const bool is_within = is_within_bounds(check);
    if ((is_within && !is_off_by_half_a_tile(check)) || !could_be_rounding(check))
        return CT_SUMS_DECIDED;

    const ct_sum_order *order = order_that_matches(check);
    if (order && matches(check, *order, true))
        return CT_SUMS_STALLED;
    if (order) {
        expect_plain_sums(check, *order);
        return CT_SUMS_DECIDED;
    }
    /* No sum is out on its own, so the failure shows those that are off by over half a tile. */
    for (size_t index = 0; is_within && index < check->count; ++index) {
        const double bound = half_a_tile(&check->sums[index]) + storing_error(check, index, 0);
        check->bounds[index] = fmin(check->bounds[index], bound);
    }
    return can_round_a_tile_away(check) ? CT_SUMS_IN_DOUBT : CT_SUMS_DECIDED;
}
