/* The timings of --bench, for people and for the JSON result. */
#ifndef CT_REPORT_TIMINGS_H
#define CT_REPORT_TIMINGS_H

#include "report/results.h"

/* A table for each case that has timings. */
void ct_write_timing_tables(FILE *file, const ct_results *results);

/* The member "timings" of one case with a comma after it, or nothing if it has none. */
void ct_write_timings_json(FILE *file, const ct_details *details);

#endif
