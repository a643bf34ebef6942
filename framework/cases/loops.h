/* Loops that the layers above define. */
#ifndef CT_CASES_LOOPS_H
#define CT_CASES_LOOPS_H

#include <cuterion/internal/common.h>

/* A value, and what failures and --at call it. */
typedef struct {
    int64_t value;
    const char *word;
} ct_named_value;

/* Opens a loop for CT_LOOP_, and returns its depth. The values are copied, and the words are not.
 */
int64_t ct_loop_over_words(ct_site_ site, const char *name, const ct_named_value *named,
                           size_t count);

#endif
