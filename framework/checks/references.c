/* Turns the references and bounds that a test may give into those that a survey takes. */
#include "cases/verdict.h"
#include "checks/compare.h"
#include "elements/type.h"

static double roundoff_of(const ct_type *type)
{
    double roundoff = 0;
    for (const ct_lane *lane = type->lanes; lane < type->lanes + type->lane_count; ++lane)
        if (ct_scalar_is_float(lane->scalar))
            roundoff = fmax(roundoff, ldexp(1, -1 - ct_scalar_fraction_bits(lane->scalar)));
    return roundoff;
}

static double error_after(double roundoff, double depth)
{
    return depth * roundoff < 1 ? depth * roundoff / (1 - depth * roundoff) : INFINITY;
}

double ct_sum_error(const ct_type *type, double depth)
{
    if (!type || !(depth >= 0))
        ct_misuse("ct_sum_error needs a type, and a depth of 0 or more");
    return error_after(roundoff_of(type), depth);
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

/* In any order, a term passes through no more roundings than there are terms, that of its own
 * product among them. The result is then rounded to its type, in which it may be subnormal. */
static ct_buffer *bounds_of_sums(const ct_storage *sums, const ct_type *result,
                                 const ct_type *summed_in)
{
    const size_t first = sums->offset / sizeof(double);
    const double *values = ct_read((ct_buffer *)&sums->buffer);
    const double *magnitudes = ct_read(&sums->whole->magnitudes->buffer);
    const double *terms = ct_read(&sums->whole->terms->buffer);
    const double roundoff = roundoff_of(summed_in), last = roundoff_of(result);
    const double least = ct_traits_of(result).smallest_normal;
    const double least_term = ct_traits_of(summed_in).smallest_normal;
    ct_buffer *bounds = new_doubles(sums->buffer.count);
    double *data = ct_write(bounds);
    for (size_t index = 0; index < bounds->count; ++index) {
        const double count = terms[first + index], magnitude = magnitudes[first + index];
        const double error =
            magnitude ? error_after(roundoff, count) * (magnitude + least_term) : 0;
        data[index] = error + (last > roundoff ? last * (fabs(values[index]) + error + least) : 0);
    }
    return bounds;
}

ct_comparison ct_resolve_comparison(ct_site_ site, const ct_buffer *actual, ct_comparison given)
{
    const ct_storage *expected = ct_storage_of(given.expected);
    if (given.summed_in) {
        if (!expected->whole->magnitudes || !has_only_floats(given.summed_in) || given.bounds)
            ct_misuse_at(site, ".summed_in takes a type of floats, goes with no .bounds, and needs "
                               "a reference from ct_sums");
        given.bounds = bounds_of_sums(expected, actual->type, given.summed_in);
    }
    if (given.bounds) {
        if (given.scale || given.relative != 0)
            ct_misuse_at(site, ".bounds and .summed_in go with neither .scale nor .relative");
        given.scale = given.bounds;
        given.relative = 1;
    }
    const ct_type *type = given.expected->type;
    const bool is_doubles = type->lane_count == 1 && type->lanes->scalar == CT_DOUBLE;
    if (!is_doubles && !given.bitwise && !expected->whole->is_untouched &&
        is_wider(given.expected, actual))
        given.expected = widened(given.expected);
    return given;
}
