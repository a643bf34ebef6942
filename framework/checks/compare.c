#include "checks/compare.h"

#include "backends/memory.h"
#include "cases/verdict.h"
#include "checks/dump.h"
#include "elements/type.h"

#include <stdio.h>

static double c2h_tolerance(const ct_type *type)
{
    static const struct {
        const char *type;
        double relative;
    } tolerances[] = {
        {"half", 0.08},
        {"half2", 0.08},
        {"complex_half", 0.08},
        {"bfloat16", 0.2},
        {"bfloat162", 0.2},
        {"complex_bfloat16", 0.2},
        {"float2", 0.01},
        {"complex_float", 100.0 * FLT_EPSILON},
        {"complex_double", 100.0 * DBL_EPSILON},
        {"float", 100.0 * FLT_EPSILON},
        {"double", 100.0 * FLT_EPSILON},
    };
    for (size_t row = 0; row < sizeof tolerances / sizeof *tolerances; ++row)
        if (strcmp(tolerances[row].type, type->name) == 0)
            return tolerances[row].relative;
    return 0;
}

double ct_sum_error(const ct_type *type, double depth)
{
    if (!type || !(depth >= 0))
        ct_misuse("ct_sum_error needs a type, and a depth of 0 or more");
    double roundoff = 0;
    for (const ct_lane *lane = type->lanes; lane < type->lanes + type->lane_count; ++lane)
        if (ct_scalar_is_float(lane->scalar))
            roundoff = fmax(roundoff, ldexp(1, -1 - ct_scalar_fraction_bits(lane->scalar)));
    return depth * roundoff < 1 ? depth * roundoff / (1 - depth * roundoff) : INFINITY;
}

static bool has_a_double_per_lane(const ct_buffer *doubles, const ct_buffer *of)
{
    return strcmp(doubles->type->name, "double") == 0 &&
           doubles->count == of->count * of->type->lane_count;
}

static void require_shapes(ct_site_ site, const ct_buffer *actual, const ct_comparison *comparison)
{
    const ct_buffer *expected = comparison->expected;
    if (!actual || !expected)
        ct_fail(site, "ct_check needs two buffers, and got NULL");
    if (actual == expected)
        ct_fail(site, "ct_check compares a buffer with itself, which cannot fail");
    const bool is_same = ct_type_same(actual->type, expected->type);
    const bool is_wide = ct_type_float_lanes(actual->type) == actual->type->lane_count &&
                         has_a_double_per_lane(expected, actual) && !comparison->bitwise;
    if (is_same ? actual->count != expected->count : !is_wide)
        ct_fail(site, "cannot compare %zu x %s with %zu x %s", actual->count, actual->type->name,
                expected->count, expected->type->name);
    if (comparison->scale && !has_a_double_per_lane(comparison->scale, actual))
        ct_fail(site, ".scale needs %zu x double, one for each lane, not %zu x %s",
                actual->count * actual->type->lane_count, comparison->scale->count,
                comparison->scale->type->name);
}

static void require_bounds(ct_site_ site, const ct_comparison *comparison)
{
    if (!(comparison->ulps >= 0 && comparison->absolute >= 0 && comparison->relative >= 0))
        ct_fail(site, ".ulps, .absolute and .relative cannot be negative or NaN");
    const bool has_bound =
        comparison->ulps > 0 || comparison->absolute > 0 || comparison->relative > 0;
    if (comparison->bitwise && (has_bound || comparison->c2h || comparison->nan_equal))
        ct_fail(site, ".bitwise goes with no other option");
    if (comparison->c2h && (has_bound || comparison->scale))
        ct_fail(site, ".c2h goes with no other bound");
}

static const char *locate(const ct_matchup *matchup, ct_storage *storage)
{
    if (!storage)
        return NULL;
    return matchup->on_device ? ct_storage_on_device(storage) : ct_storage_on_host(storage);
}

