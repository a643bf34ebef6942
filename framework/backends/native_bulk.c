/* Work on whole arrays, for the backends whose device memory the CPU can address. */
#include "backends/memory.h"

void ct_bulk_generate(const ct_recipe *recipe, void *device)
{
    ct_recipe_run(recipe, device);
}

void ct_bulk_checksum(const void *device, size_t bytes, uint64_t *checksum)
{
    uint64_t sum = 0;
    for (uint64_t word = 0; word < ct_checksum_words(device, bytes); ++word)
        sum += ct_checksum_term(device, bytes, word);
    *checksum = sum;
}

void ct_bulk_compare(const ct_compare_job *job, ct_mismatches *result)
{
    *result = ct_survey_elements(job);
}

void ct_bulk_steps(const ct_steps_job *job, ct_step_totals *result)
{
    *result = ct_survey_steps(job);
}
