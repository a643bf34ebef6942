/* From what happened in a case to its verdict. */
#ifndef CT_RUNNER_PROGRAM_OUTCOME_H
#define CT_RUNNER_PROGRAM_OUTCOME_H

#include "report/results.h"
#include "runner/command_line/options.h"
#include "runner/records/record.h"

void ct_judge(ct_result *result, const ct_entry *entry, const ct_record *record,
              const ct_options *options);

/* For a case that the catalog marks as skipped. */
void ct_judge_unrunnable(ct_result *result, const ct_entry *entry, const ct_options *options);

#endif
