/* Run-time axes: loops inside a case. A failure shows each loop's value and its replay command
 * runs that iteration alone. Buffers made in an iteration are freed at its end. */
#ifndef CUTERION_LOOPS_H
#define CUTERION_LOOPS_H

#include <cuterion/internal/call_site.h>

CT_BEGIN_C_

/** Runs a block `count` times, each time with other random data; `--seeds` replaces the count.
 *
 *     CT_FOR_SEEDS(seed, 10) { ct_buffer *in = ct_random(p->T, 100); }
 */
#define CT_FOR_SEEDS(name, count) CT_LOOP_(name, ct_loop_seeds_(CT_HERE_, #name, count))

/** Runs a block for each value, as an `int64_t`: `CT_FOR_VALUES(shift, 0, 1, 31) { }`. A value that
 * is not whole fails the case. */
#define CT_FOR_VALUES(name, ...) CT_LOOP_VALUES_(name, #name, false, __VA_ARGS__)

/** Runs a block for each value, as a `double`: `CT_FOR_REALS(rate, 0, 1e-3, 0.5) { }`. */
#define CT_FOR_REALS(name, ...)                                              \
    for (int64_t ct_depth_of_##name##_                                       \
         __attribute__((cleanup(ct_loop_close_), unused)) =                  \
             ct_loop_reals_(CT_HERE_, #name, CT_LIST_(double, __VA_ARGS__)), \
                                                 ct_once_for_##name##_ = 1;  \
         ct_once_for_##name##_; ct_once_for_##name##_ = 0)                   \
        for (double name = 0; ct_loop_next_real_(&name);)

/** Runs a block for `count` random values of [least, most]: `CT_FOR_DRAWS(lane, 2, 0, 31) { }`. */
#define CT_FOR_DRAWS(name, count, least, most) \
    CT_LOOP_(name, ct_loop_draws_(CT_HERE_, #name, false, count, least, most))

/** As CT_FOR_VALUES, for a size. After a failure the runner looks for the smallest size that still
 * fails, so the block must take any size from the least one listed up.
 *
 *     CT_FOR_SIZES(n, 0, 1, 31, 32, 33) { }
 */
#define CT_FOR_SIZES(name, ...) CT_LOOP_VALUES_(name, #name, true, __VA_ARGS__)

/** As CT_FOR_SIZES, for least, least + step, ... up to most: `CT_FOR_SIZE_RANGE(n, 0, 99, 1)`. */
#define CT_FOR_SIZE_RANGE(name, least, most, step) \
    CT_LOOP_(name, ct_loop_range_(CT_HERE_, #name, least, most, step))

/** As CT_FOR_SIZES, for random sizes: `CT_FOR_SIZE_DRAWS(n, 3, 1, 1000000) { }`. */
#define CT_FOR_SIZE_DRAWS(name, count, least, most) \
    CT_LOOP_(name, ct_loop_draws_(CT_HERE_, #name, true, count, least, most))

/** In the list of CT_FOR_SIZES or CT_FOR_VALUES: one, two and three times `tile`, each with the
 * size before it and the one after, but never 0.
 *
 *     CT_FOR_SIZES(n, 0, 1, CT_AROUND(p->BLOCK * p->ITEMS), CT_DRAWS(3, 1, 1000000)) { }
 */
#define CT_AROUND(tile) CT_AROUND_MARK_, (tile)

/** In such a list: `count` random values of [least, most]. */
#define CT_DRAWS(count, least, most) CT_DRAWS_MARK_, (count), (least), (most)

/** In such a list: the sizes just past the limits that kernels forget, as far as `most`. They are
 * 2^10 + 1, 12,289, 2^16 + 1, 2^24 + 1, 2^31 + 1 and 2^32 + 1. Without a GPU the last two are left
 * out, and the case then ends as a skip.
 *
 *     CT_FOR_SIZES(rows, 1, 100, CT_PAST_LIMITS(100000)) { }
 */
#define CT_PAST_LIMITS(most) CT_PAST_LIMITS_MARK_, (most)

/** A named part of a body. The set-up and the body run anew for each section and pass over the
 * others, so all share the code around them and none sees what another did. One that fails does not
 * stop the rest, and `--section name` runs it alone. Sections nest. `break` and `continue` leave
 * the section.
 *
 *     CT_SECTION(in_place) { ct_launch(scan, config, data, data, n); }
 */
#define CT_SECTION(name)                                                                          \
    for (int ct_state_of_##name##_                                                                \
         __attribute__((cleanup(ct_section_close_))) = ct_section_open_(CT_HERE_, #name);         \
         ct_state_of_##name##_ == CT_SECTION_RUNNING_; ct_state_of_##name##_ = CT_SECTION_ENDED_) \
        for (int ct_once_in_##name##_ = 1; ct_once_in_##name##_; ct_once_in_##name##_ = 0)

/** Adds a value to any failure until the iteration ends; the same name again replaces it.
 *
 *     ct_capture("tiles", "%d", tiles);
 */
CT_PRINTF_(2) void ct_capture(const char *name, const char *format, ...);
#define ct_capture(...) CT_CALL_(ct_capture(__VA_ARGS__))

/* Each opens a loop and returns its depth. */
int64_t ct_loop_seeds_(ct_site_ site, const char *name, int64_t count);
int64_t ct_loop_values_(ct_site_ site, const char *name, bool is_size, const long double *items,
                        size_t count);
int64_t ct_loop_reals_(ct_site_ site, const char *name, const double *reals, size_t count);
int64_t ct_loop_range_(ct_site_ site, const char *name, int64_t least, int64_t most, int64_t step);
int64_t ct_loop_draws_(ct_site_ site, const char *name, bool is_size, int64_t count, int64_t least,
                       int64_t most);
int64_t ct_loop_named_(ct_site_ site, const char *name, int64_t last,
                       const char *(*name_of)(int64_t value));
bool ct_loop_next_(int64_t *value);
bool ct_loop_next_real_(double *real);
void ct_loop_close_(const int64_t *depth);

enum { CT_SECTION_PASSED_OVER_, CT_SECTION_RUNNING_, CT_SECTION_ENDED_ };
int ct_section_open_(ct_site_ site, const char *name);
void ct_section_close_(const int *state);

/* A list is of `long double`, which holds any 64-bit integer and shows a value that is none. These
 * lie beyond all integers, and say what the items after them are. */
#define CT_AROUND_MARK_ 0x1p100L
#define CT_DRAWS_MARK_ 0x1p101L
#define CT_PAST_LIMITS_MARK_ 0x1p102L
#define CT_LIST_(type, ...) \
    (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__}) / sizeof(type)

/* The cleanup closes the loop after `break`, `goto` and `return` too. The loop's own variable comes
 * last, so that the arguments still see an outer variable of that name. */
#define CT_LOOP_(name, open)                                                                    \
    for (int64_t ct_depth_of_##name##_ __attribute__((cleanup(ct_loop_close_), unused)) = open, \
                                                                               name = 0;        \
         ct_loop_next_(&name);)
#define CT_LOOP_NAMED_(name, text, last, name_of) \
    CT_LOOP_(name, ct_loop_named_(CT_HERE_, text, last, name_of))
#define CT_LOOP_VALUES_(name, text, is_size, ...) \
    CT_LOOP_(name, ct_loop_values_(CT_HERE_, text, is_size, CT_LIST_(long double, __VA_ARGS__)))

CT_END_C_

#endif
