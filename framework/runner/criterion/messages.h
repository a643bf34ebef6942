/* The text of a failed assertion. */
#ifndef CT_RUNNER_CRITERION_MESSAGES_H
#define CT_RUNNER_CRITERION_MESSAGES_H

#include "support/text.h"

struct cri_assert_node;

/* Appends the failed comparisons of a new-style assertion. */
void ct_describe_assertion_tree(ct_text *text, const struct cri_assert_node *node);

/* Criterion quotes a condition with its macros expanded. This takes out what CT_CALL_ put around
 * each call, so that the condition reads as it was written. */
void ct_hide_call_sites(ct_text *text);

#endif
