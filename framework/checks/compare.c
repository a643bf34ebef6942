#include "checks/compare.h"

#include "backends/memory.h"
#include "cases/verdict.h"
#include "checks/dump.h"
#include "checks/unwritten.h"
#include "elements/type.h"

#include <stdio.h>

typedef struct {
    const char *type;
    double relative;
    /* C2H scales by the expected value for scalars, and by the larger value for pairs. */
    bool scale_by_larger;
} c2h_rule;

/* C2H writes its tolerances as floats, and 0.08F and 0.01F are less than 0.08 and 0.01. */
static c2h_rule c2h_rule_for(const ct_type *type)
{
    static const c2h_rule rules[] = {
        {"half", 0.08, false},
        {"half2", 0.08F, true},
        {"complex_half", 0.08F, true},
        {"bfloat16", 0.2, false},
        {"bfloat162", 0.2F, true},
        {"complex_bfloat16", 0.2F, true},
        {"float2", 0.01F, true},
        {"complex_float", 100.0 * FLT_EPSILON, true},
        {"complex_double", 100.0 * DBL_EPSILON, true},
        {"float", 100.0 * FLT_EPSILON, false},
        {"double", 100.0 * FLT_EPSILON, false},
    };
    for (size_t row = 0; row < sizeof rules / sizeof *rules; ++row)
        if (strcmp(rules[row].type, type->name) == 0)
            return rules[row];
    return (c2h_rule){type->name, 0, false};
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

static void require_shapes(ct_site_ site, ct_buffer *actual, const ct_comparison *comparison)
{
    ct_buffer *expected = comparison->expected;
    if (!actual || !expected)
        ct_misuse_at(site, "ct_check needs two buffers, and got NULL");
    ct_storage_of(actual);
    ct_storage_of(expected);
    if (comparison->scale)
        ct_storage_of(comparison->scale);
    if (actual == expected)
        ct_misuse_at(site, "ct_check compares a buffer with itself, which cannot fail");
    const bool is_same = ct_type_same(actual->type, expected->type);
    const bool is_wide = ct_type_float_lanes(actual->type) == actual->type->lane_count &&
                         has_a_double_per_lane(expected, actual) && !comparison->bitwise;
    if (is_same ? actual->count != expected->count : !is_wide)
        ct_misuse_at(site, "cannot compare %zu x %s with %zu x %s", actual->count,
                     actual->type->name, expected->count, expected->type->name);
    if (comparison->scale && !has_a_double_per_lane(comparison->scale, actual))
        ct_misuse_at(site, ".scale needs %zu x double, one for each lane, not %zu x %s",
                     actual->count * actual->type->lane_count, comparison->scale->count,
                     comparison->scale->type->name);
}

static void require_bounds(ct_site_ site, const ct_comparison *comparison)
{
    if (!(comparison->ulps >= 0 && comparison->absolute >= 0 && comparison->relative >= 0))
        ct_misuse_at(site, ".ulps, .absolute and .relative cannot be negative or NaN");
    const bool has_bound =
        comparison->ulps > 0 || comparison->absolute > 0 || comparison->relative > 0;
    if (comparison->bitwise && (has_bound || comparison->c2h || comparison->nan_equal))
        ct_misuse_at(site, ".bitwise goes with no other option");
    if (comparison->c2h && (has_bound || comparison->scale))
        ct_misuse_at(site, ".c2h goes with no other bound");
}

const char *ct_matchup_locate(const ct_matchup *matchup, ct_storage *storage)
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
    const c2h_rule c2h = comparison->c2h ? c2h_rule_for(type) : (c2h_rule){NULL, 0, false};
    ct_compare_job *job = &matchup.job;
    *job = (ct_compare_job){.lanes = type->lanes,
                            .lane_count = (uint32_t)type->lane_count,
                            .size = (uint32_t)type->size,
                            .is_wide = !ct_type_same(type, comparison->expected->type),
                            .bitwise = comparison->bitwise,
                            .nan_equal = comparison->nan_equal,
                            .scale_by_larger = c2h.scale_by_larger,
                            .ulps = comparison->ulps,
                            .absolute = comparison->absolute,
                            .relative = comparison->c2h ? c2h.relative : comparison->relative,
                            .poison = matchup.actual->began_as_poison ? matchup.actual->poison
                                                                      : CT_NO_POISON};
    job->is_approximate = has_floats && (job->ulps > 0 || job->absolute > 0 || job->relative > 0);
    job->equal_bytes_pass = !job->is_wide && !job->is_approximate && !ct_type_has_padding(type) &&
                            (!has_floats || job->bitwise || job->nan_equal);
    if (!job->bitwise && !job->nan_equal && !job->is_approximate && !job->is_wide)
        matchup.equal = type->equal_;

    matchup.on_device = ct_storage_is_large(matchup.actual) && !matchup.equal &&
                        !(matchup.actual->host_is_current && matchup.expected->host_is_current);
    job->actual = ct_matchup_locate(&matchup, matchup.actual);
    job->expected = ct_matchup_locate(&matchup, matchup.expected);
    job->scale = (const double *)ct_matchup_locate(&matchup, matchup.scale);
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

CT_NORETURN_ static void refuse_wide_bound(ct_site_ site, const char *subject,
                                           const ct_matchup *matchup)
{
    ct_text described = {0};
    describe_rule(matchup, &described);
    char rule[128];
    snprintf(rule, sizeof rule, "%s", ct_text_string(&described));
    ct_text_free(&described);
    ct_misuse_at(site, "%s: the bound (%s) is so wide that an output of zeros would pass", subject,
                 rule);
}

static void require_match(ct_site_ site, const char *subject, const ct_matchup *matchup)
{
    const ct_buffer *actual = &matchup->actual->buffer;
    const ct_mismatches found = ct_matchup_survey(matchup, 0, actual->count);
    if (found.expects_nonzero && !found.rejects_zero)
        refuse_wide_bound(site, subject, matchup);
    if (!found.count)
        return;

    ct_text message = {0};
    ct_text_printf(&message, "%s: %llu of %zu %s differ%s (%.3g%%; compared ", subject, found.count,
                   actual->count, actual->type->name, found.count == 1 ? "s" : "",
                   100.0 * (double)found.count / (double)actual->count);
    describe_rule(matchup, &message);
    ct_text_printf(&message, ")");
    if (found.poisoned)
        ct_text_printf(&message, ", %llu never written", found.poisoned);
    ct_matchup_explain(matchup, found, &message);
    ct_dump(matchup->actual, matchup->expected, &message);
    ct_fail_with(site, &message);
}

void ct_check_(ct_site_ site, const char *subject, ct_buffer *actual,
               const ct_comparison *comparison)
{
    require_shapes(site, actual, comparison);
    require_bounds(site, comparison);
    ct_require_references_written(site, ct_storage_of(actual), comparison);
    const ct_matchup matchup = prepare(actual, comparison);
    require_match(site, subject, &matchup);
    ct_require_match_written(site, subject, &matchup);
    ct_pass();
}

void ct_check_repeated(ct_site_ site, const char *subject, ct_buffer *actual, ct_buffer *first)
{
    const ct_matchup matchup = prepare(actual, &(ct_comparison){first, .bitwise = true});
    require_match(site, subject, &matchup);
    ct_pass();
}
