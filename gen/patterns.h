/* --mutate tries each pattern in place of a case's random floats, to find one that kills a mutant.
 */
#ifndef CT_GEN_PATTERNS_H
#define CT_GEN_PATTERNS_H

#include <cuterion/gen.h>

/* NULL unless a pattern is being tried and the type is one of floats. */
ct_buffer *ct_pattern_on_trial(const ct_type *type, size_t count);

#endif
