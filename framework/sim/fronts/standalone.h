/* A program that only links cuterion-sim: settings come from the environment, and findings go to
 * standard error and the exit status. */
#ifndef CT_SIM_FRONTS_STANDALONE_H
#define CT_SIM_FRONTS_STANDALONE_H

#include <stdbool.h>

/* If it is set, it too hears of each finding and of what the simulator lacks, with the lock held.
 * The process is then one of many, which all add to the same files. */
extern void (*ct_standalone_witness)(const char *text, bool is_lack);

/* Reads the environment and listens to the core, unless something listens already. The caller holds
 * the lock. */
void ct_standalone_start(void);

#endif
