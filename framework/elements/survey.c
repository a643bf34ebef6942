#include "elements/survey.h"

ct_mismatches ct_survey_elements(const ct_compare_job *job)
{
    ct_mismatches totals = CT_NO_MISMATCHES;
    const uint64_t offset = job->begin * job->size, bytes = (job->end - job->begin) * job->size;
    if (job->equal_bytes_pass && memcmp(job->actual + offset, job->expected + offset, bytes) == 0)
        return totals;
    for (uint64_t index = job->begin; index < job->end; ++index)
        ct_survey_element(job, index, &totals);
    return totals;
}

ct_step_totals ct_survey_steps(const ct_steps_job *job)
{
    ct_step_totals totals = CT_NO_STEPS;
    for (uint64_t index = 1; index < job->count; ++index)
        ct_survey_step(job, index, &totals);
    return totals;
}
