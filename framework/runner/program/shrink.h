/* Looking for the smallest size at which a case still fails. It reruns the case from outside, so
 * it works for crashes too. */
#ifndef CT_RUNNER_PROGRAM_SHRINK_H
#define CT_RUNNER_PROGRAM_SHRINK_H

#include "runner/executors/crew.h"

/* `failure` pins the failing iteration. Appends what it found by the deadline to `report`, or
 * nothing if no loop is a size. */
void ct_shrink(ct_crew *crew, const ct_request *failure, bool in_sandbox, double deadline,
               ct_text *report);

#endif
