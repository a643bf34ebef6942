/* The checks, as the machine sees them. */
#ifndef CT_SIM_CHECKS_OBSERVERS_H
#define CT_SIM_CHECKS_OBSERVERS_H

#include "sim/machine/events.h"

/* For CT_SIM_CHECK_RACES and CT_SIM_CHECK_STREAMS. */
extern const ct_sim_observer ct_sim_race_observer;
extern const ct_sim_observer ct_sim_bounds_observer, ct_sim_undefined_observer,
    ct_sim_sync_observer, ct_sim_coverage_observer;

/* Before a copy by the host or the runtime, carries along which bytes are undefined. */
void ct_sim_copy_marks(const void *to, const void *from, size_t bytes);

/* Lists a kernel's lines in the coverage, so that they show even if it is never launched. */
void ct_sim_cover_kernel(const ct_sim_kernel *kernel);

#endif