static ct_matchup prepare(ct_buffer *actual, const ct_comparison *comparison)
{
    const ct_type *type = actual->type;
    const bool has_floats = ct_type_float_lanes(type) != 0;
    ct_matchup matchup = {.actual = ct_storage_of(actual),
                          .expected = ct_storage_of(comparison->expected),
                          .scale = comparison->scale ? ct_storage_of(comparison->scale) : NULL};
    ct_compare_job *job = &matchup.job;
    *job =
        (ct_compare_job){.lanes = type->lanes,
                         .lane_count = (uint32_t)type->lane_count,
                         .size = (uint32_t)type->size,
                         .is_wide = !ct_type_same(type, comparison->expected->type),
                         .bitwise = comparison->bitwise,
                         .nan_equal = comparison->nan_equal,
                         .scale_by_larger = comparison->c2h,
                         .ulps = comparison->ulps,
                         .absolute = comparison->absolute,
                         .relative = comparison->c2h ? c2h_tolerance(type) : comparison->relative,
                         .poison = matchup.actual->began_as_poison ? matchup.actual->poison : -1};
    job->is_approximate = has_floats && (job->ulps > 0 || job->absolute > 0 || job->relative > 0);
    job->equal_bytes_pass = !job->is_wide && !job->is_approximate && !ct_type_has_padding(type) &&
                            (!has_floats || job->bitwise || job->nan_equal);
    if (!job->bitwise && !job->nan_equal && !job->is_approximate && !job->is_wide)
        matchup.equal = type->equal_;

    matchup.on_device = ct_storage_is_large(matchup.actual) && !matchup.equal &&
                        !(matchup.actual->host_is_current && matchup.expected->host_is_current);
    job->actual = locate(&matchup, matchup.actual);
    job->expected = locate(&matchup, matchup.expected);
    job->scale = (const double *)locate(&matchup, matchup.scale);
    return matchup;
}

ct_mismatches ct_matchup_survey(const ct_matchup *matchup, uint64_t begin, uint64_t end)
{
    ct_compare_job job = matchup->job;
    job.begin = begin;
    job.end = end;
    ct_mismatches found = CT_NO_MISMATCHES;
    if (matchup->equal) {
        for (uint64_t index = begin; index < end; ++index)
            if (!matchup->equal(job.actual + index * job.size, job.expected + index * job.size))
                ct_count_mismatch(&job, index, &found);
    } else if (matchup->on_device) {
        ct_bulk_compare(&job, &found);
        ct_storage_wait();
    } else {
        found = ct_survey_elements(&job);
    }
    return found;
}

static void describe_rule(const ct_matchup *matchup, ct_text *text)
{
    const ct_compare_job *job = &matchup->job;
    if (matchup->equal) {
        ct_text_printf(text, "by the type's own equal");
        return;
    }
    if (!job->is_approximate) {
        ct_text_printf(text, "%s", job->bitwise ? "bitwise" : "by value");
        return;
    }
    if (job->scale_by_larger) {
        ct_text_printf(text, "within C2H's %.3g x the larger value", job->relative);
        return;
    }
    ct_text_printf(text, "within");
    if (job->ulps > 0)
        ct_text_printf(text, " %g ULP%s", job->ulps,
                       job->absolute > 0 || job->relative > 0 ? " or" : "");
    if (job->absolute > 0)
        ct_text_printf(text, " %.3g%s", job->absolute, job->relative > 0 ? " +" : "");
    if (job->relative > 0)
        ct_text_printf(text, " %.3g x %s", job->relative, job->scale ? "scale" : "|expected|");
}

void ct_check_(ct_site_ site, const char *subject, ct_buffer *actual,
               const ct_comparison *comparison)
{
    require_shapes(site, actual, comparison);
    require_bounds(site, comparison);
    const ct_matchup matchup = prepare(actual, comparison);
    const ct_mismatches found = ct_matchup_survey(&matchup, 0, actual->count);
    const bool is_too_wide = found.expects_nonzero && !found.rejects_zero;
    if (!found.count && !is_too_wide) {
        ct_pass();
        return;
    }

    ct_text message = {0};
    if (is_too_wide) {
        ct_text_printf(&message, "%s: the bound (", subject);
        describe_rule(&matchup, &message);
        ct_text_printf(&message, ") is so wide that an output of zeros would pass");
        ct_fail_with(site, &message);
    }
    ct_text_printf(&message, "%s: %llu of %zu %s differ%s (%.3g%%; compared ", subject, found.count,
                   actual->count, actual->type->name, found.count == 1 ? "s" : "",
                   100.0 * (double)found.count / (double)actual->count);
    describe_rule(&matchup, &message);
    ct_text_printf(&message, ")");
    if (found.poisoned)
        ct_text_printf(&message, ", %llu never written", found.poisoned);
    ct_matchup_explain(&matchup, found, &message);
    ct_dump(matchup.actual, matchup.expected, &message);
    ct_fail_with(site, &message);
}

void ct_check_repeated(ct_site_ site, const char *subject, ct_buffer *actual, ct_buffer *first)
{
    ct_check_(site, subject, actual, &(ct_comparison){first, .bitwise = true});
}
