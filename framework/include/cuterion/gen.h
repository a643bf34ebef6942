/* Seeded inputs. The data depends only on the run's seed, the case's name, the values of the loops
 * around the call and the number of calls before it in the iteration; it is the same on every
 * backend. C leaves the order of two calls in one argument list to the compiler, so give each a
 * statement of its own. Every lane is drawn on its own. A kernel that changes an input fails the
 * case. */
#ifndef CUTERION_GEN_H
#define CUTERION_GEN_H

#include <cuterion/buffer.h>
#include <cuterion/loops.h>

CT_BEGIN_C_

/** Random bits; floats are finite: `ct_buffer *in = ct_random(p->T, n);`. */
ct_buffer *ct_random(const ct_type *type, size_t count);
#define ct_random(...) CT_CALL_(ct_random(__VA_ARGS__))

/** Uniform over [least, most], which each lane must hold. INFINITY stands for a lane's limit.
 *
 *     ct_buffer *in = ct_random_between(p->T, n, -1, 1);
 */
ct_buffer *ct_random_between(const ct_type *type, size_t count, long double least,
                             long double most);
#define ct_random_between(...) CT_CALL_(ct_random_between(__VA_ARGS__))

/** Floats from a normal distribution, cut to what each lane can hold.
 *
 *     ct_buffer *weights = ct_normal(p->T, n, 0, 0.02);
 */
ct_buffer *ct_normal(const ct_type *type, size_t count, double mean, double deviation);
#define ct_normal(...) CT_CALL_(ct_normal(__VA_ARGS__))

/** The inputs that break float kernels, each made row by row from a standard normal distribution.
 */
typedef enum ct_pattern {
    CT_PATTERN_NORMAL,
    /** One value throughout a row. */
    CT_PATTERN_EQUAL,
    CT_PATTERN_ZERO,
    /** A spread of 1 about 4,096; about 256 for half, and 32 for bfloat16. */
    CT_PATTERN_LARGE_MEAN,
    /** Of both signs, and near the type's limit. */
    CT_PATTERN_HUGE,
    /** One value of 10,000 in each row. */
    CT_PATTERN_OUTLIER,
    /** Large values, each followed by its negative. */
    CT_PATTERN_CANCELLING,
    CT_PATTERN_SUBNORMAL,
    /** The first half of each row is -inf, as under a mask. */
    CT_PATTERN_MASKED,
    /** One NaN in each row. */
    CT_PATTERN_NAN
} ct_pattern;

/** A matrix of floats in one pattern: `ct_patterned(p->T, rows, columns, pattern)`. */
ct_buffer *ct_patterned(const ct_type *type, size_t rows, size_t columns, ct_pattern pattern);
#define ct_patterned(...) CT_CALL_(ct_patterned(__VA_ARGS__))

/** Runs a block for each pattern up to `last`, and names the pattern in a failure. Those up to
 * CT_PATTERN_SUBNORMAL are finite.
 *
 *     CT_FOR_PATTERNS(pattern, CT_PATTERN_MASKED) { }
 */
#define CT_FOR_PATTERNS(name, last) CT_LOOP_NAMED_(name, #name, last, ct_pattern_name_)
const char *ct_pattern_name_(int64_t pattern);

/** Random values in order between two bounds, descending if `from` is the greater. INFINITY stands
 * for a lane's limit: `ct_sorted(p->T, n, -INFINITY, INFINITY)`. */
ct_buffer *ct_sorted(const ct_type *type, size_t count, long double from, long double to);
#define ct_sorted(...) CT_CALL_(ct_sorted(__VA_ARGS__))

/** As ct_sorted, but each value may stray some 8 places, so that a running minimum or maximum keeps
 * changing and is often not the latest item: `ct_drifting(p->T, n, 100, -100)`. */
ct_buffer *ct_drifting(const ct_type *type, size_t count, long double from, long double to);
#define ct_drifting(...) CT_CALL_(ct_drifting(__VA_ARGS__))

/** Copies of one value: `ct_constant(ct_number(p->T, 1), n)`. */
ct_buffer *ct_constant(ct_value value, size_t count);
#define ct_constant(...) CT_CALL_(ct_constant(__VA_ARGS__))

/** 0, 1, ... modulus - 1, 0, ... in every lane: `ct_counting(p->T, n, 10)`. */
ct_buffer *ct_counting(const ct_type *type, size_t count, uint64_t modulus);
#define ct_counting(...) CT_CALL_(ct_counting(__VA_ARGS__))

/** 0, 1, -1, the limits and their neighbours, and for floats -0 and subnormals; on request also
 * infinities and NaN. The first 16 elements hold them all: `ct_edges(p->T, n, false)`. */
ct_buffer *ct_edges(const ct_type *type, size_t count, bool with_infinities_and_nan);
#define ct_edges(...) CT_CALL_(ct_edges(__VA_ARGS__))

/** Random values whose running sums are exact at any length, so that float scans compare bit for
 * bit. Integer lanes are as in ct_random: `ct_exact_summands(p->T, n)`. */
ct_buffer *ct_exact_summands(const ct_type *type, size_t count);
#define ct_exact_summands(...) CT_CALL_(ct_exact_summands(__VA_ARGS__))

/** Cuts `items` items into segments of random lengths; the last may be shorter. Gives where each
 * starts, and then `items`: `ct_segment_offsets(CT_TYPE(int32_t), n, 0, 100)`. */
ct_buffer *ct_segment_offsets(const ct_type *type, size_t items, size_t shortest, size_t longest);
#define ct_segment_offsets(...) CT_CALL_(ct_segment_offsets(__VA_ARGS__))

/** A key for each item: equal within a segment, different in neighbouring ones.
 *
 *     ct_buffer *keys = ct_segment_keys(CT_TYPE(int32_t), n, 1, 100);
 */
ct_buffer *ct_segment_keys(const ct_type *type, size_t items, size_t shortest, size_t longest);
#define ct_segment_keys(...) CT_CALL_(ct_segment_keys(__VA_ARGS__))

/** For each item, the number of its segment, given offsets as from ct_segment_offsets.
 *
 *     ct_buffer *keys = ct_segment_numbers(p->T, offsets);
 */
ct_buffer *ct_segment_numbers(const ct_type *type, ct_buffer *offsets);
#define ct_segment_numbers(...) CT_CALL_(ct_segment_numbers(__VA_ARGS__))

CT_END_C_

#endif
