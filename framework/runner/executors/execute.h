/* Running one case in this process: the same in an executor, a sandbox and under --no-fork. */
#ifndef CT_RUNNER_EXECUTORS_EXECUTE_H
#define CT_RUNNER_EXECUTORS_EXECUTE_H

#include "runner/records/record.h"

/* The backend must be open. */
void ct_execute(const ct_entry *entry, ct_record *record);

#endif
