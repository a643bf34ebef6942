/* Turns the references and bounds that a test may give into those that a survey takes. */
#include "cases/verdict.h"
#include "checks/compare.h"
#include "checks/sum_bounds.h"
#include "elements/type.h"

#define WAYS_OUT "use terms of both signs, fewer of them, or .bounds of your own"

/* The float lane with the fewest digits, or CT_DOUBLE if there is none. */
static ct_scalar narrowest_float(const ct_type *type)
{
    ct_scalar narrowest = CT_DOUBLE;
    for (const ct_lane *lane = type->lanes; lane < type->lanes + type->lane_count; ++lane)
        if (ct_scalar_is_float(lane->scalar) && ct_roundoff(lane->scalar) > ct_roundoff(narrowest))
            narrowest = lane->scalar;
    return narrowest;
}

static double roundoff_of(const ct_type *type)
{
    return ct_type_float_lanes(type) ? ct_roundoff(narrowest_float(type)) : 0;
}

double ct_sum_error(const ct_type *type, double depth)
{
    if (!type || !(depth >= 0))
        ct_misuse("ct_sum_error needs a type, and a depth of 0 or more");
    return ct_worst_rounding(roundoff_of(type), depth);
}

static ct_buffer *new_doubles(size_t count)
{
    return &ct_storage_create(ct_scalar_type(CT_DOUBLE), count, CT_ROLE_INPUT)->buffer;
}

static bool has_only_floats(const ct_type *type)
{
    return ct_type_float_lanes(type) == type->lane_count;
}

static bool is_wider(const ct_buffer *wide, const ct_buffer *narrow)
{
    return has_only_floats(wide->type) && has_only_floats(narrow->type) &&
           wide->count * wide->type->lane_count == narrow->count * narrow->type->lane_count &&
           roundoff_of(wide->type) < roundoff_of(narrow->type);
}

static ct_buffer *widened(ct_buffer *buffer)
{
    ct_buffer *doubles = new_doubles(buffer->count * buffer->type->lane_count);
    double *data = ct_write(doubles);
    for (size_t lane = 0; lane < doubles->count; ++lane)
        data[lane] = ct_load(buffer, lane);
    return doubles;
}

/* A check reports what is undefined in its output later, and in its own words. */
static ct_buffer *widened_unchecked(ct_storage *storage)
{
    const ct_type *type = storage->buffer.type;
    ct_buffer *doubles = new_doubles(storage->buffer.count * type->lane_count);
    double *data = ct_write(doubles);
    const char *element = ct_storage_on_host(storage);
    for (size_t index = 0; index < storage->buffer.count; ++index, element += type->size)
        for (const ct_lane *lane = type->lanes; lane < type->lanes + type->lane_count; ++lane)
            *data++ = ct_lane_decode(lane->scalar, ct_lane_read(lane, element));
    return doubles;
}

static void require_sums(ct_site_ site, const ct_buffer *actual, const ct_comparison *given)
{
    const ct_buffer *expected = given->expected;
    if (!ct_storage_of(given->expected)->whole->sums || !has_only_floats(given->summed_in) ||
        given->bounds)
        ct_misuse_at(site, ".summed_in takes a type of floats, goes with no .bounds, and needs "
                           "a reference from ct_sums");
    if (!has_only_floats(actual->type) ||
        actual->count * actual->type->lane_count != expected->count)
        ct_misuse_at(site, "cannot compare %zu x %s with %zu sums", actual->count,
                     actual->type->name, expected->count);
}

/* Gives the comparison its bounds, and the plain sums as its reference if the output is theirs. */
static void resolve_sums(ct_site_ site, ct_buffer *actual, ct_resolved *resolved)
{
    ct_comparison *given = &resolved->comparison;
    require_sums(site, actual, given);
    const ct_storage *sums = ct_storage_of(given->expected);
    given->expected = ct_copy(given->expected);
    given->bounds = new_doubles(sums->buffer.count);
    const ct_sums_to_check check = {.count = sums->buffer.count,
                                    .sums = sums->whole->sums + sums->offset / sizeof(double),
                                    .summed_in = narrowest_float(given->summed_in),
                                    .result = narrowest_float(actual->type),
                                    .actual = ct_read(widened_unchecked(ct_storage_of(actual))),
                                    .own_bound = given->absolute,
                                    .own_ulps = given->ulps,
                                    .expected = ct_write(given->expected),
                                    .bounds = ct_write(given->bounds)};
    const ct_sums_outcome outcome = ct_bound_sums(&check);
    if (outcome == CT_SUMS_STALLED)
        ct_misuse_at(site,
                     "these sums grow too large for %s to take in their last terms, so a lost tile "
                     "would not show\n  " WAYS_OUT,
                     given->summed_in->name);
    if (outcome == CT_SUMS_IN_DOUBT)
        resolved->doubt = "rounding in an unusual order could err as much, but so do lost terms: "
                          "these inputs cannot tell which\n  " WAYS_OUT;
}

ct_resolved ct_resolve_comparison(ct_site_ site, ct_buffer *actual, const ct_comparison *given)
{
    ct_resolved resolved = {*given, NULL};
    ct_comparison *comparison = &resolved.comparison;
    if (comparison->summed_in)
        resolve_sums(site, actual, &resolved);
    if (comparison->bounds) {
        if (comparison->scale || comparison->relative != 0)
            ct_misuse_at(site, ".bounds and .summed_in go with neither .scale nor .relative");
        comparison->scale = comparison->bounds;
        comparison->relative = 1;
    }
    const ct_storage *expected = ct_storage_of(comparison->expected);
    const ct_type *type = expected->buffer.type;
    const bool is_doubles = type->lane_count == 1 && type->lanes->scalar == CT_DOUBLE;
    if (!is_doubles && !comparison->bitwise && !expected->whole->is_untouched &&
        is_wider(comparison->expected, actual))
        comparison->expected = widened(comparison->expected);
    return resolved;
}
