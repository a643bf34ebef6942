/* Looking for the smallest size at which a case still fails in the same way. It reruns the case
 * from outside, so it works for crashes too. */
#ifndef CT_RUNNER_PROGRAM_SHRINK_H
#define CT_RUNNER_PROGRAM_SHRINK_H

#include "runner/executors/crew.h"

typedef struct {
    /* It pins the iteration that failed. */
    ct_request request;
    /* The record's failure_identity. */
    uint64_t identity;
    bool in_sandbox;
} ct_failure;

/* Appends what it found by the deadline to `report`, or nothing if no loop is a size. */
void ct_shrink(ct_crew *crew, const ct_failure *failure, double deadline, ct_text *report);

#endif
