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

/** Runs a block for each value, as an `int64_t`: `CT_FOR_VALUES(shift, 0, 1, 31) { }`. */
#define CT_FOR_VALUES(name, ...) CT_LOOP_VALUES_(name, #name, false, __VA_ARGS__)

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

/** Adds a value to any failure until the iteration ends; the same name again replaces it.
 *
 *     ct_capture("tiles", "%d", tiles);
 */
CT_PRINTF_(2) void ct_capture(const char *name, const char *format, ...);
#define ct_capture(...) CT_CALL_(ct_capture(__VA_ARGS__))

/* Each opens a loop and returns its depth. */
int64_t ct_loop_seeds_(ct_site_ site, const char *name, int64_t count);
int64_t ct_loop_values_(ct_site_ site, const char *name, bool is_size, const int64_t *values,
                        size_t count);
int64_t ct_loop_range_(ct_site_ site, const char *name, int64_t least, int64_t most, int64_t step);
int64_t ct_loop_draws_(ct_site_ site, const char *name, bool is_size, int64_t count, int64_t least,
                       int64_t most);
bool ct_loop_next_(int64_t *value);
void ct_loop_close_(const int64_t *depth);

/* The cleanup closes the loop after `break`, `goto` and `return` too. The loop's own variable comes
 * last, so that the arguments still see an outer variable of that name. */
#define CT_LOOP_(name, open)                                                                    \
    for (int64_t ct_depth_of_##name##_ __attribute__((cleanup(ct_loop_close_), unused)) = open, \
                                                                               name = 0;        \
         ct_loop_next_(&name);)
#define CT_LOOP_VALUES_(name, text, is_size, ...)                                           \
    CT_LOOP_(name, ct_loop_values_(CT_HERE_, text, is_size, (const int64_t[]){__VA_ARGS__}, \
                                   sizeof((const int64_t[]){__VA_ARGS__}) / sizeof(int64_t)))

CT_END_C_

#endif
