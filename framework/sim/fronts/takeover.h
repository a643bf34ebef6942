/* A test framework in charge of the process, in place of standalone.h. */
#ifndef CT_SIM_FRONTS_TAKEOVER_H
#define CT_SIM_FRONTS_TAKEOVER_H

#include "sim/problem.h"

/* Hears of a kernel's fault or of something that the simulator lacks, or with NULL of a call that
 * added reports. It is called as a runtime call returns, with nothing locked, and need not return.
 */
typedef void ct_sim_listener(const ct_sim_problem *problem);

/* From now on the runtime reads no environment variable, prints nothing, and leaves the reports and
 * the exit status to the caller. The device has at least that compute capability, times ten. */
void ct_sim_take_over(ct_sim_listener *listener, int architecture);

/* The limit that the last refused launch broke, or "". */
const char *ct_sim_last_refusal(void);

#endif
