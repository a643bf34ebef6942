/* What a generator makes, as a pure function of the position, shared by the host and the device.
 * Stored seeds must give the same data for ever: add new kinds, and leave these as they are.
 *
 * A buffer is made in two passes. The first fills it with Philox's subsequence 0, which is all that
 * a full-range integer or padding needs. The second sets each other lane. */
#ifndef CT_ELEMENTS_RECIPE_H
#define CT_ELEMENTS_RECIPE_H

#include "elements/lane.h"
#include "elements/normal.h"

typedef enum {
    CT_RECIPE_BITS,
    CT_RECIPE_BETWEEN,
    CT_RECIPE_RAMP,
    CT_RECIPE_CONSTANT,
    CT_RECIPE_COUNTING,
    CT_RECIPE_EDGES,
    CT_RECIPE_EXACT_SUMMANDS,
    CT_RECIPE_NORMAL
} ct_recipe_kind;

typedef struct {
    /* The bits of the lane's bounds. A constant is `least`. */
    ct_uint128 least, most;
    /* As in ct_lane. */
    uint32_t offset;
    ct_scalar scalar;
    uint8_t bit_offset, bit_width;
} ct_recipe_lane;

typedef struct {
    ct_recipe_kind kind;
    bool needs_bytes, needs_lanes;
    uint64_t seed, count;
    uint32_t size, lane_count;
    const ct_recipe_lane *lanes;
    /* COUNTING */
    uint64_t modulus;
    /* EDGES */
    bool with_infinities_and_nan;
    /* RAMP: as shares of 2^128, how far the window moves for each element, and its width. */
    ct_uint128 step, window;
    bool descending;
    /* NORMAL */
    double mean, deviation;
} ct_recipe;

enum { CT_INTEGER_EDGES = 7, CT_FINITE_EDGES = 12, CT_ALL_EDGES = 15 };

/* share / 2^128 of `whole`, rounded down. */
CT_INLINE ct_uint128 ct_recipe_scale(ct_uint128 share, ct_uint128 whole)
{
    const ct_uint128 a = (uint64_t)share, b = share >> 64, c = (uint64_t)whole, d = whole >> 64;
    const ct_uint128 middle = (a * c >> 64) + (uint64_t)(a * d) + (uint64_t)(b * c);
    return b * d + (a * d >> 64) + (b * c >> 64) + (middle >> 64);
}

/* The value that lies share / 2^128 of the way through a lane's range. */
CT_INLINE ct_uint128 ct_recipe_interpolate(const ct_recipe_lane *lane, ct_uint128 share)
{
    if (!ct_scalar_is_float(lane->scalar)) {
        const ct_uint128 choices = ct_lane_distance(lane->scalar, lane->least, lane->most) + 1;
        const ct_uint128 steps = choices ? ct_recipe_scale(share, choices) : share;
        return (lane->least + steps) & ct_scalar_mask(lane->scalar);
    }
    const double least = ct_lane_decode(lane->scalar, lane->least);
    const double most = ct_lane_decode(lane->scalar, lane->most);
    const double fraction = (double)(uint64_t)(share >> 75) * 0x1p-53;
    /* An explicit fma leaves a compiler nothing to contract; halving a huge bound is exact. */
    const double value = isinf(most - least) ? 2 * fma(fraction, most / 2 - least / 2, least / 2)
                                             : fma(fraction, most - least, least);
    return ct_lane_encode(lane->scalar, value < most ? value : most);
}

CT_INLINE ct_uint128 ct_recipe_edge(const ct_recipe_lane *lane, unsigned which)
{
    const ct_scalar scalar = lane->scalar;
    const ct_uint128 top = ct_scalar_top_bit(scalar);
    if (which < 3)
        return ct_lane_from_integer(scalar, which == 2 ? -1 : (int)which);
    if (which < 5)
        return which == 3 ? lane->least : lane->most;
    if (which < CT_INTEGER_EDGES)
        return ct_lane_from_rank(scalar, which == 5 ? ct_lane_rank(scalar, lane->least) + 1
                                                    : ct_lane_rank(scalar, lane->most) - 1);
    const ct_uint128 least_normal = (ct_uint128)1 << ct_scalar_fraction_bits(scalar);
    const ct_uint128 infinity = scalar == CT_FP8_E4M3 ? top - 1 : top - least_normal;
    const ct_uint128 rest[] = {top,          1,        top | 1,        least_normal - 1,
                               least_normal, infinity, top | infinity, top - 1};
    return rest[which - CT_INTEGER_EDGES];
}

