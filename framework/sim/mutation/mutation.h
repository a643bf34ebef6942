/* Runs launches with a mutant of each kernel in its place, or surveys which mutants they reach. */
#ifndef CT_SIM_MUTATION_MUTATION_H
#define CT_SIM_MUTATION_MUTATION_H

#include "sim/machine/machine.h"
#include "sim/mutation/rewrite.h"

/* Starts as {0}, which is no trial. */
typedef struct {
    ct_trial trial;
    /* Those of the trial's launches. */
    uint64_t instructions;
    ct_sim_mutants mutants;
    /* How many of those ct_sim_take_survey has described. */
    size_t described_count;
    /* For each of them: 0, or one more than its ct_mutant_reach in this trial. */
    CT_SIM_LIST(uint8_t) reaches;
    /* The kernels that stand in for others in this trial. */
    CT_SIM_LIST(struct ct_sim_stand_in *) stand_ins;
} ct_sim_mutation;

/* Ends any earlier one. */
void ct_sim_begin_trial(ct_sim_mutation *mutation, ct_trial trial);

/* Before a module is unloaded. */
void ct_sim_drop_stand_ins(ct_sim_mutation *mutation);

/* As ct_sim_execute, in a trial. */
bool ct_sim_execute_in_trial(ct_sim_mutation *mutation, const ct_sim_kernel *kernel,
                             const ct_sim_launch *launch, ct_sim_setup setup,
                             ct_sim_problem *problem);

/* Appends what ct_survey_header describes. */
void ct_sim_take_survey(ct_sim_mutation *mutation, uint64_t entry, ct_text *bytes);

#endif
