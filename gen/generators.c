/* Turns each generator's arguments into a recipe. */
#include "buffers/storage.h"
#include "buffers/value.h"
#include "cases/current.h"
#include "cases/ownership.h"
#include "cases/verdict.h"
#include "elements/recipe.h"
#include "elements/type.h"
#include "patterns.h"

#include <cuterion/gen.h>

#include <stdalign.h>

enum { DRIFT_PLACES = 16 };

static ct_uint128 lane_of(ct_value value, size_t lane)
{
    return ct_lane_read(&value.type->lanes[lane], value.bytes);
}

typedef struct {
    ct_buffer *buffer;
    ct_recipe *recipe;
    ct_recipe_lane *lanes;
} draft;

/* An input whose lanes range over the type's limits. */
static draft start(ct_recipe_kind kind, const ct_type *type, size_t count)
{
    ct_storage *storage = ct_storage_create(type, count, CT_ROLE_INPUT);
    ct_recipe *recipe = ct_own_memory(sizeof *recipe, alignof(ct_recipe));
    ct_recipe_lane *lanes =
        ct_own_memory(type->lane_count * sizeof *lanes, alignof(ct_recipe_lane));
    const ct_value lowest = ct_identity(type, CT_MAX), highest = ct_identity(type, CT_MIN);
    const bool keeps_bytes = kind == CT_RECIPE_BITS || kind == CT_RECIPE_EXACT_SUMMANDS;
    const bool shares_bytes = ct_type_has_padding(type) || ct_type_has_bit_fields(type);
    *recipe = (ct_recipe){.kind = kind,
                          .needs_bytes = keeps_bytes || shares_bytes,
                          .needs_lanes = !keeps_bytes,
                          .seed = ct_next_seed(),
                          .count = count,
                          .size = (uint32_t)type->size,
                          .lane_count = (uint32_t)type->lane_count,
                          .lanes = lanes};
    for (size_t lane = 0; lane < type->lane_count; ++lane) {
        const ct_lane *place = &type->lanes[lane];
        const ct_scalar scalar = place->scalar;
        lanes[lane] =
            (ct_recipe_lane){lane_of(lowest, lane), lane_of(highest, lane), place->offset, scalar,
                             place->bit_offset,     place->bit_width};
        recipe->needs_lanes |= scalar == CT_BOOL || ct_scalar_is_float(scalar);
    }
    storage->recipe = recipe;
    return (draft){&storage->buffer, recipe, lanes};
}

/* A type's own `generate` is host code, so such a type is generated on the host at any size. */
static ct_buffer *make_valid(ct_buffer *buffer)
{
    if (buffer->type->generate_) {
        char *data = ct_write(buffer);
        for (size_t index = 0; index < buffer->count; ++index)
            buffer->type->generate_(data + index * buffer->type->size);
    }
    return buffer;
}

/* The value nearest to `bound` on its inner side; `inwards` is 1 for a lower bound, else -1. */
static ct_uint128 round_inwards(ct_scalar scalar, long double bound, int inwards)
{
    const ct_uint128 bits = ct_lane_from_number(scalar, bound);
    if ((ct_lane_to_number(scalar, bits) - bound) * inwards >= 0)
        return bits;
    return ct_lane_from_rank(scalar, ct_lane_rank(scalar, bits) + (ct_uint128)(ct_int128)inwards);
}

/* An infinity stands for the lane's limit. A type's own limits narrow a range, as they do all. */
static bool reaches_beyond(const ct_lane *lane, long double bound, long double limit,
                           bool is_highest)
{
    if (isinf(bound) || limit != ct_lane_limit(lane, is_highest))
        return false;
    const long double last = ct_scalar_is_float(lane->scalar) ? bound
                             : is_highest                     ? floorl(bound)
                                                              : ceill(bound);
    return is_highest ? last > limit : last < limit;
}

