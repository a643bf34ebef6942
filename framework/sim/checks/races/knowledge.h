/* A vector clock with room for every thread of a grid. It is a Patricia tree that never changes
 * once made, so clocks that derive from each other share nearly all of their nodes, and a chain of
 * N blocks costs N log N. NULL knows nothing. */
#ifndef CT_SIM_CHECKS_RACES_KNOWLEDGE_H
#define CT_SIM_CHECKS_RACES_KNOWLEDGE_H

#include <stdint.h>

typedef struct ct_sim_knowledge ct_sim_knowledge;

/* 0 for a key that it does not hold. */
uint32_t ct_sim_known_time(const ct_sim_knowledge *knowledge, uint64_t key);

/* Raises one key's time. */
void ct_sim_learn_time(ct_sim_knowledge **knowledge, uint64_t key, uint32_t time);

/* Raises every key's time to that in `other`. */
void ct_sim_learn(ct_sim_knowledge **knowledge, ct_sim_knowledge *other);

/* Leaves NULL. */
void ct_sim_forget(ct_sim_knowledge **knowledge);

/* Frees all knowledge at once; no pointer to any may be used again. */
void ct_sim_forget_everything(void);

#endif
