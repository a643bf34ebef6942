/* Running a case in Criterion's sandbox. The sandbox maps the executor's shared memory and runs the
 * case just as a warm executor would, so both give the same verdict. */
#ifndef CT_RUNNER_EXECUTORS_SANDBOXED_H
#define CT_RUNNER_EXECUTORS_SANDBOXED_H

#include "runner/records/record.h"

/* The record is the first in the ring of `shared_file`. Once in a process. */
void ct_execute_in_sandbox(const ct_entry *entry, ct_record *record, int shared_file);

#endif
