/* A check that lets the case go on. */
#ifndef CUTERION_EXPECT_H
#define CUTERION_EXPECT_H

#include <cuterion/check.h>

CT_BEGIN_C_

/** As ct_check, with the same options, but a mismatch fails the case without ending it, so that one
 * run shows each wrong output. Gives whether the buffers matched. A wrong call still ends the case.
 *
 *     ct_expect(means, expected_means, .ulps = 2);
 *     ct_expect(out, expected);
 */
#define ct_expect(actual, ...) \
    ct_expect_(CT_HERE_, #actual, actual, &(ct_comparison){.expected = __VA_ARGS__})

bool ct_expect_(ct_site_ site, const char *subject, ct_buffer *actual,
                const ct_comparison *comparison);

CT_END_C_

#endif
