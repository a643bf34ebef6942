/* Line and branch counts, summed from text in lcov's format and written as such. */
#ifndef CT_REPORT_COVERAGE_H
#define CT_REPORT_COVERAGE_H

#include "support/text.h"

#include <stdio.h>

/* Starts as {0}. */
typedef struct {
    /* In the order of their paths. */
    struct ct_covered_file *files;
    size_t file_count;
} ct_coverage;

/* Adds the SF, DA and BRDA records of a text, and passes over those of other kinds. Gives NULL, or
 * the start of the first line that is malformed. */
const char *ct_coverage_add(ct_coverage *coverage, const char *text);

/* Writes one record for each file, line and branch, with each file's totals. */
void ct_coverage_write(FILE *file, const ct_coverage *coverage);

void ct_coverage_free(ct_coverage *coverage);

#endif
