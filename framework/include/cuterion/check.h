/* Checks on whole buffers. A failed check ends the case. Large buffers are checked on the device.
 * A lane that was never written fails, even where its poison would meet the check. */
#ifndef CUTERION_CHECK_H
#define CUTERION_CHECK_H

#include <cuterion/buffer.h>

CT_BEGIN_C_

/** Compares two buffers lane by lane: by value, so that -0 equals 0 and NaN equals nothing, unless
 * members of ct_comparison follow. Padding is ignored and integers are always exact. For a type
 * of floats, `expected` may hold wider floats, one for each lane. Gives the largest share of its
 * bound that an element used, or 0 if there is no bound.
 *
 *     ct_check(out, expected);
 *     ct_check(out, expected, .ulps = 2, .nan_equal = true);
 */
#define ct_check(actual, ...) \
    CT_CALL_(ct_check_(CT_HERE_, #actual, actual, &(ct_comparison){.expected = __VA_ARGS__}))

/** How ct_check compares. A float passes within `ulps`, or within `absolute + relative * scale`.
 * Bounds that an output of zeros would meet are an error. */
typedef struct ct_comparison {
    ct_buffer *expected;
    /** Every bit of every lane. */
    bool bitwise;
    /** A NaN matches any NaN. */
    bool nan_equal;
    double ulps, absolute, relative;
    /** A `double` for each lane, such as a sum of magnitudes; by default |expected|. */
    ct_buffer *scale;
    /** C2H's tolerance for the type, for ported tests: loose enough to hide a dropped element. */
    bool c2h;
    /** A `double` for each lane: its own bound. */
    ct_buffer *bounds;
    /** For a reference from ct_sums: the error of adding its terms in this type and rounding the
     * sum to the output's, but never so much that a lost tile would pass. */
    const ct_type *summed_in;
    /** The same elements, exactly, in any order. A failure lists the missing and the extra. */
    bool any_order;
} ct_comparison;

/** As ct_check with no options, for one value: `ct_check_value(ct_get(out, 0), total);`. */
#define ct_check_value(actual, expected) \
    CT_CALL_(ct_check_value_(CT_HERE_, #actual, actual, expected))

/** Checks that nothing has written a buffer from ct_alloc, or a slice of one.
 *
 *     ct_check_untouched(ct_slice(out, selected, out->count));
 */
#define ct_check_untouched(buffer) CT_CALL_(ct_check_untouched_(CT_HERE_, #buffer, buffer))

/** A reference of `count` sums in `double`, which start as 0 and remember their terms.
 *
 *     ct_buffer *expected = ct_sums(1);
 *     for (size_t i = 0; i < n; ++i)
 *         ct_accumulate(expected, 0, ct_load(a, i) * ct_load(b, i));
 *     ct_check(out, expected, .summed_in = CT_TYPE(float));
 */
ct_buffer *ct_sums(size_t count);
#define ct_sums(...) CT_CALL_(ct_sums(__VA_ARGS__))

/** Adds a term to one of the sums of ct_sums: `ct_accumulate(expected, row, ct_load(in, i));`. */
void ct_accumulate(ct_buffer *sums, size_t index, double term);
#define ct_accumulate(...) CT_CALL_(ct_accumulate(__VA_ARGS__))

/** C2H's verify_results: `ct_verify_results(out, expected);`. */
#define ct_verify_results(actual, expected) ct_check(actual, expected, .c2h = true)

/** Its exact form, for min and max: `ct_verify_results_exact(out, expected);`. */
#define ct_verify_results_exact(actual, expected) ct_check(actual, expected)

/** The most that a sum can be off, as a share of the sum of magnitudes, if no item passes through
 * more than `depth` additions: d u / (1 - d u), with u the type's unit roundoff.
 *
 *     ct_check(out, sums, .relative = ct_sum_error(p->T, depth), .scale = magnitudes);
 */
double ct_sum_error(const ct_type *type, double depth);
#define ct_sum_error(...) CT_CALL_(ct_sum_error(__VA_ARGS__))

/** The differences between neighbours in a buffer of scalars. */
typedef struct ct_steps {
    /** How many elements are less than the one before, or NaN, and the index of the first. */
    size_t down, first_down;
    /** The least and the greatest difference; 0 where there are no neighbours. */
    double smallest, largest;
} ct_steps;

/** Fails only on an element that was never written: `size_t dips = ct_steps_of(out).down;`. */
ct_steps ct_steps_of(ct_buffer *buffer);
#define ct_steps_of(...) CT_CALL_(ct_steps_of(__VA_ARGS__))

/** Checks that no element is over `slack` less than the one before: `ct_check_monotonic(out, 0);`
 */
#define ct_check_monotonic(buffer, slack) \
    CT_CALL_(ct_check_monotonic_(CT_HERE_, #buffer, buffer, slack))

double ct_check_(ct_site_ site, const char *subject, ct_buffer *actual, const ct_comparison *given);
void ct_check_value_(ct_site_ site, const char *subject, ct_value actual, ct_value expected);
void ct_check_untouched_(ct_site_ site, const char *subject, ct_buffer *buffer);
void ct_check_monotonic_(ct_site_ site, const char *name, ct_buffer *buffer, double slack);

CT_END_C_

#endif
