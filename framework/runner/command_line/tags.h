/* Tag expressions:
 *
 *     expression = term {"or" term}
 *     term       = factor {"and" factor}
 *     factor     = "not" factor | "(" expression ")" | tag | "[" tag "]" {"[" tag "]"}
 */
#ifndef CT_RUNNER_COMMAND_LINE_TAGS_H
#define CT_RUNNER_COMMAND_LINE_TAGS_H

#include "support/text.h"

enum { CT_MAX_TAG_NESTING = 64 };

/* Evaluates an expression for tags such as "[scan][block]". If it is malformed, `error` says how.
 */
bool ct_tags_match(const char *expression, const char *tags, ct_text *error);

/* The first tag in a well-formed expression that is not in `tags`, or NULL. */
const char *ct_tags_first_missing(const char *expression, const char *tags, size_t *length);

bool ct_tags_contain(const char *tags, const char *tag, size_t length);

#endif
