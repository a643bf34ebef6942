/* Release and acquire: knowledge that passes through a word of memory. */
#ifndef CT_SIM_CHECKS_RACES_FLAGS_H
#define CT_SIM_CHECKS_RACES_FLAGS_H

#include "sim/checks/races/ordering.h"

/* For each strong or volatile access. */
void ct_sim_use_flags(const ct_sim_access *access);

/* Whether a lock of this launch passed on less than its holder's last fence allowed, for want of a
 * fence after it was taken. */
bool ct_sim_was_lock_unfenced(void);

void ct_sim_forget_flags(void);

#endif
