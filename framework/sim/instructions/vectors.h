/* Common instructions, a whole warp at a time. Each gives the bits that its rule gives. */
#ifndef CT_SIM_INSTRUCTIONS_VECTORS_H
#define CT_SIM_INSTRUCTIONS_VECTORS_H

#include "sim/form.h"

typedef enum {
    /* Only the rules, one thread at a time. */
    CT_SIM_NO_VECTORS,
    CT_SIM_PORTABLE_VECTORS,
    CT_SIM_AVX2,
    CT_SIM_AVX512
} ct_sim_vectors;

/* The best that this processor has, within the limit. */
ct_sim_vectors ct_sim_vectors_in_use(void);

/* For what is decoded from now on, so that one machine can test what others would run. */
void ct_sim_limit_vectors(ct_sim_vectors most);

/* For an instruction that a rule accepts; NULL if it has no faster way than the rule's. */
ct_sim_operation *ct_sim_find_vector_operation(const ct_sim_spelling *spelling,
                                               ct_sim_vectors vectors);

#endif
