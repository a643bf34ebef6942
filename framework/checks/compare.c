#include "checks/compare.h"

#include "backends/memory.h"
#include "cases/verdict.h"
#include "checks/dump.h"
#include "checks/undefined.h"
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

static bool has_a_double_per_lane(const ct_buffer *doubles, const ct_buffer *of)
{
    return strcmp(doubles->type->name, "double") == 0 &&
           doubles->count == of->count * of->type->lane_count;
}

static void require_shapes(ct_site_ site, ct_buffer *actual, const ct_comparison *comparison)
{
    ct_buffer *expected = comparison->expected;
    if (comparison->scale)
        ct_storage_of(comparison->scale);
    const ct_storage *one = ct_storage_of(actual), *other = ct_storage_of(expected);
    if (one->whole == other->whole && one->offset == other->offset && (one == other || one->bytes))
        ct_misuse_at(site, "ct_check compares a buffer with itself, which cannot fail");
    const bool is_same = ct_type_same(actual->type, expected->type);
    const bool is_wide = ct_type_float_lanes(actual->type) == actual->type->lane_count &&
                         has_a_double_per_lane(expected, actual) && !comparison->bitwise;
    if (is_same && actual->rank > 1 && expected->rank > 1 && actual->count == expected->count &&
        memcmp(actual->shape, expected->shape, sizeof actual->shape) != 0)
        ct_misuse_at(site, "cannot compare buffers of different shapes");
    if (comparison->any_order ? !is_same : is_same ? actual->count != expected->count : !is_wide)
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
    if (comparison->any_order && (has_bound || comparison->c2h))
        ct_misuse_at(site, ".any_order compares exactly, so it goes with no bound");
}

const char *ct_matchup_locate(const ct_matchup *matchup, ct_storage *storage)
{
    if (!storage)
        return NULL;
    return matchup->on_device ? ct_storage_on_device(storage) : ct_storage_on_host(storage);
}

void ct_matchup_locate_all(ct_matchup *matchup)
{
    matchup->job.actual = ct_matchup_locate(matchup, matchup->actual);
    matchup->job.expected = ct_matchup_locate(matchup, matchup->expected);
    matchup->job.scale = (const double *)ct_matchup_locate(matchup, matchup->scale);
}

static bool is_scattered(const ct_storage *storage)
{
    return storage && storage->whole->is_scattered;
}

ct_matchup ct_matchup_of(ct_buffer *actual, const ct_comparison *comparison)
{
    const ct_type *type = actual->type;
    const bool has_floats = ct_type_float_lanes(type) != 0;
    ct_matchup matchup = {.actual = ct_storage_of(actual),
                          .expected = ct_storage_of(comparison->expected),
                          .scale = comparison->scale ? ct_storage_of(comparison->scale) : NULL};
    const c2h_rule c2h = comparison->c2h ? c2h_rule_for(type) : (c2h_rule){NULL, 0, false};
    const ct_storage *whole = matchup.actual->whole;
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
                            .poison = whole->began_as_poison ? whole->poison : CT_NO_POISON};
    job->is_approximate = has_floats && (job->ulps > 0 || job->absolute > 0 || job->relative > 0);
    job->equal_bytes_pass = !job->is_wide && !job->is_approximate && !ct_type_has_padding(type) &&
                            (!has_floats || job->bitwise || job->nan_equal);
    if (!job->bitwise && !job->nan_equal && !job->is_approximate && !job->is_wide)
        matchup.equal = type->equal_;

    matchup.on_device = ct_storage_is_large(matchup.actual) && !matchup.equal &&
                        !is_scattered(matchup.expected) && !is_scattered(matchup.scale) &&
                        !(whole->host_is_current && matchup.expected->whole->host_is_current);
    ct_matchup_locate_all(&matchup);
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
    if (job->relative == 1 && job->scale)
        ct_text_printf(text, " each element's bound");
    else if (job->relative > 0)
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

/* Gives the largest share of its bound that an element used. */
static double require_match(ct_site_ site, const char *subject, const ct_matchup *matchup,
                            const char *doubt)
{
    const ct_buffer *actual = &matchup->actual->buffer;
    const ct_mismatches found = ct_matchup_survey(matchup, 0, actual->count);
    if (found.expects_nonzero && !found.rejects_zero)
        refuse_wide_bound(site, subject, matchup);
    if (!found.count)
        return ct_worst_error(found);

    ct_text message = {0};
    ct_text_printf(&message, "%s: %llu of %zu %s differ%s (%.3g%%; compared ", subject, found.count,
                   actual->count, actual->type->name, found.count == 1 ? "s" : "",
                   100.0 * (double)found.count / (double)actual->count);
    describe_rule(matchup, &message);
    ct_text_printf(&message, ")");
    if (found.poisoned)
        ct_text_printf(&message, ", %llu never written", found.poisoned);
    if (found.nans)
        ct_text_printf(&message, ", %llu NaN", found.nans);
    if (found.infinities)
        ct_text_printf(&message, ", %llu infinite", found.infinities);
    ct_matchup_explain(matchup, found, &message);
    ct_matchup_draw(matchup, found.first, &message);
    if (doubt)
        ct_text_printf(&message, "\n%s", doubt);
    ct_dump(matchup->actual, matchup->expected, &message);
    ct_fail_with(site, &message);
}

double ct_check_(ct_site_ site, const char *subject, ct_buffer *actual, const ct_comparison *given)
{
    if (!actual || !given->expected)
        ct_misuse_at(site, "ct_check needs two buffers, and got NULL");
    ct_storage *storage = ct_storage_of(actual);
    const ct_resolved resolved = ct_resolve_comparison(site, actual, given);
    const ct_comparison comparison = resolved.comparison;
    require_shapes(site, actual, &comparison);
    require_bounds(site, &comparison);
    ct_require_references_written(site, storage, &comparison);
    ct_require_defined(site, subject, storage, CT_LANE_GARBAGE);
    ct_require_defined(site, "the expected buffer", ct_storage_of(comparison.expected),
                       CT_LANE_GARBAGE);
    const ct_matchup matchup = ct_matchup_of(actual, &comparison);
    double share = 0;
    if (comparison.any_order)
        ct_require_same_elements(site, subject, storage, matchup.expected, comparison.bitwise);
    else
        share = require_match(site, subject, &matchup, resolved.doubt);
    ct_require_defined(site, subject, storage, CT_LANE_NEVER_WRITTEN);
    ct_require_match_written(site, subject, &matchup);
    if (matchup.job.is_approximate)
        ct_report_share(site, subject, share);
    ct_pass();
    return share;
}

void ct_check_repeated(ct_site_ site, const char *subject, ct_buffer *actual, ct_buffer *first)
{
    const ct_matchup matchup = ct_matchup_of(actual, &(ct_comparison){first, .bitwise = true});
    require_match(site, subject, &matchup, NULL);
    ct_pass();
}
