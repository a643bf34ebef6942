/* stopwatch.h for the backends that have no GPU. */
#include "backends/stopwatch.h"

bool ct_stopwatch_time(const ct_launch_request *request, double *seconds, ct_fault *fault)
{
    (void)request;
    *seconds = 0;
    *fault = (ct_fault){.text = "timing needs a GPU", .is_skip = true};
    return false;
}

double ct_stopwatch_copy_speed(void)
{
    return 0;
}
