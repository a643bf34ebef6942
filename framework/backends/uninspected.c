/* inspect.h for the backends that do not see a kernel's steps. */
#include "backends/inspect.h"

void ct_inspect_begin_run(bool is_reported)
{
    (void)is_reported;
}

ct_traffic ct_inspect_end_case(ct_text *trace)
{
    (void)trace;
    return (ct_traffic){0};
}

uint64_t ct_inspect_launch_count(void)
{
    return 0;
}

void ct_inspect_set_launch_count(uint64_t count)
{
    (void)count;
}

const char *ct_inspect_take_suspect(void)
{
    return "";
}

bool ct_inspect_begin_count(bool wants_resources)
{
    (void)wants_resources;
    return false;
}

ct_traffic ct_inspect_end_count(void)
{
    return (ct_traffic){0};
}
