/* An assertion for kernels. Include this at the top of a template, or of your own CUDA file. */
#ifndef CUTERION_DEVICE_ASSERT_H
#define CUTERION_DEVICE_ASSERT_H

#include <cuterion/internal/assertion.h>

/** In device code: if the comparison is false the thread stops, and the launch fails its case with
 * both values, the thread and the line. The device stays usable. Each operand is a number or a
 * pointer, and is evaluated once. A lone condition works too. NDEBUG does not turn it off. In code
 * that Cuterion does not compile, it traps.
 *
 *     ct_assert(index, <, count);
 *     ct_assert(is_sorted(keys, count));
 */
#define ct_assert(...) \
    CT_ASSERT_FORM_(__VA_ARGS__, CT_ASSERT_3_, CT_ASSERT_2_, CT_ASSERT_1_, )(__VA_ARGS__)

#endif
