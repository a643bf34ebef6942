/* Traces and memory traffic, from a backend that can see them. The others share uninspected.c. */
#ifndef CT_BACKENDS_INSPECT_H
#define CT_BACKENDS_INSPECT_H

#include "support/traffic.h"

/* Before each run of a body. --trace and --traffic watch only the runs that are reported. */
void ct_inspect_begin_run(bool is_reported);

/* What those have found in a case. The traffic holds until the next case begins. */
ct_traffic ct_inspect_end_case(ct_text *trace);

/* Kernels are numbered from 1 as they run. These give and set the number of the latest. */
uint64_t ct_inspect_launch_count(void);
void ct_inspect_set_launch_count(uint64_t count);

/* Gives --trace's value for the first thread that a report has named since the last call, or "". */
const char *ct_inspect_take_suspect(void);

/* Counts the traffic of the launches between these two calls. False if the backend cannot. What the
 * second gives holds until the first is called again. */
bool ct_inspect_begin_count(bool wants_resources);
ct_traffic ct_inspect_end_count(void);

#endif
