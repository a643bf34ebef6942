/* A program that only links cuterion-sim: settings come from the environment, and findings go to
 * standard error and the exit status. */
#ifndef CT_SIM_FRONTS_STANDALONE_H
#define CT_SIM_FRONTS_STANDALONE_H

/* Reads the environment and listens to the core, unless something listens already. The caller holds
 * the lock. */
void ct_standalone_start(void);

#endif
