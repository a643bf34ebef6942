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

/* Where a buffer's elements are on that side; NULL for no buffer. */
const char *ct_matchup_locate(const ct_matchup *matchup, ct_storage *storage);

/* Compares the elements [begin, end). */
ct_mismatches ct_matchup_survey(const ct_matchup *matchup, uint64_t begin, uint64_t end);

/* Writes the table of a failure: the first and last few bad elements, among good ones. */
void ct_matchup_explain(const ct_matchup *matchup, ct_mismatches found, ct_text *text);

#endif
