/* What --trace and --traffic found in a case, as part of its record. */
#ifndef CT_RUNNER_RECORDS_INSPECTION_H
#define CT_RUNNER_RECORDS_INSPECTION_H

#include "report/results.h"

enum { CT_MAX_TRAFFIC_KERNELS = 64, CT_MAX_TRAFFIC_LINES = 512, CT_TRACE_SIZE = 192 << 10 };

typedef struct {
    size_t kernel_count, line_count, omitted, trace_length;
} ct_inspection_sizes;

/* Its pages are touched only under those flags. */
typedef struct {
    ct_kernel_traffic kernels[CT_MAX_TRAFFIC_KERNELS];
    ct_line_traffic lines[CT_MAX_TRAFFIC_LINES];
    char trace[CT_TRACE_SIZE];
} ct_inspection;

/* In the executor, when a case ends: takes them from the backend. */
void ct_inspection_fill(ct_inspection *inspection, ct_inspection_sizes *sizes);

/* In the runner: copies them to a result, whatever a stray write did to them. */
void ct_inspection_keep(const ct_inspection *inspection, ct_inspection_sizes sizes,
                        ct_result *result);

#endif
