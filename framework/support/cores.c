#include "support/cores.h"

#include <sched.h>

static ct_workload unshared;
ct_workload *ct_run_workload = &unshared;

unsigned ct_count_cores(void)
{
    cpu_set_t cores[16];
    return sched_getaffinity(0, sizeof cores, cores) ? 1
                                                     : (unsigned)CPU_COUNT_S(sizeof cores, cores);
}
