/* The judgement of single elements, shared by the host and the device. */
#ifndef CT_ELEMENTS_SURVEY_H
#define CT_ELEMENTS_SURVEY_H

#include "elements/poison.h"
#include "support/hash.h"

typedef struct {
    const ct_lane *lanes;
    uint32_t lane_count, size;
    const char *actual, *expected;
    /* A double for each lane, or NULL. */
    const double *scale;
    /* The elements to compare. */
    uint64_t begin, end;
    /* `expected` holds a double for each lane. */
    bool is_wide;
    bool bitwise, nan_equal, is_approximate;
    /* The relative bound is a share of the larger operand, as C2H has it for pairs of floats. */
    bool scale_by_larger;
    /* Equal bytes pass, which is not so for NaN, and the type has no padding. */
    bool equal_bytes_pass;
    double ulps, absolute, relative;
    /* The byte that `actual` was filled with, or CT_NO_POISON. */
    int poison;
    /* Compares nothing, and counts the elements of `actual` that have `poison` in some lane. */
    bool finds_poison;
} ct_compare_job;

/* CUDA's atomics know this type and not uint64_t. */
typedef unsigned long long ct_tally;

typedef struct {
    ct_tally count, poisoned, first, last;
    /* Nonzero if some float is expected not to be 0, and if the bound would reject 0 for one. */
    ct_tally expects_nonzero, rejects_zero;
    /* Wrong lanes that are NaN, and that are infinite. */
    ct_tally nans, infinities;
    /* The largest finite error, as a share of its bound if there is one, and its element. The
     * leading bits of a float lie above those of the index, so that one maximum finds both. */
    ct_tally worst;
} ct_mismatches;

#define CT_NO_MISMATCHES              \
    {                                 \
        0, 0, ~0ULL, 0, 0, 0, 0, 0, 0 \
    }

enum { CT_WORST_INDEX_BITS = 40, CT_WORST_DROPPED_BITS = 7 };

CT_INLINE uint64_t ct_worst_index(ct_mismatches found)
{
    return ~found.worst & ((UINT64_C(1) << CT_WORST_INDEX_BITS) - 1);
}

CT_INLINE double ct_worst_error(ct_mismatches found)
{
    return ct_lane_decode(CT_FLOAT, found.worst >> CT_WORST_INDEX_BITS << CT_WORST_DROPPED_BITS);
}

/* One lane of one element, on both sides. */
typedef struct {
    ct_scalar scalar;
    /* With a wide reference, `expected` is the nearest that the lane holds to `reference`. */
    ct_uint128 actual, expected;
    double reference;
} ct_lane_pair;

CT_INLINE ct_lane_pair ct_pair_at(const ct_compare_job *job, uint64_t index, uint32_t lane)
{
    const uint64_t offset = index * job->size;
    ct_lane_pair pair;
    pair.scalar = job->lanes[lane].scalar;
    pair.actual = ct_lane_read(&job->lanes[lane], job->actual + offset);
    if (job->is_wide) {
        pair.reference = ((const double *)job->expected)[index * job->lane_count + lane];
        pair.expected = ct_lane_encode(pair.scalar, pair.reference);
    } else {
        pair.expected = ct_lane_read(&job->lanes[lane], job->expected + offset);
        pair.reference =
            ct_scalar_is_float(pair.scalar) ? ct_lane_decode(pair.scalar, pair.expected) : 0;
    }
    return pair;
}

CT_INLINE double ct_pair_bound(const ct_compare_job *job, ct_lane_pair pair, uint64_t position)
{
    double scale = fabs(job->scale ? job->scale[position] : pair.reference);
    if (job->scale_by_larger)
        scale = fmax(scale, fabs(ct_lane_decode(pair.scalar, pair.actual)));
    return fma(job->relative, scale, job->absolute);
}

CT_INLINE bool ct_pair_passes(const ct_compare_job *job, ct_lane_pair pair, uint64_t position)
{
    if (job->bitwise || !ct_scalar_is_float(pair.scalar))
        return pair.actual == pair.expected;
    const double actual = ct_lane_decode(pair.scalar, pair.actual);
    if (actual == pair.reference)
        return true;
    if (!isfinite(actual) || !isfinite(pair.reference))
        return job->nan_equal && isnan(actual) && isnan(pair.reference);
    if (job->ulps > 0 &&
        (double)(uint64_t)ct_lane_distance(pair.scalar, pair.actual, pair.expected) <= job->ulps)
        return true;
    return fabs(actual - pair.reference) <= ct_pair_bound(job, pair, position);
}

CT_INLINE void ct_weigh_error(const ct_compare_job *job, ct_lane_pair pair, uint64_t index,
                              uint64_t position, ct_mismatches *totals)
{
    const double distance = (double)ct_lane_distance(pair.scalar, pair.actual, pair.expected);
    double error = distance;
    if (ct_scalar_is_float(pair.scalar)) {
        const double actual = ct_lane_decode(pair.scalar, pair.actual);
        error = fabs(actual - pair.reference);
        if (!isfinite(error) || error == 0)
            return;
        if (job->is_approximate)
            error = fmin(error / ct_pair_bound(job, pair, position),
                         job->ulps > 0 ? distance / job->ulps : INFINITY);
    } else if (job->is_approximate) {
        error = distance > 0 ? INFINITY : 0;
    }
    const ct_tally leading = (ct_tally)ct_lane_encode(CT_FLOAT, error) >> CT_WORST_DROPPED_BITS;
    const ct_tally worst =
        (leading << CT_WORST_INDEX_BITS) + ((1ULL << CT_WORST_INDEX_BITS) - 1 - index);
    totals->worst = worst > totals->worst ? worst : totals->worst;
}