static void limit(draft input, long double least, long double most)
{
    for (uint32_t index = 0; index < input.recipe->lane_count; ++index) {
        ct_recipe_lane *lane = &input.lanes[index];
        const ct_lane *place = &input.buffer->type->lanes[index];
        const long double lowest = ct_lane_to_number(lane->scalar, lane->least);
        const long double highest = ct_lane_to_number(lane->scalar, lane->most);
        const bool overlaps = least <= most && least <= highest && most >= lowest;
        if (overlaps && least > lowest && least < highest)
            lane->least = round_inwards(lane->scalar, least, 1);
        else if (overlaps && least == highest)
            lane->least = lane->most;
        if (overlaps && most < highest)
            lane->most = round_inwards(lane->scalar, most, -1);
        if (!overlaps ||
            ct_lane_rank(lane->scalar, lane->least) > ct_lane_rank(lane->scalar, lane->most))
            ct_misuse("cannot generate: no %s%s lies in [%Lg, %Lg]", input.buffer->type->name,
                      place->name, least, most);
        if (reaches_beyond(place, least, lowest, false) ||
            reaches_beyond(place, most, highest, true))
            ct_misuse("cannot generate: %s%s holds [%Lg, %Lg], and not all of [%Lg, %Lg]\n"
                      "  INFINITY stands for a lane's limit, and ct_traits_of gives a type's",
                      input.buffer->type->name, place->name, lowest, highest, least, most);
    }
}

ct_buffer *ct_random(const ct_type *type, size_t count)
{
    ct_buffer *replacement = ct_pattern_on_trial(type, count);
    if (replacement)
        return replacement;
    const bool is_limited = ct_type_required(type)->has_own_limits_;
    return make_valid(start(is_limited ? CT_RECIPE_BETWEEN : CT_RECIPE_BITS, type, count).buffer);
}

ct_buffer *ct_random_between(const ct_type *type, size_t count, long double least, long double most)
{
    ct_buffer *replacement = ct_pattern_on_trial(type, count);
    if (replacement)
        return replacement;
    const draft input = start(CT_RECIPE_BETWEEN, type, count);
    limit(input, least, most);
    return make_valid(input.buffer);
}

/* Each element is drawn from a window that moves across the range and is `places` moves wide. */
static ct_buffer *ramp(const ct_type *type, size_t count, long double from, long double to,
                       unsigned places)
{
    const draft input = start(CT_RECIPE_RAMP, type, count);
    input.recipe->descending = from > to;
    input.recipe->step = ~(ct_uint128)0 / ((count ? count : 1) + places - 1);
    input.recipe->window = input.recipe->step * places;
    limit(input, from > to ? to : from, from > to ? from : to);
    return make_valid(input.buffer);
}

ct_buffer *ct_sorted(const ct_type *type, size_t count, long double from, long double to)
{
    return ramp(type, count, from, to, 1);
}

ct_buffer *ct_drifting(const ct_type *type, size_t count, long double from, long double to)
{
    return ramp(type, count, from, to, DRIFT_PLACES);
}

ct_buffer *ct_constant(ct_value value, size_t count)
{
    const draft input = start(CT_RECIPE_CONSTANT, ct_value_required(value).type, count);
    for (size_t lane = 0; lane < value.type->lane_count; ++lane)
        input.lanes[lane].least = lane_of(value, lane);
    return input.buffer;
}

ct_buffer *ct_counting(const ct_type *type, size_t count, uint64_t modulus)
{
    if (modulus == 0)
        ct_misuse("ct_counting needs a modulus of 1 or more");
    const draft input = start(CT_RECIPE_COUNTING, type, count);
    input.recipe->modulus = modulus;
    return input.buffer;
}

ct_buffer *ct_edges(const ct_type *type, size_t count, bool with_infinities_and_nan)
{
    const draft input = start(CT_RECIPE_EDGES, type, count);
    input.recipe->with_infinities_and_nan = with_infinities_and_nan;
    return make_valid(input.buffer);
}

ct_buffer *ct_exact_summands(const ct_type *type, size_t count)
{
    if (ct_type_float_lanes(ct_type_required(type)) == 0)
        return ct_random(type, count);
    return make_valid(start(CT_RECIPE_EXACT_SUMMANDS, type, count).buffer);
}

ct_buffer *ct_normal(const ct_type *type, size_t count, double mean, double deviation)
{
    ct_buffer *replacement = ct_pattern_on_trial(type, count);
    if (replacement)
        return replacement;
    if (ct_type_float_lanes(ct_type_required(type)) != type->lane_count)
        ct_misuse("a normal distribution needs a type of floats, not %s", type->name);
    if (!isfinite(mean) || !isfinite(deviation) || deviation < 0)
        ct_misuse("no normal distribution has a mean of %g and a deviation of %g", mean, deviation);
    if (fabs(mean) > ct_traits_of(type).highest)
        ct_misuse("cannot generate: %s cannot hold the mean %g", type->name, mean);
    const draft input = start(CT_RECIPE_NORMAL, type, count);
    input.recipe->mean = mean;
    input.recipe->deviation = deviation;
    return make_valid(input.buffer);
}