/* A type's own limits may leave out 0, 1 or -1. */
CT_INLINE ct_uint128 ct_recipe_clamp(const ct_recipe_lane *lane, ct_uint128 bits)
{
    const ct_uint128 rank = ct_lane_rank(lane->scalar, bits);
    if (rank < ct_lane_rank(lane->scalar, lane->least))
        return lane->least;
    return rank > ct_lane_rank(lane->scalar, lane->most) ? lane->most : bits;
}

/* Differences of a random sequence of small integers: the sum of any run of them is one such
 * difference. The headroom is for scans that also add items which are not neighbours. */
CT_INLINE ct_uint128 ct_recipe_exact_summand(const ct_recipe *recipe, ct_scalar scalar,
                                             uint64_t position)
{
    const int fraction_bits = ct_scalar_fraction_bits(scalar);
    const int level_bits = scalar >= CT_FLOAT  ? fraction_bits - 7
                           : scalar >= CT_HALF ? 4
                                               : fraction_bits - 1;
    const uint64_t mask = (UINT64_C(1) << level_bits) - 1;
    const uint64_t level = (uint64_t)ct_philox(recipe->seed, 1, position) & mask;
    const uint64_t before =
        position < recipe->lane_count
            ? 0
            : (uint64_t)ct_philox(recipe->seed, 1, position - recipe->lane_count) & mask;
    return ct_lane_encode(scalar, (double)((int64_t)level - (int64_t)before));
}

/* Draws a float's bits again until they are finite. */
CT_INLINE ct_uint128 ct_recipe_finite(uint64_t seed, ct_scalar scalar, uint64_t position,
                                      ct_uint128 bits)
{
    for (uint64_t attempt = 1; !isfinite(ct_lane_decode(scalar, bits)); ++attempt)
        bits = ct_philox(seed, attempt, position) & ct_scalar_mask(scalar);
    return bits;
}

/* The second pass, for lane `lane_index` of element `index`. */
CT_INLINE void ct_recipe_set_lane(const ct_recipe *recipe, char *data, uint64_t index,
                                  uint32_t lane_index)
{
    const ct_recipe_lane *lane = &recipe->lanes[lane_index];
    const ct_scalar scalar = lane->scalar;
    const uint64_t position = index * recipe->lane_count + lane_index;
    const ct_lane place = {NULL, lane->offset, scalar, lane->bit_offset, lane->bit_width};
    char *element = data + index * recipe->size;
    ct_uint128 bits = lane->least;

    if (recipe->kind == CT_RECIPE_EXACT_SUMMANDS && ct_scalar_is_float(scalar)) {
        bits = ct_recipe_exact_summand(recipe, scalar, position);
    } else if (recipe->kind == CT_RECIPE_BITS || recipe->kind == CT_RECIPE_EXACT_SUMMANDS) {
        bits = ct_lane_read(&place, element);
        if (ct_scalar_is_float(scalar))
            bits = ct_recipe_finite(recipe->seed, scalar, position, bits);
        else if (scalar == CT_BOOL)
            bits &= 1;
    } else if (recipe->kind == CT_RECIPE_BETWEEN) {
        bits = ct_recipe_interpolate(lane, ct_philox(recipe->seed, 1, position));
    } else if (recipe->kind == CT_RECIPE_RAMP) {
        const ct_uint128 share =
            index * recipe->step +
            ct_recipe_scale(ct_philox(recipe->seed, 1, position), recipe->window);
        bits = ct_recipe_interpolate(lane, recipe->descending ? ~share : share);
    } else if (recipe->kind == CT_RECIPE_NORMAL) {
        const double drawn = ct_standard_normal(recipe->seed, position);
        bits = ct_recipe_clamp(lane,
                               ct_lane_encode(scalar, fma(drawn, recipe->deviation, recipe->mean)));
    } else if (recipe->kind == CT_RECIPE_COUNTING) {
        bits = ct_lane_from_integer(scalar, index % recipe->modulus);
    } else if (recipe->kind == CT_RECIPE_EDGES) {
        const uint64_t edges = !ct_scalar_is_float(scalar)       ? CT_INTEGER_EDGES
                               : recipe->with_infinities_and_nan ? CT_ALL_EDGES
                                                                 : CT_FINITE_EDGES;
        const uint64_t pick =
            index < edges ? index + lane_index : (uint64_t)ct_philox(recipe->seed, 1, position);
        bits = ct_recipe_edge(lane, (unsigned)(pick % edges));
        if (pick % edges < CT_FINITE_EDGES)
            bits = ct_recipe_clamp(lane, bits);
    }
    ct_lane_write(&place, element, bits);
}

CT_BEGIN_C_

/* Both passes, in host memory. */
void ct_recipe_run(const ct_recipe *recipe, void *data);

CT_END_C_

#endif