CT_INLINE bool ct_element_is_poison(const ct_compare_job *job, uint64_t index)
{
    for (uint32_t lane = 0; lane < job->lane_count; ++lane)
        if (!ct_lane_is_poison(&job->lanes[lane], job->actual + index * job->size, job->poison))
            return false;
    return true;
}

CT_INLINE void ct_count_mismatch(const ct_compare_job *job, uint64_t index, ct_mismatches *totals)
{
    totals->count += 1;
    totals->poisoned += ct_element_is_poison(job, index);
    totals->first = index < totals->first ? index : totals->first;
    totals->last = index > totals->last ? index : totals->last;
}

CT_INLINE void ct_survey_element(const ct_compare_job *job, uint64_t index, ct_mismatches *totals)
{
    bool passes = true;
    for (uint32_t lane = 0; lane < job->lane_count; ++lane) {
        if (job->finds_poison) {
            const char *element = job->actual + index * job->size;
            passes &= !ct_lane_is_poison(&job->lanes[lane], element, job->poison);
            continue;
        }
        const uint64_t position = index * job->lane_count + lane;
        ct_lane_pair pair = ct_pair_at(job, index, lane);
        const bool is_right = ct_pair_passes(job, pair, position);
        passes &= is_right;
        const bool is_wrong =
            !is_right &&
            !ct_lane_is_poison(&job->lanes[lane], job->actual + index * job->size, job->poison);
        if (is_wrong || (is_right && job->is_approximate))
            ct_weigh_error(job, pair, index, position, totals);
        if (is_wrong && ct_scalar_is_float(pair.scalar)) {
            totals->nans += isnan(ct_lane_decode(pair.scalar, pair.actual)) != 0;
            totals->infinities += isinf(ct_lane_decode(pair.scalar, pair.actual)) != 0;
        }
        if (job->is_approximate && !totals->rejects_zero && pair.reference != 0) {
            pair.actual = 0;
            totals->expects_nonzero = 1;
            totals->rejects_zero = !ct_pair_passes(job, pair, position);
        }
    }
    if (!passes)
        ct_count_mismatch(job, index, totals);
}

typedef struct {
    ct_scalar scalar;
    const char *data;
    uint64_t count;
    /* A step down of no more than this is not counted. */
    double slack;
} ct_steps_job;

typedef struct {
    ct_tally down, first_down;
    /* Ranks of doubles, which order as integers do. */
    ct_tally smallest, largest;
} ct_step_totals;

#define CT_NO_STEPS        \
    {                      \
        0, ~0ULL, ~0ULL, 0 \
    }

/* The step from element index - 1 to element index. */
CT_INLINE void ct_survey_step(const ct_steps_job *job, uint64_t index, ct_step_totals *totals)
{
    const ct_scalar scalar = job->scalar;
    const char *address = job->data + index * ct_scalar_size(scalar);
    const ct_uint128 before = ct_lane_load(scalar, address - ct_scalar_size(scalar));
    const ct_uint128 after = ct_lane_load(scalar, address);
    double step;
    if (ct_scalar_is_float(scalar)) {
        const double from = ct_lane_decode(scalar, before), to = ct_lane_decode(scalar, after);
        step = from == to ? 0 : to - from;
    } else {
        step = (double)ct_lane_distance(scalar, before, after);
        step = ct_lane_rank(scalar, after) < ct_lane_rank(scalar, before) ? -step : step;
    }
    if (!(step >= -job->slack)) {
        totals->down += 1;
        totals->first_down = index < totals->first_down ? index : totals->first_down;
    }
    if (isnan(step))
        return;
    const ct_tally rank = (ct_tally)ct_lane_rank(CT_DOUBLE, ct_lane_encode(CT_DOUBLE, step));
    totals->smallest = rank < totals->smallest ? rank : totals->smallest;
    totals->largest = rank > totals->largest ? rank : totals->largest;
}

/* What the aligned 8-byte word number `word` adds to the checksum of `bytes` bytes at `data`. */
CT_INLINE uint64_t ct_checksum_term(const char *data, uint64_t bytes, uint64_t word)
{
    const int64_t start = (int64_t)(8 * word) - (int64_t)((uintptr_t)data % 8);
    uint64_t bits = 0;
    if (start >= 0 && (uint64_t)start + 8 <= bytes)
        bits = *(const ct_any64 *)(data + start);
    else
        for (int64_t at = start < 0 ? 0 : start; at < start + 8 && (uint64_t)at < bytes; ++at)
            bits = bits << 8 | (uint8_t)data[at];
    return ct_hash(bits, word);
}

CT_INLINE uint64_t ct_checksum_words(const char *data, uint64_t bytes)
{
    return ((uintptr_t)data % 8 + bytes + 7) / 8;
}

CT_BEGIN_C_

/* Whole surveys of host memory. */
ct_mismatches ct_survey_elements(const ct_compare_job *job);
ct_step_totals ct_survey_steps(const ct_steps_job *job);

CT_END_C_

#endif
