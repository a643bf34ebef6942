/* trials.h for the backends that cannot change a kernel. */
#include "backends/trials.h"

void ct_backend_begin_trial(const ct_trial *trial)
{
    (void)trial;
}

ct_trial_outcome ct_backend_end_trial(size_t entry)
{
    (void)entry;
    return (ct_trial_outcome){0};
}

void ct_backend_note_output(const void *device, size_t bytes)
{
    (void)device, (void)bytes;
}
