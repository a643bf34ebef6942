/* --mutation-report: the mutation-testing report schema of Stryker, version 2. */
#ifndef CT_RUNNER_MUTATION_SCHEMA_H
#define CT_RUNNER_MUTATION_SCHEMA_H

#include "runner/mutation/campaign.h"

void ct_write_mutation_report(FILE *file, const ct_campaign *campaign);

#endif
