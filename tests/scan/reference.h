/* The oracle of both suites: a serial loop that is the definition of a scan. It shares nothing with
 * the kernels but the operator on two values. */
#ifndef SCAN_REFERENCE_H
#define SCAN_REFERENCE_H

#include "scan.h"

#include <cuterion/buffer.h>

typedef struct {
    enum scan_mode mode;
    enum scan_operator op;
    /* Where the scan starts. Its type is the accumulator's, on which libraries do not agree. */
    ct_value start;
    /* The first item takes the start's place. That differs from starting at an identity if the item
     * is -0 or an infinity. */
    bool skips_start;
    /* If not NULL, the scan starts again wherever the key changes. */
    ct_buffer *keys;
} scan_rule;

ct_value scan_identity(const ct_type *type, enum scan_operator op);
ct_buffer *scan_reference(ct_buffer *in, const ct_type *out_type, scan_rule rule);

/* One element: all of `in`, which is not empty, combined. */
ct_buffer *scan_aggregate(ct_buffer *in, enum scan_operator op);

#endif
