/* Timing on the device. The backends that have no GPU share untimed.c. */
#ifndef CT_BACKENDS_STOPWATCH_H
#define CT_BACKENDS_STOPWATCH_H

#include "backends/backend.h"

/* Runs the launch once with a cold L2 cache, waits for it, and gives its time on the device. */
bool ct_stopwatch_time(const ct_launch_request *request, double *seconds, ct_fault *fault);

/* The bytes that a large copy on the device reads and writes in a second; 0 if that is not known.
 * It is measured at the first call, which also brings an idle GPU up to speed. */
double ct_stopwatch_copy_speed(void);

#endif
