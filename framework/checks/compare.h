#ifndef CT_CHECKS_COMPARE_H
#define CT_CHECKS_COMPARE_H

#include "buffers/storage.h"
#include "elements/survey.h"
#include "support/text.h"

#include <cuterion/check.h>

/* A comparison that is ready to run, on the side where its buffers are. */
typedef struct {
    ct_storage *actual, *expected, *scale;
    ct_compare_job job;
    bool on_device;
    /* The type's own `equal`, where it applies. */
    bool (*equal)(const void *actual, const void *expected);
} ct_matchup;

/* For --repeat: holds a launch's output to that of its first run, bit for bit. Unlike ct_check, it
 * accepts lanes that neither run wrote. */
void ct_check_repeated(ct_site_ site, const char *subject, ct_buffer *actual, ct_buffer *first);

/* For a comparison that has been resolved, and found fit. */
ct_matchup ct_matchup_of(ct_buffer *actual, const ct_comparison *comparison);

/* Points the job at the buffers, on the side that the matchup says. */
void ct_matchup_locate_all(ct_matchup *matchup);

/* Where a buffer's elements are on that side; NULL for no buffer. */
const char *ct_matchup_locate(const ct_matchup *matchup, ct_storage *storage);

/* Compares the elements [begin, end). */
ct_mismatches ct_matchup_survey(const ct_matchup *matchup, uint64_t begin, uint64_t end);

/* Writes the table of a failure: the first and last few bad elements, among good ones. */
void ct_matchup_explain(const ct_matchup *matchup, ct_mismatches found, ct_text *text);

/* Draws the matrix that has the first wrong element, if the buffer has two dimensions or more. */
void ct_matchup_draw(const ct_matchup *matchup, uint64_t first_wrong, ct_text *text);

typedef struct {
    ct_comparison comparison;
    /* What a failure should add, if it may not be the kernel's fault; else NULL. */
    const char *doubt;
} ct_resolved;

/* Puts `.bounds` and `.summed_in` as a scale, and a wider reference as doubles. */
ct_resolved ct_resolve_comparison(ct_site_ site, ct_buffer *actual, const ct_comparison *given);

/* The comparison for `.any_order`. */
void ct_require_same_elements(ct_site_ site, const char *subject, ct_storage *actual,
                              ct_storage *expected, bool bitwise);

#endif
