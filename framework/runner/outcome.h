/* From what happened in a case to its verdict. */
#ifndef CT_RUNNER_OUTCOME_H
#define CT_RUNNER_OUTCOME_H

#include "report/results.h"
#include "runner/options.h"
#include "runner/record.h"

void ct_judge(ct_result *result, const ct_entry *entry, const ct_record *record,
              const ct_options *options);

#endif
