/* What the simulator has found, kept until a launch or the end of the case reports it. */
#ifndef CT_BACKENDS_SIM_FAULTS_H
#define CT_BACKENDS_SIM_FAULTS_H

#include "backends/backend.h"
#include "sim/fronts/cudart/framework.h"

/* For the runtime to call. */
ct_sim_listener ct_sim_hear;
void ct_sim_hear_line(const char *file, int line);

/* Passes on what is heard on this thread to a launch's `announce`; NULL for nobody. */
void ct_sim_announce_to(void (*announce)(const ct_fault *fault));

/* Runs all work, and gives false with a fault if anything was found, or `status` is an error. */
bool ct_sim_take_fault(cudaError_t status, ct_fault *fault);

/* Whether the device counts as broken. */
void ct_sim_set_broken(bool is_broken);

#endif
