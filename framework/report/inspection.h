/* Traces and memory traffic, on the console and in the JSON result. */
#ifndef CT_REPORT_INSPECTION_H
#define CT_REPORT_INSPECTION_H

#include "report/results.h"

/* Each case's trace and tables, and how many cases could not check their traffic. */
void ct_write_inspections(FILE *file, const ct_results *results);
void ct_write_unchecked_traffic(FILE *file, const ct_results *results);

/* The members that a case has, each with a comma after it. */
void ct_write_inspection_json(FILE *file, const ct_result *result);

#endif
